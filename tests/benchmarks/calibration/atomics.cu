// Atomic additions in global and in shared memory, by how many threads want the same address.

#include "measuring.cuh"

constexpr int kGlobalAdds = 8;
constexpr int kSharedAdds = 64;

// The compiler cannot tell that lanes share an address here, so it does not combine them.
template <typename T>
__global__ void add_global(T* sums, unsigned addresses, unsigned stride, unsigned lanes, T amount) {
    if (threadIdx.x % kWarp >= lanes) {
        return;
    }
    const unsigned number = thread_index() / kWarp * lanes + threadIdx.x % kWarp;
    T* const sum = sums + number % addresses * stride;
    for (int i = 0; i < kGlobalAdds; ++i) {
        atomicAdd(sum, amount);
    }
}

// Here it can tell, and may combine a warp's additions into one.
template <typename T>
__global__ void add_to_one_address(T* sum, T amount) {
    for (int i = 0; i < kGlobalAdds; ++i) {
        atomicAdd(sum, amount);
    }
}

// Each addition waits for the result of the one before.
__global__ void chain_global(unsigned* sums, unsigned addresses, int adds) {
    unsigned* const sum = sums + thread_index() % addresses;
    unsigned value = threadIdx.x;
    for (int i = 0; i < adds; ++i) {
        value = atomicAdd(sum, value);
    }
    keep(value);
}

// Adding the constant 1 to an integer has an instruction of its own.
template <typename T, bool kAddsOne>
__global__ void add_shared(unsigned addresses, unsigned stride, T amount) {
    __shared__ T sums[kWarp * kWarp];
    T* const sum = sums + threadIdx.x % addresses * stride;
    if (threadIdx.x < addresses) {
        *sum = 0;
    }
    __syncthreads();
#pragma unroll 8
    for (int i = 0; i < kSharedAdds; ++i) {
        atomicAdd(sum, kAddsOne ? T{1} : amount);
    }
    __syncthreads();
    keep(*sum);
}

template <typename T>
void measure_global(const char* type) {
    constexpr unsigned kMostAddresses = 1 << 18;
    warpschool::DeviceBuffer<T> sums(kMostAddresses * kWarp);
    CUDA_CHECK(cudaMemset(sums.data(), 0, sums.bytes()));
    const auto measure_case = [&](unsigned addresses, unsigned stride, unsigned lanes) {
        measure({{"type", type},
                 {"addresses", addresses},
                 {"stride_bytes", stride * sizeof(T)},
                 {"lanes", lanes},
                 {"per_thread", kGlobalAdds}},
                full_card(), add_global<T>, sums.data(), addresses, stride, lanes, T{3});
    };
    for (const unsigned addresses : {1u, 8u, 32u, 256u, 4096u, kMostAddresses}) {
        measure_case(addresses, 1, kWarp);
    }
    for (const unsigned addresses : {32u, 256u, kMostAddresses}) {
        measure_case(addresses, kWarp, kWarp);
    }
    measure_case(1, 1, 1);
    measure({{"type", type}, {"per_thread", kGlobalAdds}}, full_card(), add_to_one_address<T>,
            sums.data(), T{3});
}

void measure_chains() {
    const Shape card = full_card();
    const unsigned threads = card.blocks * card.threads;
    Noise sums(threads * sizeof(unsigned));
    for (const int adds : {256, 512}) {
        measure({{"addresses", 1}, {"per_thread", adds}}, {1, 1}, chain_global, sums.as<unsigned>(),
                1, adds);
    }
    for (const unsigned addresses : {1u, 256u, threads}) {
        measure({{"addresses", addresses}, {"per_thread", kGlobalAdds}}, card, chain_global,
                sums.as<unsigned>(), addresses, kGlobalAdds);
    }
}

template <typename T, bool kAddsOne = false>
void measure_shared(const char* type) {
    const auto measure_case = [&](unsigned addresses, unsigned stride) {
        measure({{"type", type},
                 {"amount", kAddsOne ? "constant" : "variable"},
                 {"addresses", addresses},
                 {"stride_bytes", stride * sizeof(T)},
                 {"per_thread", kSharedAdds}},
                full_card(), add_shared<T, kAddsOne>, addresses, stride, T{3});
    };
    for (const unsigned addresses : {1, 4, 16, 32, kThreads}) {
        measure_case(addresses, 1);
    }
    measure_case(kWarp, kWarp);
}

int main() {
    measure_global<unsigned>("u32");
    measure_global<unsigned long long>("u64");
    measure_global<float>("f32");
    measure_global<double>("f64");
    measure_chains();
    measure_shared<unsigned, true>("u32");
    measure_shared<unsigned>("u32");
    measure_shared<float>("f32");
}
