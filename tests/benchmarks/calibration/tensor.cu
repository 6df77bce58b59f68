// Latency and throughput of the tensor cores' warp-wide product, with its operands in registers.

#include <mma.h>

#include "measuring.cuh"

namespace wmma = nvcuda::wmma;

// The product is kSide x kSide x kDepth.
template <typename Input, typename Sum, int kSide, int kDepth, int kChains>
__global__ void multiply(int steps) {
    wmma::fragment<wmma::matrix_a, kSide, kSide, kDepth, Input, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, kSide, kSide, kDepth, Input, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, kSide, kSide, kDepth, Sum> sums[kChains];
    // Elements differ, or the assembler could compute one half of a product and use it twice.
    for (int i = 0; i < a.num_elements; ++i) {
        a.x[i] = static_cast<float>(scramble(threadIdx.x + i) % 4);
        b.x[i] = static_cast<float>(scramble(threadIdx.x - i) % 4);
    }
    for (int chain = 0; chain < kChains; ++chain) {
        wmma::fill_fragment(sums[chain], static_cast<float>(chain));
    }
#pragma unroll 8
    for (int step = 0; step < steps; ++step) {
        for (auto& sum : sums) {
            wmma::mma_sync(sum, a, b, sum);
        }
    }
    float total = 0;
    for (const auto& sum : sums) {
        for (int i = 0; i < sum.num_elements; ++i) {
            total += static_cast<float>(sum.x[i]);
        }
    }
    keep(total);
}

template <typename Input, typename Sum, int kSide, int kDepth>
void measure_product(const char* types) {
    constexpr int kLatencySteps = 16384;
    constexpr int kThroughputSteps = 1024;
    const Parameter name("types", types);
    const Parameter size("multiply_adds", kSide * kSide * kDepth);
    measure({name, size, {"chains", 1}, {"steps", kLatencySteps}}, {1, kWarp},
            multiply<Input, Sum, kSide, kDepth, 1>, kLatencySteps);
    measure({name, size, {"chains", 2}, {"steps", kThroughputSteps}}, full_card(),
            multiply<Input, Sum, kSide, kDepth, 2>, kThroughputSteps);
}

int main() {
    measure_product<half, half, 16, 16>("f16.f16");
    measure_product<half, float, 16, 16>("f16.f32");
    measure_product<__nv_bfloat16, float, 16, 16>("bf16.f32");
    measure_product<wmma::precision::tf32, float, 16, 8>("tf32.f32");
    measure_product<signed char, int, 16, 16>("s8.s32");
    measure_product<double, double, 8, 4>("f64.f64");
}
