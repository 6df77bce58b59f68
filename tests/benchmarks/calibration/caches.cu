// The rate and the capacity of L1 and L2, from going round the same bytes many times. Also the
// constant cache, and local memory.

#include "measuring.cuh"

constexpr int kUnroll = 8;

// `place` and `step` are below `count`.
__device__ unsigned advance(unsigned place, unsigned step, unsigned count) {
    return min(place + step, place + step - count);
}

// Every block goes round the same elements, with its lanes `stride` elements apart.
template <typename T>
__global__ void reread_l1(const T* in, unsigned count, unsigned stride, int loads) {
    const unsigned step = blockDim.x * stride % count;
    unsigned place = threadIdx.x * stride % count;
    unsigned total = 0;
#pragma unroll kUnroll
    for (int load = 0; load < loads; ++load) {
        total += fold(__ldca(in + place));
        place = advance(place, step, count);
    }
    keep(total);
}

// The grid goes round the elements together, and passes L1 by.
template <typename T>
__global__ void reread_l2(const T* in, unsigned count, unsigned stride, int loads) {
    const unsigned step = thread_count() * stride % count;
    unsigned place = thread_index() * stride % count;
    unsigned total = 0;
#pragma unroll kUnroll
    for (int load = 0; load < loads; ++load) {
        total += fold(__ldcg(in + place));
        place = advance(place, step, count);
    }
    keep(total);
}

template <typename T>
__global__ void rewrite_l2(T* out, unsigned count, unsigned stride, int stores) {
    const unsigned step = thread_count() * stride % count;
    unsigned place = thread_index() * stride % count;
#pragma unroll kUnroll
    for (int store = 0; store < stores; ++store) {
        __stcg(out + place, T{place});
        place = advance(place, step, count);
    }
}

constexpr unsigned kTableSize = 256;
__constant__ unsigned table[kTableSize];

// A warp asks for `addresses` different words at once.
__global__ void read_constant(unsigned addresses, int loads) {
    const unsigned first = threadIdx.x % addresses;
    unsigned total = 0;
#pragma unroll kUnroll
    for (int load = 0; load < loads; ++load) {
        total += table[(first + load) % kTableSize];
    }
    keep(total);
}

// An index that is unknown to the compiler puts the array in local memory, where spills go too.
template <unsigned kWords>
__global__ void update_local(unsigned step, int updates) {
    unsigned words[kWords] = {};
    unsigned place = 0;
#pragma unroll kUnroll
    for (int update = 0; update < updates; ++update) {
        words[place] += threadIdx.x;
        place = (place + step) % kWords;
    }
    keep(words[place]);
}

constexpr int kAccesses = 1024;

template <typename T, typename Kernel>
void measure_rounds(Kernel* kernel, Noise& memory, Shape shape, std::size_t bytes,
                    unsigned stride = 1) {
    measure({{"bytes", bytes},
             {"width", sizeof(T)},
             {"stride_bytes", stride * sizeof(T)},
             {"per_thread", kAccesses}},
            shape, kernel, memory.as<T>(), bytes / sizeof(T), stride, kAccesses);
}

void measure_l1(Noise& memory) {
    // One block to a multiprocessor, or one would find what another has just fetched.
    for (const std::size_t kib : {32, 64, 128, 192, 208, 224, 240, 256, 320, 512}) {
        measure_rounds<uint4>(reread_l1<uint4>, memory, {multiprocessors(), 1024}, kib * kKiB);
    }
    measure_rounds<uint2>(reread_l1<uint2>, memory, full_card(), 36 * kKiB);
    for (const unsigned stride : {0, 1, 2, 4, 8, 16, 32, 33}) {
        measure_rounds<unsigned>(reread_l1<unsigned>, memory, full_card(), 36 * kKiB, stride);
    }
}

void measure_l2(Noise& memory) {
    for (const std::size_t mib : {4, 8, 16, 20, 24, 28, 32, 40, 48, 64, 128}) {
        measure_rounds<uint4>(reread_l2<uint4>, memory, full_card(), mib * kMiB);
        measure_rounds<uint4>(rewrite_l2<uint4>, memory, full_card(), mib * kMiB);
    }
    for (const std::size_t blocks : {1, 8, 32, 64}) {
        measure_rounds<uint4>(reread_l2<uint4>, memory, {blocks, 1024}, 1280 * kKiB);
        measure_rounds<uint4>(rewrite_l2<uint4>, memory, {blocks, 1024}, 1280 * kKiB);
    }
    for (const unsigned stride : {1, 2, 8, 16, 32}) {
        measure_rounds<unsigned>(reread_l2<unsigned>, memory, full_card(), 8 * kMiB, stride);
        measure_rounds<unsigned>(rewrite_l2<unsigned>, memory, full_card(), 8 * kMiB, stride);
    }
}

int main() {
    Noise memory(128 * kMiB);
    measure_l1(memory);
    measure_l2(memory);
    const Parameter length("per_thread", kAccesses);
    for (const unsigned addresses : {1, 2, 8, 32}) {
        measure({{"addresses", addresses}, length}, full_card(), read_constant, addresses,
                kAccesses);
    }
    measure({{"words", 16}, length}, full_card(), update_local<16>, 1, kAccesses);
    measure({{"words", 64}, length}, full_card(), update_local<64>, 1, kAccesses);
    measure({{"words", 256}, length}, full_card(), update_local<256>, 1, kAccesses);
}
