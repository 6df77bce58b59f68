// The copy out has ended, but the GPU has not yet reached the event behind it.
// Caught by: no-faults

#include <warpschool/device_buffer.hpp>

struct Timing {
    double kernel_ms, total_ms, gb_per_s, predicted_ms;
};

__global__ void square(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i] * in[i];
}

Timing time_square(const float* in, float* out, int n, double peak_gb_per_s) {
    warpschool::DeviceBuffer<float> device_in(n);
    warpschool::DeviceBuffer<float> device_out(n);
    cudaEvent_t events[4];
    for (cudaEvent_t& event : events) CUDA_CHECK(cudaEventCreate(&event));
    for (int trip = 0; trip < 2; ++trip) {
        CUDA_CHECK(cudaEventRecord(events[0]));
        device_in.copy_from(in);
        CUDA_CHECK(cudaEventRecord(events[1]));
        square<<<(n + 255) / 256, 256>>>(device_in.data(), device_out.data(), n);
        CUDA_CHECK(cudaEventRecord(events[2]));
        device_out.copy_to(out);
        CUDA_CHECK(cudaEventRecord(events[3]));
    }
    float kernel_ms = 0;
    float total_ms = 0;
    CUDA_CHECK(cudaEventElapsedTime(&kernel_ms, events[1], events[2]));
    CUDA_CHECK(cudaEventElapsedTime(&total_ms, events[0], events[3]));
    for (cudaEvent_t event : events) CUDA_CHECK(cudaEventDestroy(event));
    const double megabytes = 2.0 * n * sizeof(float) / 1e6;
    return {kernel_ms, total_ms, megabytes / kernel_ms, megabytes / peak_gb_per_s};
}
