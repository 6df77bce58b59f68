// The workloads in CUDA. A third argument plants one racing write in the last block of the sum.
#include "require.cuh"
#include "workloads.hpp"

__global__ void sum(const float* a, const float* b, float* c, int n, bool plant_race) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
    if (plant_race && i == n - 1) c[0] = -1;
}

__global__ void transpose(const float* a, float* c, int n) {
    __shared__ float tile[kTransposeTile][kTransposeTile + 1];
    const int x = blockIdx.x * kTransposeTile, y = blockIdx.y * kTransposeTile;
    const int tx = threadIdx.x, ty = threadIdx.y;
    for (int r = ty; r < kTransposeTile; r += kTransposeRows) tile[r][tx] = a[(y + r) * n + x + tx];
    __syncthreads();
    for (int r = ty; r < kTransposeTile; r += kTransposeRows) c[(x + r) * n + y + tx] = tile[tx][r];
}

__global__ void product(const float* a, const float* b, float* c, int n) {
    __shared__ float as[kProductTile][kProductTile], bs[kProductTile][kProductTile];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int row = blockIdx.y * kProductTile + ty, col = blockIdx.x * kProductTile + tx;
    float total = 0;
    for (int t = 0; t < n; t += kProductTile) {
        as[ty][tx] = a[row * n + t + tx];
        bs[ty][tx] = b[(t + ty) * n + col];
        __syncthreads();
        for (int k = 0; k < kProductTile; ++k) total += as[ty][k] * bs[k][tx];
        __syncthreads();
    }
    c[row * n + col] = total;
}

int main(int argc, char** argv) {
    Workload work(argc, argv);
    const int n = work.n;
    float *a, *b, *c, *spare;
    for (float** array : {&a, &b, &c}) require(cudaMalloc(array, work.bytes()));
    // Never touched, and so part of the test that such memory costs next to nothing.
    require(cudaMalloc(&spare, std::size_t{16} << 30));
    require(cudaMemcpy(a, work.a.data(), work.bytes(), cudaMemcpyHostToDevice));
    require(cudaMemcpy(b, work.b.data(), work.bytes(), cudaMemcpyHostToDevice));
    const double milliseconds = milliseconds_of([&] {
        if (work.name == "sum") {
            sum<<<n / kVectorBlock, kVectorBlock>>>(a, b, c, n, argc > 3);
        } else if (work.name == "transpose") {
            transpose<<<dim3(n / kTransposeTile, n / kTransposeTile),
                        dim3(kTransposeTile, kTransposeRows)>>>(a, c, n);
        } else {
            product<<<dim3(n / kProductTile, n / kProductTile), dim3(kProductTile, kProductTile)>>>(
                a, b, c, n);
        }
        require(cudaDeviceSynchronize());
    });
    require(cudaMemcpy(work.c.data(), c, work.bytes(), cudaMemcpyDeviceToHost));
    for (float* array : {a, b, c, spare}) require(cudaFree(array));
    return work.report(milliseconds);
}
