// The functions that take any type of node, and conditional nodes, which only they can add.
#include <array>
#include <cstddef>

#include "simulator/api/graphs/both_apis.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

#if CUDART_VERSION >= 12020
namespace {

/// cudaGraphNodeParams, whose constructors let it be neither made nor copied.
struct AnyNode {
    int type;
    std::array<int, 3> reserved_before;
    std::array<char, sizeof(cudaGraphNodeParams::reserved1)> parameters;
    long long reserved_after;

    /// The newer structure of each type begins with the older one.
    template <class Parameters>
    Parameters as(std::size_t offset = 0) const {
        return from_bytes<Parameters>(parameters.data() + offset);
    }

    bool is(NodeType other) const { return type == static_cast<int>(other); }
};

struct AnyChild {
    cudaGraph_t graph;
    int is_moved;  ///< Since CUDA 12.9. Before, these bytes must be 0.
};

AnyNode take_any_node(const cudaGraphNodeParams* given) {
    const auto node = take_as<AnyNode>(given);
    require(node.reserved_before == std::array<int, 3>{} && node.reserved_after == 0);
    return node;
}

/// For the types whose parameters can be changed, apart from child graphs.
NodeContent changeable_node(Runtime& runtime, const AnyNode& node) {
    switch (node.type) {
        case cudaGraphNodeTypeKernel: return node_from(runtime, node.as<cudaKernelNodeParams>());
        case cudaGraphNodeTypeMemcpy:
            return node_from(
                runtime, node.as<cudaMemcpy3DParms>(offsetof(cudaMemcpyNodeParams, copyParams)));
        case cudaGraphNodeTypeMemset: return node_from(runtime, node.as<cudaMemsetParams>());
        case cudaGraphNodeTypeHost: return node_from(runtime, node.as<cudaHostNodeParams>());
        case cudaGraphNodeTypeEmpty: return {};
        case cudaGraphNodeTypeWaitEvent:
            return event_node(runtime, NodeType::Wait, node.as<cudaEventWaitNodeParams>().event);
        case cudaGraphNodeTypeEventRecord:
            return event_node(runtime, NodeType::Record,
                              node.as<cudaEventRecordNodeParams>().event);
        case cudaGraphNodeTypeExtSemaphoreSignal:
        case cudaGraphNodeTypeExtSemaphoreWait: throw Refusal{phrase("feature.semaphore-nodes")};
        default: break;
    }
    const bool is_fixed =
        node.is(NodeType::Allocate) || node.is(NodeType::Free) || node.is(NodeType::Conditional);
    fail(is_fixed ? cudaErrorNotSupported : cudaErrorInvalidValue);
}

void add_any_node(Runtime& runtime, NewNode place, cudaGraphNodeParams* given) {
    const AnyNode node = take_any_node(given);
    if (node.is(NodeType::Child))
        return place.add_child(node.as<AnyChild>().graph, node.as<AnyChild>().is_moved != 0);
    if (node.is(NodeType::Allocate))
        return place.add_allocation(node.as<cudaMemAllocNodeParams>(), &given->alloc.dptr);
    if (node.is(NodeType::Free))
        return place.add(runtime.graphs.memory.free_node(node.as<void*>()));
#if CUDART_VERSION >= 12030
    if (node.is(NodeType::Conditional)) {
        const auto wanted = node.as<cudaConditionalNodeParams>();
        require(static_cast<unsigned>(wanted.type) <= static_cast<unsigned>(Control::Switch));
        return give(
            &given->conditional.phGraph_out,
            place.add_conditional(wanted.handle, static_cast<Control>(wanted.type), wanted.size));
    }
#endif
    place.add(changeable_node(runtime, node));
}

}  // namespace

#if CUDART_VERSION >= 13000
WARPSCHOOL_IN_RUNTIME_API(GraphAddNode,
                          (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t* after,
                           const EdgeData* edges, size_t count, cudaGraphNodeParams* given),
                          add_any_node(runtime, {runtime, node, graph, after, count, edges}, given))
#else
WARPSCHOOL_IN_RUNTIME_API(GraphAddNode,
                          (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t* after,
                           size_t count, cudaGraphNodeParams* given),
                          add_any_node(runtime, {runtime, node, graph, after, count}, given))
#endif

#if CUDART_VERSION >= 12030 && CUDART_VERSION < 13000
WARPSCHOOL_IN_RUNTIME_API(GraphAddNode_v2,
                          (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t* after,
                           const EdgeData* edges, size_t count, cudaGraphNodeParams* given),
                          add_any_node(runtime, {runtime, node, graph, after, count, edges}, given))
#endif

WARPSCHOOL_IN_RUNTIME_API(GraphNodeSetParams, (cudaGraphNode_t node, cudaGraphNodeParams* given), {
    const AnyNode wanted = take_any_node(given);
    if (!wanted.is(NodeType::Child))
        return replace_parameters(runtime.graphs[node].content, changeable_node(runtime, wanted));
    runtime.graphs.replace_child(node, runtime.graphs[wanted.as<AnyChild>().graph]);
    GraphLaunch::destroy_unowned_objects(runtime);
})

WARPSCHOOL_IN_RUNTIME_API(
    GraphExecNodeSetParams,
    (cudaGraphExec_t handle, cudaGraphNode_t node, cudaGraphNodeParams* given), {
        const AnyNode wanted = take_any_node(given);
        GraphExecutable& executable = runtime.graphs.executables[handle];
        if (!wanted.is(NodeType::Child))
            return executable.set_parameters(node, changeable_node(runtime, wanted));
        executable.update_child(node, runtime.graphs[wanted.as<AnyChild>().graph]);
    })
#endif

#if CUDART_VERSION >= 12030
WARPSCHOOL_IN_RUNTIME_API(
    GraphConditionalHandleCreate,
    (cudaGraphConditionalHandle * handle, cudaGraph_t graph, unsigned value, unsigned flags), {
        require(handle != nullptr && flags <= cudaGraphCondAssignDefault);
        give(handle, runtime.graphs.create_condition(
                         runtime.graphs[graph], flags != 0 ? std::optional(value) : std::nullopt));
    })
#endif
