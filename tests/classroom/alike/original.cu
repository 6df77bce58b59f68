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

    float total = 0.0f;
    int j = threadIdx.x;
    while (j < cols) {
        total = total + x[j];
        j += blockDim.x;
    }
    total = warp_sum(total);
    float mu = total / (float)cols;
    float acc = 0.0f;
    for (j = threadIdx.x; j < cols; j += blockDim.x) {
        float d = x[j] - mu;
        acc += d * d;
    }
    acc = warp_sum(acc);
    float sd = sqrtf(acc / (float)cols + eps);
    for (j = threadIdx.x; j < cols; j += blockDim.x) {
        float z = (x[j] - mu) / sd;
        y[j] = gamma[j] * z + beta[j];
    }
}

void layer_norm(const float* in, const float* gamma, const float* beta, float* out, int rows,
                int cols, float eps) {
    if (rows <= 0) {
        return;
    }
    normalise_rows<<<rows, 32>>>(in, gamma, beta, out, cols, eps);
    CUDA_CHECK(cudaGetLastError());
}
