// The host's kernel only shares the work out, among children that are too small to count alone.

__global__ void add_part(float* sums, const float* terms, int first, int end) {
    for (int i = first + threadIdx.x; i < end; i += blockDim.x) sums[i] += terms[i];
}

__global__ void share_out(float* sums, const float* terms, int n) {
    const int part = n / blockDim.x + 1;
    const int first = threadIdx.x * part;
    if (first >= n) return;
    add_part<<<1, 4, 0, cudaStreamFireAndForget>>>(sums, terms, first, min(first + part, n));
}

void vector_add(const float* a, const float* b, float* c, int n) {
    if (n == 0) return;
    const size_t bytes = n * sizeof(float);
    float* both;
    cudaMalloc(&both, 2 * bytes);
    cudaMemcpy(both, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(both + n, b, bytes, cudaMemcpyHostToDevice);
    share_out<<<1, 64>>>(both, both + n, n);
    cudaMemcpy(c, both, bytes, cudaMemcpyDeviceToHost);
    cudaFree(both);
}
