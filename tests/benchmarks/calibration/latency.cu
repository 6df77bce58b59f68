// The latency of a load whose address is what the load before it returned. Each chain is followed
// for two lengths: the difference leaves out the launch and the first, cold, round.

#include "measuring.cuh"

struct Link {
    const Link* next;
};

// A ring of `links` links, `spacing` elements apart.
__global__ void prepare_ring(Link* ring, std::size_t links, std::size_t spacing) {
    for (std::size_t i = thread_index(); i < links; i += thread_count()) {
        ring[i * spacing].next = ring + (i + 1) % links * spacing;
    }
}

__global__ void chase_global(const Link* link, int loads) {
    auto address = reinterpret_cast<unsigned long long>(link);
#pragma unroll 16
    for (int load = 0; load < loads; ++load) {
        address = __ldca(reinterpret_cast<const unsigned long long*>(address));
    }
    keep(address);
}

__global__ void chase_shared(int loads) {
    // Each word holds an address, so that no arithmetic stands between two loads.
    __shared__ unsigned ring[kWarp];
    ring[threadIdx.x] = __cvta_generic_to_shared(&ring[(threadIdx.x + 1) % kWarp]);
    __syncwarp();
    unsigned address = ring[threadIdx.x];
#pragma unroll 16
    for (int load = 0; load < loads; ++load) {
        address = *static_cast<const unsigned*>(__cvta_shared_to_generic(address));
    }
    keep(address);
}

void measure_ring(Link* ring, std::size_t bytes, std::size_t stride_bytes, int loads) {
    prepare_ring<<<full_card().blocks, kThreads>>>(ring, bytes / stride_bytes,
                                                   stride_bytes / sizeof(Link));
    CUDA_CHECK(cudaGetLastError());
    for (const int length : {loads, 2 * loads}) {
        measure({{"bytes", bytes}, {"stride_bytes", stride_bytes}, {"loads", length}}, {1, 1},
                chase_global, ring, length);
    }
}

int main() {
    constexpr std::size_t kLargest = 512 * kMiB;
    warpschool::DeviceBuffer<Link> ring(kLargest / sizeof(Link));
    for (const std::size_t bytes : {16 * kKiB, 128 * kKiB, kMiB, 4 * kMiB}) {
        measure_ring(ring.data(), bytes, 128, 32768);
    }
    // These never come round, so each line comes from DRAM. Small strides show what a miss fetches.
    for (const std::size_t stride_bytes : {8, 32, 64, 128, 4096, 65536}) {
        measure_ring(ring.data(), kLargest, stride_bytes, 4096);
    }
    for (const int loads : {4096, 8192}) {
        measure({{"loads", loads}}, {1, kWarp}, chase_shared, loads);
    }
}
