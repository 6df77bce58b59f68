// An unset integer that is added and then taken away again has no effect. Any less than that has.
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

#include "../cases.cuh"

constexpr int kScanThreads = 128, kItems = 4;

template <class T, cub::BlockScanAlgorithm kAlgorithm>
__global__ void scan_valid_items(const T* in, T* out, int valid) {
    using Scan = cub::BlockScan<T, kScanThreads, kAlgorithm>;
    __shared__ typename Scan::TempStorage storage;
    T items[kItems];
    cub::LoadDirectBlocked(threadIdx.x, in, items, valid);
    Scan(storage).ExclusiveSum(items, items);
    cub::StoreDirectBlocked(threadIdx.x, out, items, valid);
}
template <class T, cub::BlockScanAlgorithm kAlgorithm>
void scan_part_of_a_tile() {
    for (const int valid : {1, 3, 37, 129, 130, 301, 511}) {
        DeviceArray<T> ones(valid, 1), sums(valid);
        scan_valid_items<T, kAlgorithm><<<1, kScanThreads>>>(ones, sums, valid);
        confirm(sums.read() == counting<T>(valid).read(), "the sums are right");
    }
}
INNOCENT(exclusive_sum_of_a_tile_with_an_unset_tail) {
    scan_part_of_a_tile<int, cub::BLOCK_SCAN_RAKING>();
    scan_part_of_a_tile<int, cub::BLOCK_SCAN_RAKING_MEMOIZE>();
    scan_part_of_a_tile<unsigned, cub::BLOCK_SCAN_WARP_SCANS>();
    scan_part_of_a_tile<long long, cub::BLOCK_SCAN_RAKING>();
    scan_part_of_a_tile<long long, cub::BLOCK_SCAN_WARP_SCANS>();
    scan_part_of_a_tile<float, cub::BLOCK_SCAN_RAKING>();
}

// The shuffle keeps the optimiser from seeing what cancels.
__global__ void add_and_take_away(const int* unset, int* out, int partner) {
    const int item = unset[threadIdx.x];  // FAULT
    out[threadIdx.x] = __shfl_xor_sync(~0u, out[threadIdx.x] + item, partner) - item;
}
MISTAKE(another_lanes_unset_item_is_taken_away, uninitialised, error) {
    DeviceArray<int> unset(32), out(32, 1);
    add_and_take_away<<<1, 32>>>(unset, out, kFixed ? 0 : 1);
    out.read();
}

__global__ void add_twice(const int* unset, int* out, bool twice) {
    const int item = unset[threadIdx.x];  // FAULT
    const int sum = __shfl_sync(~0u, out[threadIdx.x] + item, threadIdx.x);
    out[threadIdx.x] = __shfl_sync(~0u, twice ? sum + item : sum, threadIdx.x) - item;
}
MISTAKE(unset_item_is_added_twice_and_taken_away_once, uninitialised, error) {
    DeviceArray<int> unset(32), out(32, 1);
    add_twice<<<1, 32>>>(unset, out, !kFixed);
    out.read();
}

__global__ void round_trip(const float* items, float* out) {
    const float item = items[threadIdx.x];  // FAULT
    out[threadIdx.x] = __shfl_sync(~0u, out[threadIdx.x] + item, threadIdx.x) - item;
}
MISTAKE(unset_float_does_not_cancel, uninitialised, error) {
    DeviceArray<float> items(32), out(32, 1);
    if (kFixed) CHECK(cudaMemset(items, 0, 32 * sizeof(float)));
    round_trip<<<1, 32>>>(items, out);
    out.read();
}
