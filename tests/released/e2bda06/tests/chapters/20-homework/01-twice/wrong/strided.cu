// Right and safe, but neighbouring threads are a whole grid apart.
// Caught only by: is-coalesced

__global__ void scale_elements(const float* in, float* out, float factor, int n) {
    const int i = threadIdx.x * gridDim.x + blockIdx.x;
    if (i < n) out[i] = factor * in[i];
}

void scale(const float* in, float* out, float factor, int n) {
    if (n > 0) scale_elements<<<(n + 255) / 256, 256>>>(in, out, factor, n);
}
