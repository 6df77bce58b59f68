// A fixed grid, whose threads loop.

__global__ void scale_in_turns(const float* in, float* out, float factor, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        out[i] = factor * in[i];
    }
}

void scale(const float* in, float* out, float factor, int n) {
    scale_in_turns<<<8, 128>>>(in, out, factor, n);
}
