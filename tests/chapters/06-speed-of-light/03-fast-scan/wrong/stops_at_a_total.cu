// The look-back takes the first status that it finds for a prefix, even if it is only a total.
// Caught by: scans-any-length

#include <cstddef>
#include <cuda/atomic>
#include <warpschool/check.hpp>

constexpr int kWarp = 32;
constexpr unsigned kAllLanes = 0xffffffff;
constexpr int kRows = 512;
constexpr int kTile = kRows * kWarp;

using Status = unsigned long long;
using StatusRef = cuda::atomic_ref<Status, cuda::thread_scope_device>;
constexpr Status kOwnSum = Status{1} << 32;
constexpr Status kPrefix = Status{2} << 32;

__device__ unsigned warp_scan(unsigned value) {
    for (int step = 1; step < kWarp; step *= 2) {
        const unsigned below = __shfl_up_sync(kAllLanes, value, step);
        value += threadIdx.x >= step ? below : 0;
    }
    return value;
}

__device__ unsigned look_back(Status* statuses, std::size_t tile, unsigned total) {
    StatusRef(statuses[tile]).store(kOwnSum | total, cuda::memory_order_relaxed);
    Status status = tile == 0 ? kPrefix : 0;
    while (status < kOwnSum) {
        status = StatusRef(statuses[tile - 1]).load(cuda::memory_order_relaxed);
    }
    const auto before = static_cast<unsigned>(status);
    StatusRef(statuses[tile]).store(kPrefix | (before + total), cuda::memory_order_relaxed);
    return before;
}

__global__ void scan_tiles(const int* in, int* out, std::size_t n, Status* counter) {
    const std::size_t tile =
        __shfl_sync(kAllLanes, threadIdx.x == 0 ? atomicAdd(counter, 1) : 0, 0);
    const std::size_t first = tile * kTile + threadIdx.x;
    unsigned share = 0;
    for (std::size_t i = first; i < n && i < first + kTile; i += kWarp) {
        share += in[i];
    }
    const unsigned total = __shfl_sync(kAllLanes, warp_scan(share), kWarp - 1);
    unsigned carry =
        __shfl_sync(kAllLanes, threadIdx.x == 0 ? look_back(counter + 1, tile, total) : 0, 0);
    for (std::size_t i = first; i < first + kTile; i += kWarp) {
        const unsigned through = carry + warp_scan(i < n ? in[i] : 0);
        if (i < n) out[i] = through;
        carry = __shfl_sync(kAllLanes, through, kWarp - 1);
    }
}

void fast_scan(const int* in, int* out, std::size_t n, void* scratch, std::size_t) {
    const std::size_t tiles = n / kTile + 1;
    CUDA_CHECK(cudaMemsetAsync(scratch, 0, (1 + tiles) * sizeof(Status)));
    scan_tiles<<<tiles, kWarp>>>(in, out, n, static_cast<Status*>(scratch));
    CUDA_CHECK(cudaGetLastError());
}
