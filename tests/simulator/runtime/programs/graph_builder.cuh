// Builds graphs node by node, in few words.
#pragma once

#include <vector>

#include "cases.cuh"

using Nodes = std::vector<cudaGraphNode_t>;

// CUDA 13 gave these functions one more argument, for the data of edges.
#if CUDART_VERSION >= 13000
#define NO_EDGE_DATA nullptr,
#else
#define NO_EDGE_DATA
#endif

// Appends a decimal digit, so that the result shows what ran, and in which order.
__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }

inline cudaGraph_t new_graph() {
    cudaGraph_t graph = nullptr;
    MUST(cudaGraphCreate(&graph, 0));
    return graph;
}

inline cudaGraphExec_t instantiated(cudaGraph_t graph, unsigned long long flags = 0) {
    cudaGraphExec_t executable = nullptr;
    MUST(cudaGraphInstantiateWithFlags(&executable, graph, flags));
    return executable;
}

inline void run_graph(cudaGraphExec_t executable) {
    MUST(cudaGraphLaunch(executable, nullptr));
    MUST(cudaDeviceSynchronize());
}

template <class... Parameters>
cudaKernelNodeParams one_thread_of(void (*kernel)(Parameters...), void** arguments) {
    return {reinterpret_cast<void*>(kernel), 1, 1, 0, arguments, nullptr};
}

template <class Kernel, class... Arguments>
cudaGraphNode_t kernel_node(cudaGraph_t graph, const Nodes& after, Kernel kernel,
                            Arguments... values) {
    void* arguments[] = {&values...};
    const cudaKernelNodeParams launch = one_thread_of(kernel, arguments);
    cudaGraphNode_t node = nullptr;
    MUST(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &launch));
    return node;
}

inline cudaGraphNode_t empty_node(cudaGraph_t graph, const Nodes& after) {
    cudaGraphNode_t node = nullptr;
    MUST(cudaGraphAddEmptyNode(&node, graph, after.data(), after.size()));
    return node;
}

inline cudaGraphNode_t host_node(cudaGraph_t graph, const Nodes& after, cudaHostFn_t function,
                                 void* data) {
    const cudaHostNodeParams call{function, data};
    cudaGraphNode_t node = nullptr;
    MUST(cudaGraphAddHostNode(&node, graph, after.data(), after.size(), &call));
    return node;
}

inline cudaGraphNode_t child_node(cudaGraph_t graph, const Nodes& after, cudaGraph_t child) {
    cudaGraphNode_t node = nullptr;
    MUST(cudaGraphAddChildGraphNode(&node, graph, after.data(), after.size(), child));
    return node;
}

inline cudaMemAllocNodeParams device_bytes(std::size_t bytes) {
    cudaMemAllocNodeParams wanted{};
    wanted.poolProps.allocType = cudaMemAllocationTypePinned;
    wanted.poolProps.location.type = cudaMemLocationTypeDevice;
    wanted.bytesize = bytes;
    return wanted;
}

// An allocation node, and a node after it that clears its first int.
struct GraphMemory {
    cudaGraphNode_t allocated = nullptr;
    cudaGraphNode_t cleared = nullptr;
    int* pointer = nullptr;

    GraphMemory(cudaGraph_t graph, const Nodes& after, std::size_t bytes = sizeof(int)) {
        cudaMemAllocNodeParams wanted = device_bytes(bytes);
        MUST(cudaGraphAddMemAllocNode(&allocated, graph, after.data(), after.size(), &wanted));
        pointer = static_cast<int*>(wanted.dptr);
        const cudaMemsetParams zero{pointer, 0, 0, 4, 1, 1};
        MUST(cudaGraphAddMemsetNode(&cleared, graph, &allocated, 1, &zero));
    }
};

inline cudaGraphNode_t free_node(cudaGraph_t graph, const Nodes& after, void* pointer) {
    cudaGraphNode_t node = nullptr;
    MUST(cudaGraphAddMemFreeNode(&node, graph, after.data(), after.size(), pointer));
    return node;
}

#if CUDART_VERSION >= 13000
using Condition = cudaGraphConditionalHandle;

__global__ void decide(Condition condition, const int* value) {
    cudaGraphSetConditional(condition, *value);
}

__global__ void count_down(Condition condition, int* left) {
    cudaGraphSetConditional(condition, --*left > 0);
}

inline Condition new_condition(cudaGraph_t graph, unsigned value = 0,
                               unsigned flags = cudaGraphCondAssignDefault) {
    Condition condition = 0;
    MUST(cudaGraphConditionalHandleCreate(&condition, graph, value, flags));
    return condition;
}

struct Conditional {
    cudaGraphNode_t node = nullptr;
    cudaGraph_t* bodies = nullptr;
    cudaError_t status = cudaSuccess;

    Conditional(cudaGraph_t graph, const Nodes& after, Condition condition,
                cudaGraphConditionalNodeType type, unsigned size = 1) {
        cudaGraphNodeParams wanted{cudaGraphNodeTypeConditional};
        wanted.conditional = {condition, type, size};
        status = cudaGraphAddNode(&node, graph, after.data(), nullptr, after.size(), &wanted);
        bodies = wanted.conditional.phGraph_out;
    }
};
#endif
