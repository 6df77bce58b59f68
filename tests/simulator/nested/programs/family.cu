// A family whose trace is known. With an argument, its child has a fault that the optimiser erases.
__global__ void child(int* values, int count) {
    int few[4];
    for (int i = 0; i < 5; ++i) {
        if (i < count) few[i] = i;  // ERASED
    }
    values[threadIdx.x] = few[0];  // STORE
}

__global__ void middle(int* values, int count) { child<<<1, 32>>>(values, count); }

__global__ void parent(int* values, int count) {
    child<<<1, 64, 0, cudaStreamTailLaunch>>>(values, 1);
    middle<<<1, 1, 0, cudaStreamFireAndForget>>>(values, count);  // LAUNCH
    child<<<1, 32, 0, cudaStreamFireAndForget>>>(values + 32, 1);
}

int main(int count, char**) {
    int* values = nullptr;
    cudaMalloc(&values, 64 * sizeof(int));
    parent<<<1, 1>>>(values, 3 + count);
    cudaFree(values);
}
