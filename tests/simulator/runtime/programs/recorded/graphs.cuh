// Graphs by capture, and the rules of a capture.

const auto kGlobal = cudaStreamCaptureModeGlobal;

CASE(graph_fork_and_join) {
    cudaStream_t stream = new_stream();
    cudaStream_t side = new_stream();
    cudaEvent_t event = new_event();
    int* values = device_array(2);
    int* host = pinned_array(2);
    cudaGraph_t graphs[2] = {};
    for (int amount = 1; amount <= 2; ++amount) {
        MUST(cudaStreamBeginCapture(stream, kGlobal));
        add<<<1, 2, 0, stream>>>(values, amount);
        MUST(cudaEventRecord(event, stream));
        MUST(cudaStreamWaitEvent(side, event));
        add<<<1, 1, 0, stream>>>(values, 10);
        add<<<1, 1, 0, side>>>(values + 1, 100);
        MUST(cudaEventRecord(event, side));
        MUST(cudaStreamWaitEvent(stream, event));
        MUST(cudaMemcpyAsync(host, values, 2 * sizeof(int), cudaMemcpyDeviceToHost, stream));
        STATUS(cudaStreamEndCapture(stream, &graphs[amount - 1]));
    }
    std::size_t nodes = 0;
    STATUS(cudaGraphGetNodes(graphs[0], nullptr, &nodes));
    VALUE(nodes);
    VALUE(first_of(values));
    cudaGraphExec_t executable = nullptr;
    STATUS(cudaGraphInstantiate(&executable, graphs[0], nullptr, nullptr, 0));
    STATUS(cudaGraphDestroy(graphs[0]));
    STATUS(cudaGraphLaunch(executable, stream));
    STATUS(cudaGraphLaunch(executable, side));
    cudaGraphExecUpdateResultInfo update{};
    STATUS(cudaGraphExecUpdate(executable, graphs[1], &update));
    STATUS(cudaGraphLaunch(executable, stream));
    STATUS(cudaStreamSynchronize(stream));
    VALUE(host[0] * 1000 + host[1]);
    STATUS(cudaGraphExecDestroy(executable));
}

CASE(graph_allocates) {
    cudaStream_t stream = new_stream();
    int* host = pinned_array(1);
    int* scratch = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    MUST(cudaStreamBeginCapture(stream, kGlobal));
    STATUS(cudaMallocAsync(&scratch, sizeof(int), stream));
    MUST(cudaMemcpyAsync(scratch, host, sizeof(int), cudaMemcpyHostToDevice, stream));
    add<<<1, 1, 0, stream>>>(scratch, 3);
    MUST(cudaMemcpyAsync(host, scratch, sizeof(int), cudaMemcpyDeviceToHost, stream));
    MUST(cudaLaunchHostFunc(
        stream, [](void* value) { *static_cast<int*>(value) *= 2; }, host));
    STATUS(cudaFreeAsync(scratch, stream));
    MUST(cudaStreamEndCapture(stream, &graph));
    MUST(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    for (int i = 0; i < 3; ++i) MUST(cudaGraphLaunch(executable, stream));
    STATUS(cudaStreamSynchronize(stream));
    VALUE(*host);
}

// Makes a call in the middle of a capture, and shows what is left of the capture.
#define CAPTURED(...)                                                        \
    do {                                                                     \
        cudaStreamCaptureStatus state{};                                     \
        cudaGraph_t graph = nullptr;                                         \
        MUST(cudaStreamBeginCapture(stream, kGlobal));                       \
        STATUS(__VA_ARGS__);                                                 \
        MUST(cudaStreamIsCapturing(stream, &state));                         \
        std::printf("  state %d, then %s\n", state,                          \
                    cudaGetErrorName(cudaStreamEndCapture(stream, &graph))); \
    } while (false)

cudaError_t fork_to(cudaStream_t side, cudaStream_t stream, cudaEvent_t event) {
    MUST(cudaEventRecord(event, stream));
    MUST(cudaStreamWaitEvent(side, event));
    nothing<<<1, 1, 0, side>>>();
    return cudaSuccess;
}

CASE(capture_rules) {
    cudaStream_t stream = new_stream();
    cudaStream_t side = new_stream(cudaStreamNonBlocking);
    cudaEvent_t outside = new_event();
    cudaEvent_t inside = new_event();
    int* values = device_array(1);
    int* more = nullptr;
    int host = 0;
    cudaGraph_t none = nullptr;
    nothing<<<1, 1, 0, side>>>();
    MUST(cudaEventRecord(outside, side));
    STATUS(cudaStreamBeginCapture(nullptr, kGlobal));
    STATUS(cudaStreamEndCapture(stream, &none));
    CAPTURED(cudaStreamBeginCapture(stream, kGlobal));
    CAPTURED(cudaStreamSynchronize(stream));
    CAPTURED(cudaStreamQuery(stream));
    CAPTURED(cudaStreamSynchronize(side));
    CAPTURED(cudaDeviceSynchronize());
    CAPTURED(cudaMalloc(&more, 4));
    CAPTURED(cudaFree(values));
    CAPTURED(cudaMemcpy(&host, values, 4, cudaMemcpyDeviceToHost));
    CAPTURED(cudaMemsetAsync(values, 0, 4));
    CAPTURED(cudaMemcpyAsync(&host, values, 4, cudaMemcpyDeviceToHost, stream));
    CAPTURED(cudaStreamWaitEvent(stream, outside));
    CAPTURED(cudaEventSynchronize(outside));
    CAPTURED((cudaEventRecord(inside, stream), cudaEventSynchronize(inside)));
    CAPTURED((cudaStreamQuery(stream), cudaMemsetAsync(values, 0, 4, stream)));
    CAPTURED(fork_to(side, stream, inside));
    STATUS(cudaEventSynchronize(inside));
    STATUS(cudaStreamWaitEvent(stream, inside));
    cudaGetLastError();
}

// Each uses what those before it define.
// clang-format off
#include "graph_nodes.cuh"
#include "graph_memory.cuh"
#include "graph_conditions.cuh"
// clang-format on
