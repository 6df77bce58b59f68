// Wrong calls of the device runtime, and the status of each. statuses.expected is an H100's output.
#include <cstdio>
#include <initializer_list>

__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}

__device__ void show(const char* what, cudaError_t returned = cudaSuccess) {
    const cudaError_t peeked = cudaPeekAtLastError();
    const cudaError_t last = cudaGetLastError();
    printf("%s: returns %d, leaves %d %d %d\n", what, returned, peeked, last, cudaGetLastError());
}

__global__ void launches() {
    nothing<<<0, 1>>>();
    show("no blocks");
    nothing<<<1, 0>>>();
    show("no threads");
    nothing<<<1, 2048>>>();
    show("a large block");
    nothing<<<dim3(1, 70000), 1>>>();
    show("a tall grid");
    nothing<<<1, 1, 1 << 20>>>();
    show("much shared memory");
    bounded<<<1, 128>>>();
    show("beyond its bounds");
    nothing<<<0, 1>>>();
    nothing<<<1, 1>>>();
    show("a good launch after a bad one");
}

__global__ void streams_and_events() {
    cudaStream_t stream;
    cudaEvent_t event;
    show("a blocking stream", cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
    show("an event with timing", cudaEventCreateWithFlags(&event, cudaEventDefault));
    show("a stream", cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    show("an event", cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    show("wait for no record", cudaStreamWaitEvent(stream, event, 0));
    show("record in the tail", cudaEventRecord(event, cudaStreamTailLaunch));
    show("record in fire-and-forget", cudaEventRecord(event, cudaStreamFireAndForget));
    show("record", cudaEventRecord(event, stream));
    show("the tail waits", cudaStreamWaitEvent(cudaStreamTailLaunch, event, 0));
    show("fire-and-forget waits", cudaStreamWaitEvent(cudaStreamFireAndForget, event, 0));
    show("destroy the event", cudaEventDestroy(event));
    show("destroy the stream", cudaStreamDestroy(stream));
}

__global__ void memory(int* values) {
    void* block = nullptr;
    show("too much memory", cudaMalloc(&block, size_t{1} << 32));
    show("no memory", cudaMalloc(&block, 0));
    show("free nothing", cudaFree(nullptr));
    show("copy to the host", cudaMemcpyAsync(values, values + 8, 4, cudaMemcpyDeviceToHost));
    show("copy by default", cudaMemcpyAsync(values, values + 8, 4, cudaMemcpyDefault));
    show("copy nothing", cudaMemcpyAsync(values, values + 8, 0, cudaMemcpyDeviceToDevice));
    show("set in the tail", cudaMemsetAsync(values, 0, 4, cudaStreamTailLaunch));
    show("set and forget", cudaMemsetAsync(values + 4, 0, 4, cudaStreamFireAndForget));
}

__global__ void questions() {
    int value = 0;
    size_t limit = 0;
    show("an unknown attribute", cudaDeviceGetAttribute(&value, cudaDeviceAttr(9999), 0));
    show("an unknown device", cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
    show("an unknown limit", cudaDeviceGetLimit(&limit, cudaLimit(99)));
    for (const int code : {0, 1, 2, 9, 69})
        printf("%s: %s\n", cudaGetErrorName(cudaError_t(code)),
               cudaGetErrorString(cudaError_t(code)));
}

__global__ void each_thread_has_its_own() {
    if (threadIdx.x == 1) nothing<<<0, 1>>>();
    __syncthreads();
    const unsigned failed = __ballot_sync(~0u, cudaGetLastError() != cudaSuccess);
    if (threadIdx.x == 0) printf("threads with an error: %x\n", failed);
}

__global__ void too_many_tails() {
    for (int i = 0; i < 5000; ++i) nothing<<<1, 1, 0, cudaStreamTailLaunch>>>();
    show("5,000 tail launches");
}

void finish() { std::printf("the host sees %d\n", cudaDeviceSynchronize()); }

int main() {
    int* values = nullptr;
    cudaMalloc(&values, 64);
    cudaMemset(values, 0, 64);
    launches<<<1, 1>>>();
    finish();
    memory<<<1, 1>>>(values);
    finish();
    questions<<<1, 1>>>();
    finish();
    each_thread_has_its_own<<<1, 32>>>();
    finish();
    too_many_tails<<<1, 1>>>();
    finish();
    streams_and_events<<<1, 1>>>();
    finish();
    cudaFree(values);
}
