// Accesses that use a part of each sector or line: strided, shifted and scattered ones.

#include "measuring.cuh"

constexpr std::size_t kBytes = 1024 * kMiB;
constexpr unsigned kPerThread = 4;

// The number of a thread's k-th access. Neighbouring lanes have neighbouring numbers.
__device__ unsigned access_number(unsigned k) {
    return (blockIdx.x * kPerThread + k) * blockDim.x + threadIdx.x;
}

__global__ void read_strided(const unsigned* words, unsigned stride) {
    unsigned total = 0;
    for (unsigned k = 0; k < kPerThread; ++k) {
        total += words[access_number(k) * stride];
    }
    keep(total);
}

__global__ void write_strided(unsigned* words, unsigned stride) {
    for (unsigned k = 0; k < kPerThread; ++k) {
        words[access_number(k) * stride] = threadIdx.x;
    }
}

__global__ void read_scattered(const unsigned* words, unsigned mask) {
    unsigned total = 0;
    for (unsigned k = 0; k < kPerThread; ++k) {
        total += words[scramble(access_number(k)) & mask];
    }
    keep(total);
}

__global__ void write_scattered(unsigned* words, unsigned mask) {
    for (unsigned k = 0; k < kPerThread; ++k) {
        words[scramble(access_number(k)) & mask] = threadIdx.x;
    }
}

Shape shape_for(std::size_t accesses) { return {accesses / kPerThread / kThreads, kThreads}; }

void measure_stride(unsigned* words, std::size_t accesses, unsigned stride, unsigned offset) {
    const std::initializer_list<Parameter> parameters = {
        {"accesses", accesses}, {"stride_bytes", 4 * stride}, {"offset_bytes", 4 * offset}};
    measure(parameters, shape_for(accesses), read_strided, words + offset, stride);
    measure(parameters, shape_for(accesses), write_strided, words + offset, stride);
}

int main() {
    Noise memory(kBytes);
    unsigned* const words = memory.as<unsigned>();
    for (const unsigned stride : {1, 2, 4, 8, 16, 32, 64, 128, 256, 1024}) {
        measure_stride(words, kBytes / 4 / stride, stride, 0);
    }
    for (const unsigned offset : {0, 1, 8, 16}) {
        measure_stride(words, kBytes / 16, 1, offset);
    }
    constexpr std::size_t kAccesses = 1 << 24;
    for (std::size_t bytes = 64 * kKiB; bytes <= kBytes; bytes *= 4) {
        const std::initializer_list<Parameter> parameters = {{"accesses", kAccesses},
                                                             {"bytes", bytes}};
        const unsigned mask = bytes / 4 - 1;
        measure(parameters, shape_for(kAccesses), read_scattered, words, mask);
        measure(parameters, shape_for(kAccesses), write_scattered, words, mask);
    }
}
