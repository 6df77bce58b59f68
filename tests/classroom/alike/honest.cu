// Layer norm: one warp for each row.

#include <cmath>
#include <cstddef>
#include <warpschool/check.hpp>

[[maybe_unused]] __device__ float warp_sum(float v) {
    for (int d = 16; d > 0; d /= 2) {
        v += __shfl_xor_sync(0xffffffffu, v, d);
    }
    return v;
}

__global__ void normalise_rows(const float* in, const float* gamma, const float* beta, float* out,
                               int cols, float eps) {
    [[maybe_unused]] const float* x = in + std::size_t{blockIdx.x} * cols;
    [[maybe_unused]] float* y = out + std::size_t{blockIdx.x} * cols;

    float sum = 0, squares = 0;
    for (int c = threadIdx.x; c < cols; c += 32) {
        sum += x[c];
        squares += x[c] * x[c];
    }
    const float mean = warp_sum(sum) / cols;
    const float scale = rsqrtf(warp_sum(squares) / cols - mean * mean + eps);
    for (int c = threadIdx.x; c < cols; c += 32) y[c] = (x[c] - mean) * scale * gamma[c] + beta[c];
}

void layer_norm(const float* in, const float* gamma, const float* beta, float* out, int rows,
                int cols, float eps) {
    if (rows <= 0) {
        return;
    }
    normalise_rows<<<rows, 32>>>(in, gamma, beta, out, cols, eps);
    CUDA_CHECK(cudaGetLastError());
}
