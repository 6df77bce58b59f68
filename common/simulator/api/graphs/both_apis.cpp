#include "simulator/api/graphs/both_apis.hpp"

#include <algorithm>

namespace warpschool::runtime {
namespace {

constexpr std::uint64_t kMostListedNodes = std::uint64_t{1} << 32U;
constexpr std::size_t kNodesAtATime = 64;

}  // namespace

Nodes take_nodes(const cudaGraphNode_t* nodes, std::size_t count, const void* edges) {
    // A piece at a time, so that a wrong count ends at the first value that is no node.
    Nodes taken;
    while (taken.size() < count) {
        const std::size_t done = taken.size();
        taken.resize(done + std::min(count - done, kNodesAtATime));
        read_host(nodes + done, &taken[done], (taken.size() - done) * sizeof(std::uintptr_t));
        for (std::size_t i = done; i < taken.size(); ++i)
            this_call().runtime().graphs.graph_of(taken[i]);
    }
    if (edges != nullptr &&
        take_bytes(edges, count * sizeof(EdgeWord)).find_first_not_of('\0') != std::string::npos) {
        throw Refusal{phrase("feature.programmatic-edges")};
    }
    return taken;
}

void give_nodes(const Nodes& nodes, cudaGraphNode_t* array, std::size_t* count, void* edges) {
    require(array != nullptr || edges == nullptr);
    if (array == nullptr) return give(count, nodes.size());
    const std::size_t room = take(count);
    require(room != 0 && room < kMostListedNodes);
    for (std::size_t i = 0; i < room; ++i) {
        give(array + i, i < nodes.size() ? nodes[i] : nullptr);
        if (edges != nullptr) give(static_cast<EdgeWord*>(edges) + i, 0);
    }
    give(count, std::min(room, nodes.size()));
}

NewNode::NewNode(Runtime& runtime, cudaGraphNode_t* result, cudaGraph_t graph,
                 const cudaGraphNode_t* after, std::size_t count, const void* edges)
    : runtime_(runtime),
      result_(result),
      graph_(runtime.graphs[graph]),
      after_(take_nodes(after, count, edges)) {
    require(result != nullptr);
}

void NewNode::add(NodeContent content) {
    give(result_, runtime_.graphs.add(graph_, after_, std::move(content)));
}

void NewNode::add_allocation(const cudaMemAllocNodeParams& memory, void* address) {
    const NodeContent content = node_from(runtime_, memory);
    add(content);
    give(static_cast<std::uint64_t*>(address), content.memory->allocation.info.address);
}

void NewNode::add_child(cudaGraph_t child, bool is_moved) {
    require(!is_moved || !runtime_.captures.is_building(child), cudaErrorIllegalState);
    give(result_, runtime_.graphs.add_child(graph_, after_, runtime_.graphs[child], is_moved));
}

cudaGraph_t* NewNode::add_conditional(std::uint64_t condition, Control control, unsigned bodies) {
    cudaGraphNode_t node =
        runtime_.graphs.add_conditional(graph_, after_, condition, control, bodies);
    give(result_, node);
    std::vector<cudaGraph_t> handles;
    for (const Graph* body : graph_[node].bodies) handles.push_back(body->handle);
    return runtime_.graphs.lent.lend(graph_[node].loan, handles);
}

}  // namespace warpschool::runtime
