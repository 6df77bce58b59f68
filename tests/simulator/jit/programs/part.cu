// What linking.cu links its PTX with.
__device__ int bias = 4;

extern "C" __device__ int twice(int x) { return 2 * x; }
