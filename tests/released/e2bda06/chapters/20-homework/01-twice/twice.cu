// Twice.

#include <cstddef>
#include <cstdio>
#include <vector>
#include <warpschool/check.hpp>
#include <warpschool/device_buffer.hpp>

__global__ void scale_elements(const float* __restrict__ in, float* __restrict__ out, float factor,
                               std::size_t n) {
    // TODO: Scale this thread's element, if it has one (about 4 lines).
}

// out = factor * in, for arrays in device memory.
void scale(const float* in, float* out, float factor, int n) {
    if (n <= 0) {
        return;  // A grid may not be empty.
    }
    constexpr int kThreadsPerBlock = 256;
    const int blocks = (n - 1) / kThreadsPerBlock + 1;
    scale_elements<<<blocks, kThreadsPerBlock>>>(in, out, factor, n);
    CUDA_CHECK(cudaGetLastError());
}

int main() {
    std::vector<float> values{1, 2, 3, 4, 5, 6};
    const warpschool::DeviceBuffer<float> in(values.data(), values.size());
    warpschool::DeviceBuffer<float> out(values.size());

    scale(in.data(), out.data(), 0.5f, static_cast<int>(values.size()));

    out.copy_to(values.data());
    std::printf("half of 6 is %g\n", values.back());
    return values.back() == 3 ? 0 : 1;
}
