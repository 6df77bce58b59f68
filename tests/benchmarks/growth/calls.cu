// Programs that do little work in very many calls. The arguments are a workload and its size.
#include <cstdio>
#include <string>
#include <vector>
#include <warpschool/check.hpp>
#include <warpschool/device_buffer.hpp>

namespace {

constexpr int kLanes = 32;

__global__ void increment(int* values) { values[threadIdx.x] += 1; }

void launch_repeatedly(int* values, int count) {
    for (int launch = 0; launch < count; ++launch) increment<<<1, kLanes>>>(values);
}

/// Each stream has a part of the array to itself, and all of them stay alive.
void use_streams(int* values, int count, bool is_chain) {
    cudaEvent_t done = nullptr;
    CUDA_CHECK(cudaEventCreate(&done));
    for (int index = 0; index < count; ++index) {
        cudaStream_t stream = nullptr;
        CUDA_CHECK(cudaStreamCreate(&stream));
        if (is_chain && index > 0) CUDA_CHECK(cudaStreamWaitEvent(stream, done));
        increment<<<1, kLanes, 0, stream>>>(values + index * kLanes);
        if (is_chain) CUDA_CHECK(cudaEventRecord(done, stream));
    }
}

/// The host waits for the streams one at a time.
void join_streams(int* values, int count) {
    std::vector<cudaStream_t> streams(count);
    for (cudaStream_t& stream : streams) {
        CUDA_CHECK(cudaStreamCreate(&stream));
        increment<<<1, kLanes, 0, stream>>>(values + (&stream - streams.data()) * kLanes);
    }
    for (cudaStream_t stream : streams) CUDA_CHECK(cudaStreamSynchronize(stream));
}

void read_input() {
    std::vector<char> chunk(1 << 16);
    while (std::fread(chunk.data(), 1, chunk.size(), stdin) != 0) continue;
}

}  // namespace

int main(int, char** argv) {
    const std::string workload = argv[1];
    const int size = std::stoi(argv[2]);
    const bool has_parts = workload != "launches" && workload != "input";
    warpschool::DeviceBuffer<int> values(kLanes * (has_parts ? size : 1));
    CUDA_CHECK(cudaMemset(values.data(), 0, values.bytes()));
    CUDA_CHECK(cudaDeviceSynchronize());
    if (workload == "launches") launch_repeatedly(values.data(), size);
    if (workload == "fan" || workload == "chain")
        use_streams(values.data(), size, workload == "chain");
    if (workload == "join") join_streams(values.data(), size);
    if (workload == "input") read_input();
    CUDA_CHECK(cudaDeviceSynchronize());
}
