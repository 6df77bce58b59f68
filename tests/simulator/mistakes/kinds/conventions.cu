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
__global__ void lowest_between_fences(volatile int* values, int* finished) {
    const int t = threadIdx.x;
    values[t] = 100 - t;
    __threadfence();
    __syncwarp();
    for (int gap = 16; gap > 0; gap /= 2) {
        if (t < gap) {
            const int other = values[t + gap];         // FAULT
            if (other < values[t]) values[t] = other;  // FAULT
        }
        if (kFixed) __syncwarp();
    }
    __threadfence();
    if (t == 0) atomicAdd(finished, 1);
}
// CURE: Put __syncwarp()
MISTAKE(minimum_through_volatile_memory_in_a_kernel_with_fences, race, error) {
    lowest_between_fences<kFixed><<<1, 32>>>(counting(32), counting(1));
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

template <bool kFixed>
__global__ void scan_in_a_pool(int* values) {
    extern __shared__ __align__(16) char pool[];
    using Storage = std::conditional_t<kFixed, Scan::TempStorage&, Scan::TempStorage>;
    Storage storage = *reinterpret_cast<Scan::TempStorage*>(pool);  // FAULT
    int before;
    Scan(storage).ExclusiveSum(values[threadIdx.x], before);
    values[threadIdx.x] = before;
}
// CURE: a `&` is missing
MISTAKE(cub_storage_is_copied, uninitialised, error) {
    const DeviceArray<int> values = counting(128);
    scan_in_a_pool<kFixed><<<1, 128, sizeof(Scan::TempStorage)>>>(values);
    values.read();
}

template <bool kFixed>
__global__ void count_positive(const int* values, int n, int* count) {
    unsigned members = kFixed ? __ballot_sync(~0u, threadIdx.x < n) : 0;
    if (threadIdx.x >= n) return;
    if (!kFixed) members = __activemask();  // FAULT
    const int votes = __popc(__ballot_sync(members, values[threadIdx.x] > 0));
    if (threadIdx.x == 0) *count = votes;
}
// CURE: __ballot_sync() before the branch
MISTAKE(active_lanes_taken_for_the_branch, warp_mask, warning) {
    count_positive<kFixed><<<1, 32>>>(counting(24), 24, counting(1));
}

__global__ void append_together(int* count, int* items) {
    if (threadIdx.x % 3 == 0) return;
    const unsigned here = __activemask();
    const int leader = __ffs(here) - 1;
    int first = 0;
    if (threadIdx.x == leader) first = atomicAdd(count, __popc(here));
    items[__shfl_sync(here, first, leader) + __popc(here & ((1u << threadIdx.x) - 1))] = 1;
}
__global__ void count_together(int* bins) {
    const unsigned alike = __match_any_sync(__activemask(), threadIdx.x % 5);
    if (threadIdx.x == __ffs(alike) - 1) atomicAdd(&bins[threadIdx.x % 5], __popc(alike));
}
INNOCENT(active_lanes_choose_a_leader) {
    append_together<<<1, 32>>>(counting(1), counting(32));
    count_together<<<1, 32>>>(counting(5));
}

__device__ __noinline__ int sum_down(int n) {
    volatile int pad[32];
    pad[n % 32] = n;
    return n == 0 ? 0 : sum_down(n - 1) + pad[n % 32];  // FAULT
}
__global__ void recurse(int* depths) {
    depths[global_thread()] = sum_down(depths[global_thread()]);
}
// CURE: cudaLimitStackSize
MISTAKE(recursion_outgrows_the_stack, launch, error) {
    if (kFixed) CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 16384));
    recurse<<<2, 32>>>(counting(64));
}

INNOCENT(deep_recursion_under_a_raised_limit) {
    CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 100000));
    recurse<<<1, 2>>>(DeviceArray<int>(2, 600));
}

INNOCENT(shallow_recursion) { recurse<<<1, 6>>>(counting(6)); }
