// Passes of shared memory, by the width of an access and the distance between lanes.

#include "measuring.cuh"

constexpr int kAccesses = 1024;
constexpr int kLargestStride = 33;

// In PTX, since C++ has no volatile access to a whole vector.
template <int kWidth>
__device__ unsigned load(unsigned address) {
    uint4 v{};
    if constexpr (kWidth == 4) {
        asm volatile("ld.volatile.shared.u32 %0, [%1];" : "=r"(v.x) : "r"(address));
    } else if constexpr (kWidth == 8) {
        asm volatile("ld.volatile.shared.v2.u32 {%0, %1}, [%2];"
                     : "=r"(v.x), "=r"(v.y)
                     : "r"(address));
    } else {
        asm volatile("ld.volatile.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                     : "r"(address));
    }
    return fold(v);
}

template <int kWidth>
__device__ void store(unsigned address, unsigned word) {
    if constexpr (kWidth == 4) {
        asm volatile("st.volatile.shared.u32 [%0], %1;" ::"r"(address), "r"(word));
    } else if constexpr (kWidth == 8) {
        asm volatile("st.volatile.shared.v2.u32 [%0], {%1, %1};" ::"r"(address), "r"(word));
    } else {
        asm volatile("st.volatile.shared.v4.u32 [%0], {%1, %1, %1, %1};" ::"r"(address), "r"(word));
    }
}

// All warps use the same addresses, and the values mean nothing.
template <int kWidth>
__device__ unsigned lane_address(unsigned stride) {
    __shared__ uint4 tile[kWarp * kLargestStride];
    return __cvta_generic_to_shared(tile) + threadIdx.x % kWarp * stride * kWidth;
}

template <int kWidth>
__global__ void read_shared(unsigned stride) {
    const unsigned address = lane_address<kWidth>(stride);
    unsigned total = 0;
#pragma unroll 16
    for (int i = 0; i < kAccesses; ++i) {
        total += load<kWidth>(address);
    }
    keep(total);
}

template <int kWidth>
__global__ void write_shared(unsigned stride) {
    const unsigned address = lane_address<kWidth>(stride);
#pragma unroll 16
    for (int i = 0; i < kAccesses; ++i) {
        store<kWidth>(address, threadIdx.x);
    }
}

template <int kWidth>
void measure_strides(Shape shape, std::initializer_list<unsigned> strides) {
    for (const unsigned stride : strides) {
        const std::initializer_list<Parameter> parameters = {
            {"width", kWidth}, {"stride_bytes", stride * kWidth}, {"per_thread", kAccesses}};
        measure(parameters, shape, read_shared<kWidth>, stride);
        measure(parameters, shape, write_shared<kWidth>, stride);
    }
}

int main() {
    measure_strides<4>(full_card(), {0, 1, 2, 4, 8, 16, 32, kLargestStride});
    measure_strides<8>(full_card(), {0, 1, 2, 16});
    measure_strides<16>(full_card(), {0, 1, 2, 8});
    measure_strides<4>({1, kWarp}, {1, 4, 32});
}
