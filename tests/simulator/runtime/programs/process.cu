// What belongs to a whole process: its log, its settings, the controls and how it ends. It is
// built with process_part.cu and with per-thread default streams.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <thread>

#include "cases.cuh"

extern __device__ int step;
__device__ int advanced(int value);

static __global__ void advance(int* value) { *value = advanced(*value); }

__global__ void spin(volatile int* flag) {
    while (*flag == 0) continue;
}

template <class Function>
Function* control(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

CASE(linked) {
    int* value = device_array(1);
    const int larger = 7;
    advance<<<1, 1>>>(value);
    MUST(cudaMemcpyToSymbol(step, &larger, sizeof larger));
    advance<<<1, 1>>>(value);
    std::printf("%d\n", first_of(value));
}

__global__ void give_up() { __trap(); }

CASE(callback_after_a_fault) {
    give_up<<<1, 1>>>();
    MUST(cudaLaunchHostFunc(
        nullptr, [](void*) { std::puts("host function"); }, nullptr));
    const auto tell = [](cudaStream_t, cudaError_t status, void*) { std::printf("%d\n", status); };
    MUST(cudaStreamAddCallback(nullptr, tell, nullptr, 0));
}

CASE(default_streams_of_two_threads) {
    int* value = device_array(1);
    advance<<<1, 1>>>(value);
    std::thread([=] { MUST(cudaMemsetAsync(value, 0, sizeof(int))); }).join();
}

CASE(log) {
    int* host = pinned_array(1);
    int* value = device_array(1);
    cudaStream_t copies = new_stream();
    cudaStream_t kernels = new_stream();
    cudaEvent_t event = new_event();
    control<void(const char*)>("warpschool_sim_mark")("begin");
    MUST(cudaMemcpyAsync(value, host, sizeof(int), cudaMemcpyHostToDevice, copies));
    MUST(cudaEventRecord(event, copies));
    MUST(cudaStreamWaitEvent(kernels, event));
    advance<<<1, 1, 0, kernels>>>(value);
    MUST(cudaStreamSynchronize(kernels));
}

CASE(prefetches) {
    int* values = nullptr;
    MUST(cudaMallocManaged(&values, 8));
#if CUDART_VERSION >= 13000
    MUST(cudaMemPrefetchAsync(values, 8, {cudaMemLocationTypeDevice, 0}, 0));
    MUST(cudaMemPrefetchAsync(values, 4, {cudaMemLocationTypeHost, 0}, 0));
#else
    MUST(cudaMemPrefetchAsync(values, 8, 0));
    MUST(cudaMemPrefetchAsync(values, 4, cudaCpuDeviceId));
#endif
}

CASE(small_card) {
    std::size_t free_bytes = 0;
    std::size_t total = 0;
    char* first = device_array<char>(1000);
    char* second = nullptr;
    MUST(cudaMemGetInfo(&free_bytes, &total));
    std::printf("%zu of %zu, ", free_bytes, total);
    std::printf("%d, ", cudaMalloc(&second, free_bytes + 1));
    MUST(cudaFree(first));
    std::printf("%d\n", cudaMalloc(&second, total));
}

CASE(judged_result) {
    int* values = nullptr;
    int host[2] = {};
    MUST(cudaMalloc(&values, sizeof host));
    control<void(const void*, const char*)>("warpschool_sim_name")(values, "answer");
    control<void(const void*, std::size_t)>("warpschool_sim_expect_result")(host + 1, sizeof(int));
    MUST(cudaMemset(values, 0, sizeof(int)));
    MUST(cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost));
}

CASE(skipped_kernels) {
    int* value = device_array(3);
    advance<<<1, 1>>>(value);
    std::printf("%d\n", first_of(value));
}

CASE(hang) {
    std::printf("before");
    spin<<<1, 1>>>(device_array(1));
}

CASE(refusal) {
    cudaGraph_t graph = nullptr;
    std::printf("before");
    cudaGraphDebugDotPrint(graph, "graph.dot", 0);
}

CASE(refusal_in_a_host_function) {
    MUST(cudaLaunchHostFunc(
        nullptr, [](void*) { cudaGraphDebugDotPrint(nullptr, "", 0); }, nullptr));
    MUST(cudaDeviceSynchronize());
}

CASE(crash) {
    advance<<<1, 1>>>(device_array(1));
    std::printf("before");
    std::abort();
}

__global__ void churn(int* value) {
    for (volatile int round = 0; round >= 0; round = (round + 1) % 1000) *value += round;
}

// It says who it is, and runs until it or its device is killed.
CASE(long_kernel) {
    int* value = device_array(1);
    std::printf("%d\n", getpid());
    std::fflush(stdout);
    churn<<<1, 1>>>(value);
}

__global__ void count_down(volatile int* left) {
    for (*left = 1'000'000; *left > 42; *left = *left - 1) continue;
}

// The handler makes two calls while the launch is in progress.
CASE(call_from_a_signal_handler) {
    static int* left = device_array(1);
    static volatile int seen = 0;
    count_down<<<1, 1>>>(left);
    std::signal(SIGALRM, [](int) { seen = first_of(left) + first_of(left); });
    ualarm(20'000, 0);
    count_down<<<1, 1>>>(left);
    while (seen == 0) continue;
    std::printf("%d %d\n", seen, first_of(left));
}

CASE(closed_descriptors) {
    int* value = device_array(1);
    for (int descriptor = 3; descriptor < 64; ++descriptor) close(descriptor);
    while (true) first_of(value);
}

CASE(waits_for_all_children) {
    device_array(1);
    std::printf("%d\n", wait(nullptr));
}

CASE(child_process) {
    int* value = device_array(1);
    if (fork() == 0) std::exit(0);
    wait(nullptr);
    MUST(cudaFree(value));
    std::exit(0);
}

__global__ void overrun(int* value) { value[1] = 0; }

void overrun_and_exit() {
    int* value = device_array(1);
    overrun<<<1, 1>>>(value);
    MUST(cudaFree(value));
    std::exit(0);
}

// The parent's first CUDA call comes before the fork.
CASE(faulty_children) {
    MUST(cudaFree(nullptr));
    for (int child = 0; child < 2; ++child) {
        if (fork() == 0) overrun_and_exit();
        wait(nullptr);
    }
    advance<<<1, 1>>>(device_array(1));
}

// It comes after the children have ended, so each process in turn has the trace.
CASE(faulty_children_first) {
    for (int child = 0; child < 2; ++child) {
        if (fork() == 0) overrun_and_exit();
        wait(nullptr);
    }
    advance<<<1, 1>>>(device_array(1));
}

int main(int count, char** arguments) {
    run_case(count, arguments);
    MUST(cudaDeviceReset());
}
