// What the microbenchmarks share. They time nothing themselves: record.py runs them under ncu.
#pragma once

#include <cstddef>
#include <cstdio>
#include <initializer_list>
#include <sstream>
#include <string>
#include <warpschool/device_buffer.hpp>

constexpr int kWarp = 32;
constexpr int kThreads = 256;
constexpr std::size_t kKiB = 1024;
constexpr std::size_t kMiB = 1024 * kKiB;

struct Shape {
    std::size_t blocks;
    int threads;
    std::size_t shared_bytes = 0;
};

struct Parameter {
    template <typename T>
    Parameter(const char* name, const T& value) {
        std::ostringstream stream;
        stream << name << '=' << value;
        text = stream.str();
    }

    std::string text;
};

// Launches once, and prints the line that record.py joins to ncu's figures for that launch.
template <typename Kernel, typename... Arguments>
void measure(std::initializer_list<Parameter> parameters, Shape shape, Kernel* kernel,
             Arguments... arguments) {
    std::printf("launch:");
    for (const Parameter& parameter : parameters) {
        std::printf(" %s", parameter.text.c_str());
    }
    std::printf("\n");
    kernel<<<shape.blocks, shape.threads, shape.shared_bytes>>>(arguments...);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
}

inline std::size_t card_attribute(cudaDeviceAttr attribute) {
    int value = 0;
    CUDA_CHECK(cudaDeviceGetAttribute(&value, attribute, 0));
    return value;
}

inline std::size_t multiprocessors() { return card_attribute(cudaDevAttrMultiProcessorCount); }

// As many threads as the card holds at once.
inline Shape full_card(int threads = kThreads) {
    return {multiprocessors() * (card_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / threads),
            threads};
}

__device__ inline unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline unsigned thread_count() { return gridDim.x * blockDim.x; }

// Null, which the compiler cannot know.
__device__ void* sink;

// Makes the compiler compute `value`. The usual price is one comparison.
template <typename T>
__device__ void keep(const T& value) {
    if (value == T(23)) {
        if (void* const place = sink) {
            *static_cast<T*>(place) = value;
        }
    }
}

// One number that depends on every byte of a loaded value.
__device__ inline unsigned fold(unsigned value) { return value; }
__device__ inline unsigned fold(uint2 value) { return value.x ^ value.y; }
__device__ inline unsigned fold(uint4 value) { return value.x ^ value.y ^ value.z ^ value.w; }

// Sends neighbouring numbers far apart.
__device__ inline unsigned scramble(unsigned number) {
    number *= 2654435761u;
    number ^= number >> 15;
    number *= 2654435761u;
    return number ^ (number >> 15);
}

// record.py leaves out the kernels whose names start with "prepare".
__global__ void prepare_noise(unsigned* words, std::size_t count) {
    for (std::size_t i = thread_index(); i < count; i += thread_count()) {
        words[i] = scramble(i);
    }
}

// Device memory that is not all zeros, which a card may move faster than real data.
class Noise {
public:
    explicit Noise(std::size_t bytes) : words_(bytes / sizeof(unsigned)) {
        prepare_noise<<<full_card().blocks, kThreads>>>(words_.data(), words_.size());
        CUDA_CHECK(cudaGetLastError());
    }

    template <typename T>
    T* as() {
        return reinterpret_cast<T*>(words_.data());
    }

private:
    warpschool::DeviceBuffer<unsigned> words_;
};
