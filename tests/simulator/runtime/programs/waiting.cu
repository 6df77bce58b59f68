// Work that waits for other work, or for the host, through memory. A case whose name starts with
// "stuck" can never end. Every other one is sound, and prints 42.
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cuda/atomic>
#include <thread>
#include <vector>

#include "cases.cuh"
#include "graph_builder.cuh"

using namespace std::chrono_literals;
using Flag = cuda::atomic_ref<int, cuda::thread_scope_system>;

__global__ void await_then_copy(int* flag, const int* from, int* to) {
    while (Flag(*flag).load(cuda::memory_order_acquire) == 0) continue;  // The wait.
    *to = *from;
}

__global__ void write_then_signal(int* data, int* flag) {
    *data = 42;
    Flag(*flag).store(1, cuda::memory_order_release);
}

__global__ void await_volatile(const volatile int* flag, int* out) {
    while (*flag == 0) continue;
    *out = *flag;
}

__global__ void count_while_waiting(const volatile int* flag, volatile int* beats, int* out) {
    for (int beat = 1; *flag == 0; ++beat) {
        if (beats != nullptr) *beats = beat;
        out[1] = beat;
    }
    *out = *flag;
}

__global__ void take_turns(int* turn, int own, int* sum) {
    for (int round = own; round < 420; round += 2) {
        while (Flag(*turn).load(cuda::memory_order_acquire) != round) continue;
        *sum += round % 10 == 0 ? 1 : 0;
        Flag(*turn).store(round + 1, cuda::memory_order_release);
    }
}

__global__ void answer_requests(int* box) {
    for (int request = 1; request <= 21; ++request) {
        while (Flag(box[0]).load(cuda::memory_order_acquire) != request) continue;
        Flag(box[1]).store(2 * request, cuda::memory_order_release);
    }
}

__global__ void add_one(int* value) { ++*value; }

void print_when_done(const int* result) {
    MUST(cudaDeviceSynchronize());
    std::printf("%d\n", first_of(result));
}

void two_streams(bool listener_first) {
    int *flag = device_array(1), *data = device_array(1), *result = device_array(1);
    cudaStream_t listening = new_stream(), speaking = new_stream();
    if (listener_first) await_then_copy<<<1, 1, 0, listening>>>(flag, data, result);
    write_then_signal<<<1, 1, 0, speaking>>>(data, flag);
    if (!listener_first) await_then_copy<<<1, 1, 0, listening>>>(flag, data, result);
    print_when_done(result);
}

CASE(for_a_later_kernel) { two_streams(true); }
CASE(for_an_earlier_kernel) { two_streams(false); }

CASE(for_each_other) {
    int *turn = device_array(1), *sum = device_array(1);
    take_turns<<<1, 1, 0, new_stream()>>>(turn, 1, sum);
    take_turns<<<1, 1, 0, new_stream()>>>(turn, 0, sum);
    print_when_done(sum);
}

CASE(for_a_copy) {
    int *flag = device_array(1), *result = device_array(1), *source = pinned_array(1);
    *source = 42;
    await_volatile<<<1, 1, 0, new_stream()>>>(flag, result);
    MUST(cudaMemcpyAsync(flag, source, sizeof(int), cudaMemcpyHostToDevice, new_stream()));
    print_when_done(result);
}

void for_the_host_at(int* flag) {
    int* result = device_array(1);
    await_volatile<<<1, 1>>>(flag, result);
    for (int query = 0; query < 5; ++query) MUST(cudaStreamQuery(nullptr) != cudaErrorNotReady);
    *static_cast<volatile int*>(flag) = 42;
    while (cudaStreamQuery(nullptr) == cudaErrorNotReady) continue;
    print_when_done(result);
}

CASE(for_the_host) { for_the_host_at(pinned_array(1)); }

CASE(for_the_host_in_registered_memory) {
    std::vector<int> own(5000);
    MUST(cudaHostRegister(own.data(), own.size() * sizeof(int), cudaHostRegisterMapped));
    for_the_host_at(&own[2500]);
    MUST(cudaHostUnregister(own.data()));
}

CASE(for_the_host_while_counting) {
    int *flag = pinned_array(1), *result = device_array(2);
    count_while_waiting<<<1, 1>>>(flag, nullptr, result);
    *static_cast<volatile int*>(flag) = 42;
    print_when_done(result);
}

CASE(for_the_host_while_writing) {
    int *flag = pinned_array(1), *result = device_array(2);
    count_while_waiting<<<1, 1>>>(flag, device_array(1), result);
    *static_cast<volatile int*>(flag) = 42;
    print_when_done(result);
}

CASE(for_a_thread_that_sleeps) {
    int *flag = pinned_array(1), *result = device_array(1);
    std::thread late([&] {
        std::this_thread::sleep_for(300ms);
        *static_cast<volatile int*>(flag) = 42;
    });
    await_volatile<<<1, 1>>>(flag, result);
    print_when_done(result);
    late.join();
}

CASE(for_a_thread_that_launches) {
    int *flag = device_array(1), *data = device_array(1), *result = device_array(1);
    await_then_copy<<<1, 1, 0, new_stream()>>>(flag, data, result);
    std::thread late([&] {
        std::this_thread::sleep_for(100ms);
        write_then_signal<<<1, 1, 0, new_stream()>>>(data, flag);
    });
    MUST(cudaDeviceSynchronize());
    late.join();
    print_when_done(result);
}

// The host makes no CUDA call while they talk.
CASE(the_host_for_a_kernel) {
    int* box = pinned_array(2);
    answer_requests<<<1, 1>>>(box);
    for (int request = 1; request <= 21; ++request) {
        Flag(box[0]).store(request);
        while (Flag(box[1]).load() != 2 * request) continue;
    }
    print_when_done(box + 1);
}

CASE(for_a_host_function) {
    int *flag = pinned_array(1), *result = device_array(1);
    await_volatile<<<1, 1, 0, new_stream()>>>(flag, result);
    MUST(cudaLaunchHostFunc(
        new_stream(), [](void* it) { *static_cast<volatile int*>(it) = 42; }, flag));
    print_when_done(result);
}

void await_release(void* released) {
    while (!*static_cast<std::atomic<bool>*>(released)) std::this_thread::yield();
}

// The work behind it keeps its order, and the pageable source is taken at the call.
CASE(a_host_function_for_the_host) {
    static std::atomic<bool> released;
    int* result = device_array(1);
    cudaStream_t first = new_stream(), second = new_stream();
    cudaEvent_t event = new_event();
    MUST(cudaLaunchHostFunc(first, await_release, &released));
    int value = 40;
    MUST(cudaMemcpyAsync(result, &value, sizeof value, cudaMemcpyHostToDevice, first));
    value = 0;
    add_one<<<1, 1, 0, first>>>(result);
    MUST(cudaEventRecord(event, first));
    MUST(cudaStreamWaitEvent(second, event));
    add_one<<<1, 1, 0, second>>>(result);
    for (int query = 0; query < 3; ++query) MUST(cudaEventQuery(event) != cudaErrorNotReady);
    released = true;
    print_when_done(result);
}

// An H100 runs host functions one at a time, and hangs here.
CASE(a_host_function_for_another) {
    static std::atomic<bool> released;
    MUST(cudaLaunchHostFunc(new_stream(), await_release, &released));
    MUST(cudaLaunchHostFunc(
        new_stream(), [](void*) { released = true; }, nullptr));
    MUST(cudaDeviceSynchronize());
    std::puts("42");
}

CASE(stuck_behind_itself) {
    int *flag = device_array(1), *data = device_array(1);
    await_then_copy<<<1, 1>>>(flag, data, data);
    write_then_signal<<<1, 1>>>(data, flag);
    print_when_done(data);
}

CASE(stuck_as_the_host_waits_first) {
    int *flag = pinned_array(1), *data = device_array(1);
    await_then_copy<<<1, 1>>>(flag, data, data);
    MUST(cudaDeviceSynchronize());
    *flag = 1;
}

CASE(stuck_in_two_threads) {
    const auto wait_for_ever = [](int* flag) {
        await_then_copy<<<1, 1, 0, new_stream()>>>(flag, flag + 1, flag + 1);
        MUST(cudaDeviceSynchronize());
    };
    std::thread one(wait_for_ever, device_array(2));
    wait_for_ever(pinned_array(2));
    one.join();
}

CASE(stuck_while_the_main_thread_joins) {
    int* flag = device_array(2);
    std::thread([&] {
        await_then_copy<<<1, 1>>>(flag, flag + 1, flag + 1);
        MUST(cudaDeviceSynchronize());
    }).join();
}

CASE(stuck_at_exit) {
    int* flag = device_array(2);
    await_then_copy<<<1, 1>>>(flag, flag + 1, flag + 1);
    std::exit(0);
}

#if CUDART_VERSION >= 13000
__global__ void repeat_until_set(Condition condition, int* flag) {
    cudaGraphSetConditional(condition, Flag(*flag).load(cuda::memory_order_acquire) == 0);
}

// A graph that loops until the flag is set, and then adds 1 to the result.
// @param rounds Counts them, unless it is null.
cudaGraphExec_t loop_until_set(int* flag, int* result, int* rounds = nullptr) {
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t loop = nullptr;
    cudaGraphNodeParams wanted{cudaGraphNodeTypeConditional};
    wanted.conditional = {new_condition(graph, 1), cudaGraphCondTypeWhile, 1};
    MUST(cudaGraphAddNode(&loop, graph, nullptr, nullptr, 0, &wanted));  // The wait.
    cudaGraph_t body = wanted.conditional.phGraph_out[0];
    kernel_node(body, {}, repeat_until_set, wanted.conditional.handle, flag);
    if (rounds != nullptr) kernel_node(body, {}, add_one, rounds);
    kernel_node(graph, {loop}, add_one, result);
    return instantiated(graph);
}

int* device_41() {
    int* result = device_array(1);
    MUST(cudaMemset(result, 41, 1));
    MUST(cudaDeviceSynchronize());
    return result;
}

CASE(a_graph_loop_for_the_host) {
    int* flag = pinned_array(1);
    int* result = device_41();
    MUST(cudaGraphLaunch(loop_until_set(flag, result, device_array(1)), nullptr));
    std::this_thread::sleep_for(20ms);
    Flag(*flag).store(1, cuda::memory_order_release);
    print_when_done(result);
}

CASE(a_graph_loop_behind_a_kernel) {
    int* flag = pinned_array(1);
    int* copy = device_array(1);
    int* result = device_41();
    cudaGraphExec_t executable = loop_until_set(copy, result);
    await_then_copy<<<1, 1>>>(flag, flag, copy);
    MUST(cudaGraphLaunch(executable, nullptr));
    MUST(cudaGraphExecDestroy(executable));
    Flag(*flag).store(1, cuda::memory_order_release);
    print_when_done(result);
}

CASE(stuck_in_a_graph_loop) {
    int* values = device_array(3);
    run_graph(loop_until_set(values, values + 1, values + 2));
}

CASE(stuck_in_an_idle_graph_loop) {
    int* flag = pinned_array(1);
    run_graph(loop_until_set(flag, device_array(1)));
}
#endif

// With a second argument, each kernel is loaded at its first launch.
int main(int count, char** arguments) {
    cudaFuncAttributes attributes{};
    if (count == 2) MUST(cudaFuncGetAttributes(&attributes, write_then_signal));
    if (count == 2) MUST(cudaFuncGetAttributes(&attributes, add_one));
    run_case(count, arguments);
    MUST(cudaDeviceReset());
}
