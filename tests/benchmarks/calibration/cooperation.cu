// What it costs for threads to act together or apart: shuffles, votes, barriers, fences, branches.

#include "chains.cuh"

constexpr unsigned kAllLanes = 0xffffffff;
constexpr int kRounds = 2048;

// A result that all lanes share is mixed with the lane's number, or the next step could be dropped.
OPERATION(Shuffle, unsigned, __shfl_xor_sync(kAllLanes, x, k));
OPERATION(ShuffleThenAdd, float, x + __shfl_down_sync(kAllLanes, x, 1));
OPERATION(Ballot, unsigned, __ballot_sync(kAllLanes, x > threadIdx.x));
OPERATION(ReduceAdd, unsigned, __reduce_add_sync(kAllLanes, x ^ threadIdx.x));

__global__ void meet_at_barrier() {
#pragma unroll 16
    for (int round = 0; round < kRounds; ++round) {
        __syncthreads();
    }
}

// The step of a reduction or a scan: write, wait, and read what another warp wrote.
__global__ void exchange_at_barrier() {
    extern __shared__ unsigned rows[];
    const unsigned other = blockDim.x - 1 - threadIdx.x;
    unsigned value = threadIdx.x;
#pragma unroll 16
    for (int round = 0; round < kRounds; ++round) {
        unsigned* const row = rows + round % 2 * blockDim.x;
        row[threadIdx.x] = value;
        __syncthreads();
        value += row[other];
    }
    keep(value);
}

__global__ void store_then_fence(volatile unsigned* words, int rounds) {
    for (int round = 0; round < rounds; ++round) {
        words[thread_index()] = round;
        __threadfence();
    }
}

// Each path is too long to be replaced by predicated instructions.
template <int kPath = 0>
__device__ float take_path(unsigned path, float value) {
    if (path == kPath) {
#pragma unroll
        for (int i = 0; i < 16; ++i) {
            value = fmaf(value, value, -0.01f * (kPath * 16 + i + 1));
        }
        return value;
    }
    if constexpr (kPath < 7) {
        return take_path<kPath + 1>(path, value);
    } else {
        return value;
    }
}

__global__ void diverge(unsigned paths, int rounds) {
    float value = threadIdx.x;
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) {
        value = take_path((threadIdx.x % paths + round) % 8, value);
    }
    keep(value);
}

// Little but the loop's own counting and branching.
__global__ void loop(float factor, int rounds) {
    float value = threadIdx.x;
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) {
        value = fmaf(value, factor, factor);
    }
    keep(value);
}

int main() {
    measure_operation<Shuffle, 32>(1);
    measure_operation<ShuffleThenAdd, 32>(1);
    measure_operation<Ballot, 32>(1);
    measure_operation<ReduceAdd, 32>(1);

    const Parameter rounds("rounds", kRounds);
    for (const int threads : {64, 128, 256, 512, 1024}) {
        for (const Shape shape : {Shape{1, threads}, full_card(threads)}) {
            measure({rounds}, shape, meet_at_barrier);
            measure({rounds}, {shape.blocks, threads, 2 * threads * sizeof(unsigned)},
                    exchange_at_barrier);
        }
    }
    Noise words(full_card().blocks * kThreads * sizeof(unsigned));
    for (const Shape shape : {Shape{1, kWarp}, full_card()}) {
        measure({{"rounds", 128}}, shape, store_then_fence, words.as<unsigned>(), 128);
        measure({rounds}, shape, loop, 0.5f, kRounds);
        for (const unsigned paths : {1, 2, 4, 8}) {
            measure({{"paths", paths}, rounds}, shape, diverge, paths, kRounds);
        }
    }
}
