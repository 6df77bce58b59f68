// Caught by: no-faults
// Says: out-of-bounds

__global__ void scale_elements(const float* in, float* out, float factor) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = factor * in[i];
}

void scale(const float* in, float* out, float factor, int n) {
    if (n > 0) scale_elements<<<(n + 255) / 256, 256>>>(in, out, factor);
}
