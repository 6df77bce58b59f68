// Rules of warps, caches and libraries that a program can break and still seem to work.
#include <mma.h>

#include <cub/block/block_scan.cuh>

#include "../cases.cuh"

__device__ void fold(volatile int* sums, int gap) {
    const int other = sums[threadIdx.x + gap];
    __syncwarp();
    sums[threadIdx.x] = sums[threadIdx.x] + other;
    __syncwarp();
}

template <bool kFixed>
__global__ void last_warp(int* values) {
    __shared__ int shared[64];
    volatile int* sums = shared;
    const int t = threadIdx.x;
    sums[t] = values[t];
    __syncthreads();
    if (t >= 32) return;
    if (kFixed) {
        for (int gap = 32; gap > 0; gap /= 2) fold(sums, gap);
    } else {
        sums[t] += sums[t + 32];  // FAULT
        sums[t] += sums[t + 16];  // FAULT
        sums[t] += sums[t + 8];
        sums[t] += sums[t + 4];
        sums[t] += sums[t + 2];
        sums[t] += sums[t + 1];
    }
    if (t == 0) values[0] = sums[0];
}
// CURE: Put __syncwarp()
MISTAKE(unrolled_last_warp_is_one_finding, race, error) {
    last_warp<kFixed><<<1, 64>>>(counting(64));
}

template <bool kFixed>
__global__ void highest_in_global(volatile int* values) {
    const int t = threadIdx.x;
    for (int gap = 16; gap > 0; gap /= 2) {
        if (t < gap) {
            const int other = values[t + gap];         // FAULT
            if (other > values[t]) values[t] = other;  // FAULT
        }
        if (kFixed) __syncwarp();
    }
}
// CURE: Put __syncwarp()
MISTAKE(maximum_through_volatile_global_memory, race, error) {
    highest_in_global<kFixed><<<1, 32>>>(counting(32));
}

template <bool kFixed>
__global__ void rotate_block(int* values) {
    __shared__ int ring[64];
    ring[threadIdx.x] = 0;
    __syncthreads();
    ring[threadIdx.x] = values[threadIdx.x];  // FAULT
    if (kFixed) __syncthreads();
    values[threadIdx.x] = ring[(threadIdx.x + 1) % 64];  // FAULT
}
// CURE: Put __syncthreads()
MISTAKE(lanes_and_warps_race_at_one_line, race, error) {
    rotate_block<kFixed><<<1, 64>>>(counting(64));
}

template <bool kFixed>
__global__ void tree_sum(int* values) {
    for (int gap = 32; gap > 0; gap /= 2) {
        const int* other = &values[threadIdx.x + gap];
        if (threadIdx.x < gap) values[threadIdx.x] += kFixed ? *other : __ldg(other);  // FAULT
        __syncthreads();
    }
}
// CURE: plain load
MISTAKE(read_only_load_of_what_the_kernel_wrote, race, error) {
    tree_sum<kFixed><<<1, 64>>>(counting(64));
}

__global__ void double_through_the_cache(int* values) {
    values[global_thread()] = 2 * __ldg(&values[global_thread()]);
}
INNOCENT(read_only_load_comes_before_the_store) {
    const DeviceArray<int> values = counting(128);
    for (int round = 0; round < 2; ++round) double_through_the_cache<<<2, 64>>>(values);
}

template <bool kFixed>
__global__ void share_a_fragment(float* out) {
    using namespace nvcuda::wmma;
    __shared__ __align__(32) float tile[256];
    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(sums, out[0]);
    store_matrix_sync(tile, sums, 16, mem_row_major);  // FAULT
    if (kFixed) __syncwarp();
    for (int i = threadIdx.x; i < 256; i += 32) out[1 + i] = tile[i] + 1;  // FAULT
}
// CURE: Put __syncwarp() after it
MISTAKE(stored_fragment_is_read_at_once, race, warning) {
    share_a_fragment<kFixed><<<1, 32>>>(counting<float>(257));
}

using Scan = cub::BlockScan<int, 128, cub::BLOCK_SCAN_WARP_SCANS>;

template <bool kFixed>
__global__ void scan_chunks(int* values, int n) {
    __shared__ Scan::TempStorage storage;
    for (int i = threadIdx.x; i < n; i += 128) {
        int before, total;
        Scan(storage).ExclusiveSum(values[i], before, total);  // FAULT
        values[i] = before + total;
        if (kFixed) __syncthreads();
    }
}
// CURE: __syncthreads() before the TempStorage is used again
MISTAKE(cub_storage_is_used_again, race, error) {
    scan_chunks<kFixed><<<1, 128>>>(counting(512), 512);
}
