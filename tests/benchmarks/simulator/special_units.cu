// Workloads that use atomics, textures, tensor cores and Thrust. Each is timed on the simulator and
// then as plain C++, whose result it must match. It prints both times and the peak memory.
#include <mma.h>
#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cmath>

#include "require.cuh"
#include "workloads.hpp"

constexpr int kBins = 256;
constexpr int kFragment = 16;

__global__ void histogram(const int* values, int* bins, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&bins[values[i]], 1);
}

// Each fetch falls between four texels, so four of them make a 3 by 3 blur.
__global__ void blur(cudaTextureObject_t image, float* out, int n) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float total = 0;
    for (int corner = 0; corner < 4; ++corner)
        total += tex2D<float>(image, x + corner % 2, y + corner / 2);
    out[y * n + x] = total;
}

__global__ void tensor_product(const half* a, const half* b, float* c, int n) {
    namespace wmma = nvcuda::wmma;
    const int row = blockIdx.y * kFragment;
    const int col = (blockIdx.x * blockDim.y + threadIdx.y) * kFragment;
    wmma::fragment<wmma::matrix_a, kFragment, kFragment, kFragment, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, kFragment, kFragment, kFragment, half, wmma::row_major> right;
    wmma::fragment<wmma::accumulator, kFragment, kFragment, kFragment, float> total;
    wmma::fill_fragment(total, 0);
    for (int k = 0; k < n; k += kFragment) {
        wmma::load_matrix_sync(left, a + row * n + k, n);
        wmma::load_matrix_sync(right, b + k * n + col, n);
        wmma::mma_sync(total, left, right, total);
    }
    wmma::store_matrix_sync(c + row * n + col, total, n, wmma::mem_row_major);
}

template <class T>
T* start_of(thrust::device_vector<T>& values) {
    return thrust::raw_pointer_cast(values.data());
}

template <class T, class OnDevice, class OnHost>
int compare(const thrust::device_vector<T>& result, OnDevice on_device, OnHost on_host) {
    const double simulated = milliseconds_of([&] {
        on_device();
        require(cudaDeviceSynchronize());
    });
    const double megabytes = peak_kilobytes() / 1024;
    std::vector<T> actual(result.size()), expected(result.size());
    thrust::copy(result.begin(), result.end(), actual.begin());
    const double plain = milliseconds_of([&] { on_host(expected); });
    std::printf("%.3f %.1f %.3f\n", simulated, megabytes, plain);
    return actual == expected ? 0 : 1;
}

std::vector<int> random_ints(int count, int limit) {
    std::vector<int> values(count);
    for (int& value : values) value = std::rand() % limit;
    return values;
}

int run_histogram(int n) {
    const std::vector<int> values = random_ints(n, kBins);
    thrust::device_vector<int> input = values, bins = std::vector<int>(kBins);
    return compare(
        bins,
        [&] { histogram<<<n / kVectorBlock, kVectorBlock>>>(start_of(input), start_of(bins), n); },
        [&](std::vector<int>& out) {
            for (const int value : values) ++out[value];
        });
}

int run_sort(int n) {
    const std::vector<int> values = random_ints(n, RAND_MAX);
    thrust::device_vector<int> keys = values;
    return compare(
        keys, [&] { thrust::sort(keys.begin(), keys.end()); },
        [&](std::vector<int>& out) {
            out = values;
            std::sort(out.begin(), out.end());
        });
}

int run_blur(Workload& work) {
    const int n = work.n;
    thrust::device_vector<float> image = work.a, out = work.c;
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {start_of(image), cudaCreateChannelDesc<float>(), std::size_t(n),
                            std::size_t(n), n * sizeof(float)};
    cudaTextureDesc sampling{};
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
    sampling.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t texture = 0;
    require(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    const auto at = [&](int x, int y) {
        return work.a[std::clamp(y, 0, n - 1) * n + std::clamp(x, 0, n - 1)];
    };
    const int status = compare(
        out, [&] { blur<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(texture, start_of(out), n); },
        [&](std::vector<float>& blurred) {
            for (int i = 0; i < n * n; ++i) {
                for (int tap = 0; tap < 9; ++tap) {
                    const int dx = tap % 3 - 1, dy = tap / 3 - 1;
                    blurred[i] += at(i % n + dx, i / n + dy) / (1 << (dx * dx + dy * dy));
                }
            }
        });
    require(cudaDestroyTextureObject(texture));
    return status;
}

int run_tensor_product(Workload& work) {
    constexpr int kWarps = 4;
    const int n = work.n;
    thrust::device_vector<half> a = std::vector<half>(work.a.begin(), work.a.end());
    thrust::device_vector<half> b = std::vector<half>(work.b.begin(), work.b.end());
    thrust::device_vector<float> c = work.c;
    const dim3 grid(n / kFragment / kWarps, n / kFragment), block(32, kWarps);
    return compare(
        c, [&] { tensor_product<<<grid, block>>>(start_of(a), start_of(b), start_of(c), n); },
        [&](std::vector<float>& out) { work.compute_on_host(out); });
}

int main(int argc, char** argv) {
    const std::string name = argc == 3 ? argv[1] : "";
    if (name == "histogram") return run_histogram(std::atoi(argv[2]));
    if (name == "sort") return run_sort(std::atoi(argv[2]));
    if (name != "blur" && name != "tensor") {
        std::fprintf(stderr, "usage: %s histogram|blur|tensor|sort N\n", argv[0]);
        return 2;
    }
    Workload work(argc, argv);
    return name == "blur" ? run_blur(work) : run_tensor_product(work);
}
