// Kernels that launch kernels, in every kind of stream, and the device runtime's other calls.
#include <algorithm>
#include <cub/device/device_reduce.cuh>

#include "../../program.cuh"
#include "children.cuh"

constexpr int kCount = 256;

__global__ void in_the_blocks_stream(int* values) {
    int* own = values + blockIdx.x * blockDim.x;
    own[threadIdx.x] = global_thread();
    __syncthreads();
    if (threadIdx.x == 0) scale_and_add<<<2, 32>>>(own, blockDim.x, 3, 1);
    __syncthreads();
    if (threadIdx.x == 33) scale_and_add<<<1, 64>>>(own, blockDim.x, 5, 2);
}

__global__ void in_each_threads_stream(int* values) {
    int* own = values + global_thread() * 4;
    fill<<<1, 4, 0, cudaStreamPerThread>>>(own, 4, threadIdx.x);
    scale_and_add<<<1, 4, 0, cudaStreamPerThread>>>(own, 4, 7, blockIdx.x);
}

__global__ void fork_and_join(int* values) {
    cudaStream_t left, right;
    cudaEvent_t filled;
    cudaStreamCreateWithFlags(&left, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&right, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&filled, cudaEventDisableTiming);
    fill<<<1, 128, 0, left>>>(values, 128, 1000);
    fill<<<1, 128, 0, right>>>(values + 128, 128, 5000);
    cudaEventRecord(filled, right);
    cudaStreamWaitEvent(left, filled, 0);
    scale_and_add<<<2, 128, 0, left>>>(values, kCount, 2, 1);
    cudaEventDestroy(filled);
    cudaStreamDestroy(left);
    cudaStreamDestroy(right);
}

// The tail launches come first in the code, and run last.
__global__ void tails_after_all(int* values) {
    if (global_thread() == 0) {
        scale_and_add<<<1, kCount, 0, cudaStreamTailLaunch>>>(values, kCount, 3, 0);
        scale_and_add<<<1, kCount, 0, cudaStreamTailLaunch>>>(values, kCount, 1, 11);
    }
    int* own = values + global_thread() * 4;
    own[3] = -1;
    fill<<<1, 3, 0, cudaStreamFireAndForget>>>(own, 3, global_thread());
}

__global__ void say(int depth, int name) {
    printf("grid %d at depth %d\n", name, depth);
    if (depth == 2) return;
    say<<<1, 1, 0, cudaStreamTailLaunch>>>(depth + 1, name * 10 + 2);
}

__global__ void speak_in_order() {
    say<<<1, 1, 0, cudaStreamTailLaunch>>>(1, 3);
    say<<<1, 1>>>(0, 1);
    say<<<1, 1>>>(1, 2);
}

__global__ void iterate(int* values, int rounds) {
    values[threadIdx.x] = values[threadIdx.x] * 3 % 1009 + 1;
    if (threadIdx.x == 0 && rounds > 1)
        iterate<<<1, kCount, 0, cudaStreamTailLaunch>>>(values, rounds - 1);
}

// Neighbours share words and sectors, but no byte.
__global__ void quicksort(unsigned char* keys, int count) {
    const unsigned char pivot = keys[count / 2];
    int low = 0;
    int high = count - 1;
    while (low <= high) {
        while (keys[low] < pivot) ++low;
        while (keys[high] > pivot) --high;
        if (low > high) break;
        const unsigned char key = keys[low];
        keys[low++] = keys[high];
        keys[high--] = key;
    }
    if (high > 0) quicksort<<<1, 1, 0, cudaStreamFireAndForget>>>(keys, high + 1);
    if (low < count - 1) quicksort<<<1, 1, 0, cudaStreamFireAndForget>>>(keys + low, count - low);
}

__device__ unsigned finished_blocks;

__global__ void last_block_launches(int* values, int* sum) {
    values[global_thread()] = global_thread() * 3;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0 && atomicAdd(&finished_blocks, 1) == gridDim.x - 1) {
        __threadfence();
        sum_into<<<1, kCount>>>(values, kCount, sum);
    }
}

__global__ void release(int* memory) { cudaFree(memory); }

__global__ void copy_and_set(int* values) {
    int* scratch = nullptr;
    if (cudaMalloc(&scratch, 64 * sizeof(int)) != cudaSuccess) return;
    fill<<<1, 64>>>(scratch, 64, 7);
    cudaMemsetAsync(values, 0, kCount * sizeof(int));
    cudaMemcpyAsync(values + 8, scratch, 64 * sizeof(int), cudaMemcpyDeviceToDevice);
    cudaMemcpy2DAsync(values + 128, 64, scratch, 16, 12, 4, cudaMemcpyDeviceToDevice);
    release<<<1, 1, 0, cudaStreamTailLaunch>>>(scratch);
}

struct Mixed {
    char letter;
    double weight;
    short steps[3];
};

template <class T>
__global__ void reverse(char offset, Mixed mixed, T* values) {
    extern __shared__ int staged[];
    const int thread = threadIdx.y * blockDim.x + threadIdx.x;
    staged[thread] = thread * mixed.weight + mixed.steps[thread % 3] + mixed.letter + offset;
    __syncthreads();
    values[blockIdx.z * 128 + thread] = staged[127 - thread];
}

__device__ __noinline__ char launch_and_give(int* values) {
    fill<<<1, kCount>>>(values, kCount, 0);
    return 9;
}

__global__ void with_arguments(int* values) {
    const Mixed mixed{'a', 2.5, {1, 20, 300}};
    reverse<<<dim3(1, 1, 2), dim3(16, 8), 128 * sizeof(int)>>>(launch_and_give(values), mixed,
                                                               values);
}

__global__ void with_cub(const int* values, int* sum, char* scratch, size_t bytes) {
    if (cub::DeviceReduce::Sum(scratch, bytes, values, sum, kCount) != cudaSuccess) *sum = -1;
}

__global__ void ask() {
    int device = -1, devices = 0, warp = 0, blocks = 0;
    size_t pending = 0;
    cudaFuncAttributes attributes;
    cudaGetDevice(&device);
    cudaGetDeviceCount(&devices);
    cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, device);
    cudaDeviceGetLimit(&pending, cudaLimitDevRuntimePendingLaunchCount);
    cudaFuncGetAttributes(&attributes, fill);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, fill, 1024, 0);
    printf("device %d of %d, warps of %d, %d pending, %d threads, fits: %d, %s\n", device, devices,
           warp, static_cast<int>(pending), attributes.maxThreadsPerBlock, blocks > 0,
           cudaGetErrorName(cudaGetLastError()));
}

__global__ void many_children(const int* values, int* sum) {
    sum_into<<<1, 4, 0, cudaStreamFireAndForget>>>(values + threadIdx.x / 4 * 4, 4, sum);
}

int main() {
    const DeviceArray<int> values(kCount);
    in_the_blocks_stream<<<4, 64>>>(values);
    print_digest("the block's stream", values.read());
    in_each_threads_stream<<<2, 32>>>(values);
    print_digest("each thread's stream", values.read());
    fork_and_join<<<1, 1>>>(values);
    print_digest("named streams", values.read());
    tails_after_all<<<2, 32>>>(values);
    print_digest("tail launches", values.read());
    speak_in_order<<<1, 1>>>();
    CHECK(cudaDeviceSynchronize());
    iterate<<<1, kCount>>>(values, 100);
    print_digest("a chain of tails", values.read());

    Random random(5);
    auto letters = generate(300, [&] { return static_cast<unsigned char>(random.next()); });
    const DeviceArray<unsigned char> keys(letters);
    quicksort<<<1, 1>>>(keys, 300);
    std::sort(letters.begin(), letters.end());
    confirm(keys.read() == letters, "sorted");

    const DeviceArray<int> sum(1, 0);
    last_block_launches<<<4, 64>>>(values, sum);
    std::printf("the last block's child: %d\n", sum.read()[0]);
    copy_and_set<<<1, 1>>>(values);
    print_digest("copies", values.read());
    with_arguments<<<1, 1>>>(values);
    print_digest("arguments", values.read());

    const DeviceArray<char> scratch(4096);
    with_cub<<<1, 1>>>(values, sum, scratch, scratch.bytes());
    std::printf("CUB's sum: %d\n", sum.read()[0]);

    CHECK(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096));
    ask<<<1, 1>>>();
    CHECK(cudaDeviceSynchronize());
    many_children<<<10, kCount>>>(values, sum);
    std::printf("2,560 children: %d\n", sum.read()[0]);
}
