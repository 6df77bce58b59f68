/// @file
/// The graph functions of the two APIs differ in little but their names, so most are written once.
#pragma once

#include "simulator/api/entry.hpp"
#include "simulator/runtime/graph_launch.hpp"
#include "simulator/runtime/node_parameters.hpp"

/// @name For each API, the types that have one layout and two names.
/// @{
namespace runtime_api {
using CaptureMode = cudaStreamCaptureMode;
using CaptureStatus = cudaStreamCaptureStatus;
using CaptureNumber = unsigned long long;
using DevicePointer = void*;
using Flags = unsigned long long;
using TypeOfNode = cudaGraphNodeType;
using KernelParameters = cudaKernelNodeParams;
using CopyParameters = cudaMemcpy3DParms;
using FillParameters = cudaMemsetParams;
using HostParameters = cudaHostNodeParams;
using AllocationParameters = cudaMemAllocNodeParams;
using AttributeName = cudaKernelNodeAttrID;
using AttributeValue = cudaKernelNodeAttrValue;
using MemoryFigure = cudaGraphMemAttributeType;
using Instantiation = cudaGraphInstantiateParams;
using UpdateResult = cudaGraphExecUpdateResultInfo;
#if CUDART_VERSION >= 12030
using EdgeData = cudaGraphEdgeData;
#endif
}  // namespace runtime_api

namespace driver_api {
using CaptureMode = CUstreamCaptureMode;
using CaptureStatus = CUstreamCaptureStatus;
using CaptureNumber = cuuint64_t;
using DevicePointer = CUdeviceptr;
using Flags = cuuint64_t;
using TypeOfNode = CUgraphNodeType;
using KernelParameters = CUDA_KERNEL_NODE_PARAMS;
using CopyParameters = CUDA_MEMCPY3D;
using FillParameters = CUDA_MEMSET_NODE_PARAMS;
using HostParameters = CUDA_HOST_NODE_PARAMS;
using AllocationParameters = CUDA_MEM_ALLOC_NODE_PARAMS;
using AttributeName = CUkernelNodeAttrID;
using AttributeValue = CUkernelNodeAttrValue;
using MemoryFigure = CUgraphMem_attribute;
using Instantiation = CUDA_GRAPH_INSTANTIATE_PARAMS;
using UpdateResult = CUgraphExecUpdateResultInfo;
#if CUDART_VERSION >= 12030
using EdgeData = CUgraphEdgeData;
#endif
}  // namespace driver_api
/// @}

/// @name Defines a function by its name without the prefix, its parameters, and the statements that
/// the device runs, which see `runtime`.
/// @{
#define WARPSCHOOL_IN_RUNTIME_API(name, parameters, ...)                       \
    namespace runtime_api {                                                    \
    WARPSCHOOL_EXPORT cudaError_t cuda##name parameters {                      \
        return runtime_call<__func__>([=](Runtime& runtime) { __VA_ARGS__; }); \
    }                                                                          \
    }
#define WARPSCHOOL_IN_DRIVER_API(name, parameters, ...)                       \
    namespace driver_api {                                                    \
    WARPSCHOOL_EXPORT CUresult cu##name parameters {                          \
        return driver_call<__func__>([=](Runtime& runtime) { __VA_ARGS__; }); \
    }                                                                         \
    }
#define WARPSCHOOL_IN_BOTH_APIS(name, parameters, ...)       \
    WARPSCHOOL_IN_RUNTIME_API(name, parameters, __VA_ARGS__) \
    WARPSCHOOL_IN_DRIVER_API(name, parameters, __VA_ARGS__)
/// @}

/// CUDA 12.3 gave some functions a second form, with the data of edges. CUDA 13 has only that form,
/// under the plain name.
#if CUDART_VERSION >= 13000
#define WARPSCHOOL_WITH_EDGE_DATA(name, suffix, ...) WARPSCHOOL_IN_BOTH_APIS(name, __VA_ARGS__)
#define WARPSCHOOL_WITHOUT_EDGE_DATA(...)
#elif CUDART_VERSION >= 12030
#define WARPSCHOOL_WITH_EDGE_DATA(name, suffix, ...) \
    WARPSCHOOL_IN_BOTH_APIS(name##suffix, __VA_ARGS__)
#define WARPSCHOOL_WITHOUT_EDGE_DATA(...) WARPSCHOOL_IN_BOTH_APIS(__VA_ARGS__)
#else
#define WARPSCHOOL_WITH_EDGE_DATA(...)
#define WARPSCHOOL_WITHOUT_EDGE_DATA(...) WARPSCHOOL_IN_BOTH_APIS(__VA_ARGS__)
#endif

namespace warpschool::runtime {

/// The data of an edge. An ordinary edge has 0.
using EdgeWord = std::uint64_t;

/// @name Reads or writes an object of the program as a type with the same layout.
/// @{
template <class Ours, class Theirs>
Ours take_as(const Theirs* from) {
    static_assert(sizeof(Ours) == sizeof(Theirs));
    return take(reinterpret_cast<const Ours*>(from));
}

template <class Theirs, class Ours>
void give_as(Theirs* to, const Ours& value) {
    static_assert(sizeof(Ours) == sizeof(Theirs));
    give(reinterpret_cast<Ours*>(to), value);
}
/// @}

/// Reads an array of the program.
/// @param edges The data of an edge for each node, or null. Any but ordinary edges are refused.
Nodes take_nodes(const cudaGraphNode_t* nodes, std::size_t count, const void* edges = nullptr);

/// Answers a call that lists nodes. With no array it only counts them, and otherwise it fills all
/// of the array.
/// @param edges Gets the data of an edge for each node, unless it is null.
void give_nodes(const Nodes& nodes, cudaGraphNode_t* array, std::size_t* count,
                void* edges = nullptr);

/// Where a call wants a new node. Making one checks all of that.
class NewNode {
public:
    NewNode(Runtime& runtime, cudaGraphNode_t* result, cudaGraph_t graph,
            const cudaGraphNode_t* after, std::size_t count, const void* edges = nullptr);

    void add(NodeContent content);
    /// @param address Gets the address of the memory.
    void add_allocation(const cudaMemAllocNodeParams& memory, void* address);
    void add_child(cudaGraph_t child, bool is_moved);
    /// @return The program's pointer to the handles of its bodies.
    cudaGraph_t* add_conditional(std::uint64_t condition, Control control, unsigned bodies);

private:
    Runtime& runtime_;
    cudaGraphNode_t* result_;
    Graph& graph_;
    Nodes after_;
};

}  // namespace warpschool::runtime
