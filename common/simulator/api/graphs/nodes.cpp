// Adding each type of node, and reading and changing its parameters.
#include "simulator/api/graphs/both_apis.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

/// The three functions that take the parameters of one type of node: to add it, to change it, and
/// to change it in an executable graph.
#define WARPSCHOOL_NODE_FUNCTIONS(define, adder, setter, described, ...)                           \
    define(GraphAdd##adder,                                                                        \
           (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count, \
            __VA_ARGS__),                                                                          \
           NewNode(runtime, node, graph, after, count).add(described))                             \
        define(Graph##setter, (cudaGraphNode_t node, __VA_ARGS__),                                 \
               replace_parameters(runtime.graphs[node].content, described))                        \
            define(GraphExec##setter,                                                              \
                   (cudaGraphExec_t executable, cudaGraphNode_t node, __VA_ARGS__),                \
                   runtime.graphs.executables[executable].set_parameters(node, described))

WARPSCHOOL_NODE_FUNCTIONS(WARPSCHOOL_IN_BOTH_APIS, KernelNode, KernelNodeSetParams,
                          node_from(runtime, take(launch)), const KernelParameters* launch)

WARPSCHOOL_NODE_FUNCTIONS(WARPSCHOOL_IN_BOTH_APIS, HostNode, HostNodeSetParams,
                          node_from(runtime, take_as<cudaHostNodeParams>(call)),
                          const HostParameters* call)

WARPSCHOOL_NODE_FUNCTIONS(WARPSCHOOL_IN_BOTH_APIS, EventRecordNode, EventRecordNodeSetEvent,
                          event_node(runtime, NodeType::Record, event), cudaEvent_t event)

WARPSCHOOL_NODE_FUNCTIONS(WARPSCHOOL_IN_BOTH_APIS, EventWaitNode, EventWaitNodeSetEvent,
                          event_node(runtime, NodeType::Wait, event), cudaEvent_t event)

WARPSCHOOL_NODE_FUNCTIONS(WARPSCHOOL_IN_RUNTIME_API, MemsetNode, MemsetNodeSetParams,
                          node_from(runtime, take(fill)), const FillParameters* fill)

WARPSCHOOL_NODE_FUNCTIONS(WARPSCHOOL_IN_RUNTIME_API, MemcpyNode, MemcpyNodeSetParams,
                          node_from(runtime, take(copy)), const CopyParameters* copy)

WARPSCHOOL_NODE_FUNCTIONS(WARPSCHOOL_IN_RUNTIME_API, MemcpyNode1D, MemcpyNodeSetParams1D,
                          copy_node(runtime, to, from, bytes, direction), void* to,
                          const void* from, size_t bytes, cudaMemcpyKind direction)

WARPSCHOOL_NODE_FUNCTIONS(
    WARPSCHOOL_IN_RUNTIME_API, MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol,
    copy_node(runtime,
              symbol_address(runtime, symbol, offset, bytes, direction, cudaMemcpyHostToDevice),
              from, bytes, direction),
    const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind direction)

WARPSCHOOL_NODE_FUNCTIONS(
    WARPSCHOOL_IN_RUNTIME_API, MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol,
    copy_node(runtime, to,
              symbol_address(runtime, symbol, offset, bytes, direction, cudaMemcpyDeviceToHost),
              bytes, direction),
    void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind direction)

/// For transfers, two of the driver's three also take a context, which changes nothing.
#define WARPSCHOOL_DRIVER_TRANSFER_FUNCTIONS(type, described, parameter)                   \
    WARPSCHOOL_IN_DRIVER_API(GraphAdd##type,                                               \
                             (CUgraphNode * node, CUgraph graph, const CUgraphNode* after, \
                              size_t count, parameter, CUcontext),                         \
                             NewNode(runtime, node, graph, after, count).add(described))   \
    WARPSCHOOL_IN_DRIVER_API(Graph##type##SetParams, (CUgraphNode node, parameter),        \
                             replace_parameters(runtime.graphs[node].content, described))  \
    WARPSCHOOL_IN_DRIVER_API(                                                              \
        GraphExec##type##SetParams,                                                        \
        (CUgraphExec executable, CUgraphNode node, parameter, CUcontext),                  \
        runtime.graphs.executables[executable].set_parameters(node, described))

WARPSCHOOL_DRIVER_TRANSFER_FUNCTIONS(MemsetNode,
                                     node_from(runtime, take_as<cudaMemsetParams>(fill)),
                                     const FillParameters* fill)
WARPSCHOOL_DRIVER_TRANSFER_FUNCTIONS(MemcpyNode, node_from(runtime, take(copy)),
                                     const CopyParameters* copy)

WARPSCHOOL_IN_BOTH_APIS(GraphAddEmptyNode,
                        (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t* after,
                         size_t count),
                        NewNode(runtime, node, graph, after, count).add({}))

WARPSCHOOL_IN_BOTH_APIS(GraphAddChildGraphNode,
                        (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t* after,
                         size_t count, cudaGraph_t child),
                        NewNode(runtime, node, graph, after, count).add_child(child, false))

WARPSCHOOL_IN_BOTH_APIS(GraphNodeGetType, (cudaGraphNode_t node, TypeOfNode* type),
                        give(type, static_cast<TypeOfNode>(runtime.graphs[node].content.type)))

WARPSCHOOL_IN_RUNTIME_API(GraphKernelNodeGetParams,
                          (cudaGraphNode_t node, KernelParameters* launch),
                          give(launch, kernel_parameters(runtime, node)))

WARPSCHOOL_IN_DRIVER_API(GraphKernelNodeGetParams, (CUgraphNode node, KernelParameters* launch), {
    const cudaKernelNodeParams own = kernel_parameters(runtime, node);
    give(launch, {static_cast<CUfunction>(own.func), own.gridDim.x, own.gridDim.y, own.gridDim.z,
                  own.blockDim.x, own.blockDim.y, own.blockDim.z, own.sharedMemBytes,
                  own.kernelParams, nullptr, nullptr, nullptr});
})

WARPSCHOOL_IN_RUNTIME_API(GraphMemcpyNodeGetParams, (cudaGraphNode_t node, CopyParameters* copy),
                          give(copy, copy_parameters(runtime, node)))

WARPSCHOOL_IN_DRIVER_API(GraphMemcpyNodeGetParams, (CUgraphNode node, CopyParameters* copy),
                         give(copy, driver_copy_parameters(runtime, node)))

WARPSCHOOL_IN_BOTH_APIS(GraphMemsetNodeGetParams, (cudaGraphNode_t node, FillParameters* fill),
                        give_as(fill, fill_parameters(runtime, node)))

WARPSCHOOL_IN_BOTH_APIS(GraphHostNodeGetParams, (cudaGraphNode_t node, HostParameters* call),
                        give_as(call, host_parameters(runtime, node)))

WARPSCHOOL_IN_BOTH_APIS(GraphEventRecordNodeGetEvent, (cudaGraphNode_t node, cudaEvent_t* event),
                        give(event, content_of(runtime, node, NodeType::Record).event_handle))

WARPSCHOOL_IN_BOTH_APIS(GraphEventWaitNodeGetEvent, (cudaGraphNode_t node, cudaEvent_t* event),
                        give(event, content_of(runtime, node, NodeType::Wait).event_handle))

WARPSCHOOL_IN_BOTH_APIS(GraphChildGraphNodeGetGraph, (cudaGraphNode_t node, cudaGraph_t* child), {
    content_of(runtime, node, NodeType::Child);
    give(child, runtime.graphs[node].bodies.front()->handle);
})

WARPSCHOOL_IN_BOTH_APIS(GraphKernelNodeGetAttribute,
                        (cudaGraphNode_t node, AttributeName name, AttributeValue* value),
                        give_as(value, kernel_attribute(runtime, node, name)))

WARPSCHOOL_IN_BOTH_APIS(GraphKernelNodeSetAttribute,
                        (cudaGraphNode_t node, AttributeName name, const AttributeValue* value),
                        set_kernel_attribute(runtime, node, name,
                                             take_as<cudaKernelNodeAttrValue>(value)))

WARPSCHOOL_IN_BOTH_APIS(GraphKernelNodeCopyAttributes, (cudaGraphNode_t to, cudaGraphNode_t from),
                        copy_kernel_attributes(runtime, to, from))
