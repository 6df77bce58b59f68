// What a launch costs before any data moves: the floor, each block, each wave, and cold code.

#include "measuring.cuh"

__global__ void empty() {}

__global__ void store_one(unsigned* out) { out[thread_index()] = 1; }

__global__ void copy_one(const unsigned* in, unsigned* out) {
    out[thread_index()] = in[thread_index()];
}

// Only the first warp works, so a block lasts as long whatever shares its multiprocessor.
__global__ void hold_place(int steps, float factor) {
    if (threadIdx.x >= kWarp) {
        return;
    }
    float value = threadIdx.x;
#pragma unroll 16
    for (int step = 0; step < steps; ++step) {
        value = fmaf(value, factor, factor);
    }
    keep(value);
}

// Each instruction is fetched once, from a cold cache.
template <int kInstructions>
__global__ void straight_code(float factor) {
    float values[4] = {1.0f * threadIdx.x, 2.0f * threadIdx.x, 3.0f * threadIdx.x,
                       4.0f * threadIdx.x};
#pragma unroll
    for (int i = 0; i < kInstructions; ++i) {
        values[i % 4] = fmaf(values[i % 4], factor, factor);
    }
    keep(values[0] + values[1] + values[2] + values[3]);
}

template <int kInstructions>
void measure_cold_code() {
    for (const std::size_t blocks : {std::size_t{1}, multiprocessors()}) {
        measure({{"instructions", kInstructions}}, {blocks, kWarp}, straight_code<kInstructions>,
                0.5f);
    }
}

void measure_waves() {
    // The shared memory leaves room for few blocks, so that they do not compete for issue slots.
    constexpr std::size_t kSharedBytes = 48 * kKiB;
    int resident = 0;
    CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, hold_place, kThreads,
                                                             kSharedBytes));
    const std::size_t wave = resident * multiprocessors();
    for (const int steps : {256, 4096}) {
        for (const std::size_t blocks :
             {std::size_t{1}, wave, wave + 1, 2 * wave, 2 * wave + 1, 8 * wave, 64 * wave}) {
            measure({{"steps", steps}, {"wave", wave}}, {blocks, kThreads, kSharedBytes},
                    hold_place, steps, 0.5f);
        }
    }
}

int main() {
    for (const int threads : {32, 128, 256, 512, 1024}) {
        for (const std::size_t blocks : {1, 128, 1024, 16384, 262144}) {
            measure({}, {blocks, threads}, empty);
        }
    }
    Noise in(kMiB);
    Noise out(kMiB);
    for (const std::size_t blocks : {1, 128, 1024}) {
        measure({}, {blocks, kThreads}, store_one, out.as<unsigned>());
        measure({}, {blocks, kThreads}, copy_one, in.as<unsigned>(), out.as<unsigned>());
    }
    measure_waves();
    measure_cold_code<64>();
    measure_cold_code<256>();
    measure_cold_code<1024>();
    measure_cold_code<4096>();
}
