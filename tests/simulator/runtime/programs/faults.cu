// Faults of the host, and right code that looks like them. A comment "error: KIND" or
// "warning: KIND" marks a line that a finding of its case must name. There must be no other.
#include <cuda.h>
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <functional>
#include <thread>
#include <vector>

#include "cases.cuh"

constexpr int kCount = 256;
constexpr std::size_t kBytes = kCount * sizeof(int);
constexpr std::size_t kHuge = std::size_t{1} << 45;
constexpr cudaMemcpyKind kIn = cudaMemcpyHostToDevice;
constexpr cudaMemcpyKind kOut = cudaMemcpyDeviceToHost;

__global__ void produce(int* out) { out[threadIdx.x] = threadIdx.x + 1; }

__global__ void twice(const int* in, int* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

int* managed_array(std::size_t count) {
    int* pointer = nullptr;
    MUST(cudaMallocManaged(&pointer, count * sizeof(int)));
    std::memset(pointer, 0, count * sizeof(int));
    return pointer;
}

// Keeps the optimiser from dropping a read.
volatile int seen;

__attribute__((noinline)) void clear_as_a_library_does();

#include "faults/graphs.cuh"
#include "faults/host_access.cuh"
#include "faults/mappings.cuh"
#include "faults/memory.cuh"
#include "faults/statuses.cuh"
#include "faults/streams.cuh"

int main(int count, char** arguments) {
    run_case(count, arguments);
    // This frees everything, so only a case that exits by itself can leak.
    MUST(cudaDeviceReset());
}

#line 1 "/usr/include/library.h"
void clear_as_a_library_does() { cudaGetLastError(); }
