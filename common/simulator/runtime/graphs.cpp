#include "simulator/runtime/graphs.hpp"

#include <algorithm>

#include "simulator/runtime/graph_conditions.hpp"

namespace warpschool::runtime {
namespace {

/// Graphs inside graphs are walked by recursion.
constexpr std::size_t kDeepestNesting = 256;
constexpr unsigned kMostSwitchBodies = 65536;

std::size_t height_of(const Graph& graph) {
    std::size_t below = 0;
    for (const auto& [handle, node] : graph.nodes) {
        for (const Graph* body : node.bodies) below = std::max(below, height_of(*body));
    }
    return below + 1;
}

void require_room_below(const Graph& graph, std::size_t height) {
    for (const Graph* outer = &graph; outer != nullptr; outer = outer->parent) ++height;
    if (height > kDeepestNesting) throw Refusal{phrase("feature.deep-graphs", kDeepestNesting)};
}

void adopt_body(Graph& graph, Graph::Node& node, Graph& body) {
    body.parent = &graph;
    node.bodies.push_back(&body);
}

void require_own(const Graph& graph, cudaError_t code) {
    if (graph.parent == nullptr) return;
    fail_on_graph(code, phrase("graph.owned", this_call().name()), phrase("graph.owned.advice"));
}

[[noreturn]] void fail_on_unique() {
    fail_on_graph(cudaErrorNotSupported, phrase("graph.unique", this_call().name()),
                  phrase("graph.unique.advice"));
}

/// The handle, if it was made for the graph or one around it, and no node has it yet.
std::shared_ptr<Condition> unused_condition(const Graph& graph, std::uint64_t handle) {
    for (const Graph* outer = &graph; outer != nullptr; outer = outer->parent) {
        const auto entry = outer->conditions.find(handle);
        if (entry != outer->conditions.end() && !entry->second->has_node) return entry->second;
    }
    fail_on_graph(cudaErrorInvalidValue, phrase("graph.bad-condition", this_call().name()),
                  phrase("graph.condition.advice"));
}

}  // namespace

Graph& Graphs::graph_of(cudaGraphNode_t node) const {
    const auto entry = owners_.find(node);
    if (entry == owners_.end()) fail_on_handle("node", cudaErrorInvalidValue);
    return *entry->second;
}

Graph& Graphs::create(std::uint32_t device) {
    cudaGraph_t handle = graphs_.add({.device = device});
    graphs_[handle].handle = handle;
    return graphs_[handle];
}

Graph& Graphs::clone(const Graph& original) {
    if (original.is_unique()) fail_on_unique();
    Graph& copy = create(original.device);
    copy.user_objects = original.user_objects;
    for (const auto& [handle, node] : original.nodes)
        copy.clones[handle] = add(copy, {}, node.content);
    for (const auto& [handle, node] : original.nodes) {
        Graph::Node& twin = copy[copy.clones[handle]];
        twin.attributes = node.attributes;
        for (cudaGraphNode_t earlier : node.after) twin.after.push_back(copy.clones[earlier]);
        for (cudaGraphNode_t later : node.dependents) twin.dependents.push_back(copy.clones[later]);
        for (const Graph* body : node.bodies) adopt_body(copy, twin, clone(*body));
    }
    return copy;
}

void Graphs::destroy(Graph& graph) {
    require_own(graph, cudaErrorInvalidValue);
    erase(graph);
}

cudaGraphNode_t Graphs::add(Graph& graph, const Nodes& after, NodeContent content) {
    graph.require_dependencies(after);
    if (content.type == NodeType::Allocate) content.memory->owner = graph.handle;
    if (content.type == NodeType::Free) content.memory->note_free_node(graph.handle);
    graph.has_memory_nodes |= content.memory != nullptr;
    const auto handle = reinterpret_cast<cudaGraphNode_t>(fresh_handle());
    graph.nodes.emplace_hint(graph.nodes.end(), handle, Graph::Node{std::move(content), after});
    for (cudaGraphNode_t earlier : after) graph[earlier].dependents.push_back(handle);
    owners_[handle] = &graph;
    return handle;
}

cudaGraphNode_t Graphs::add_child(Graph& graph, const Nodes& after, Graph& child, bool is_moved) {
    graph.require_dependencies(after);
    require_room_below(graph, height_of(child));
    if (is_moved) require_own(child, cudaErrorInvalidValue);
    for (const Graph* outer = &graph; outer != nullptr; outer = outer->parent)
        require(outer != &child);
    Graph& body = is_moved ? child : clone(child);
    cudaGraphNode_t node = add(graph, after, {NodeType::Child});
    adopt_body(graph, graph[node], body);
    return node;
}

void Graphs::replace_child(cudaGraphNode_t node, const Graph& child) {
    Graph& graph = graph_of(node);
    require_type(graph[node].content, NodeType::Child);
    require_room_below(graph, height_of(child));
    Graph& body = clone(child);
    erase(*std::exchange(graph[node].bodies, {}).front());
    adopt_body(graph, graph[node], body);
}

cudaGraphNode_t Graphs::add_conditional(Graph& graph, const Nodes& after, std::uint64_t condition,
                                        Control control, unsigned bodies) {
    if (bodies == 0 || (control != Control::Switch && bodies > (control == Control::If ? 2 : 1))) {
        fail_on_graph(cudaErrorInvalidValue, phrase("graph.bodies", this_call().name(), bodies),
                      phrase("graph.bodies.advice"));
    }
    require(bodies <= kMostSwitchBodies, cudaErrorMemoryAllocation);
    require_room_below(graph, 1);
    const std::shared_ptr<Condition> own = unused_condition(graph, condition);
    cudaGraphNode_t handle =
        add(graph, after, {.type = NodeType::Conditional, .condition = own, .control = control});
    own->has_node = true;
    Graph::Node& node = graph[handle];
    while (node.bodies.size() < bodies) adopt_body(graph, node, create(graph.device));
    return handle;
}

void Graphs::destroy(cudaGraphNode_t node) {
    Graph& graph = graph_of(node);
    graph.require_deletable();
    const Graph::Node gone = std::move(graph.nodes.extract(node).mapped());
    owners_.erase(node);
    for (cudaGraphNode_t earlier : gone.after) std::erase(graph[earlier].dependents, node);
    for (cudaGraphNode_t later : gone.dependents) std::erase(graph[later].after, node);
    for (Graph* body : gone.bodies) erase(*body);
    if (gone.content.condition) gone.content.condition->has_node = false;
}

std::uint64_t Graphs::create_condition(Graph& graph, std::optional<std::uint32_t> initial) {
    const auto condition = std::make_shared<Condition>(
        Condition{fresh_handle(), initial, &memory.stand_in("cudaGraphConditionalHandle")});
    graph.conditions[condition->handle] = condition;
    return condition->handle;
}

cudaGraphExec_t Graphs::instantiate(Graph& graph, std::uint64_t flags,
                                    InstantiationFault& culprit) {
    require_own(graph, cudaErrorNotSupported);
    if (!graph.executable.expired() && graph.is_unique()) fail_on_unique();
    cudaGraphExec_t handle = executables.add(GraphExecutable(graph, flags, culprit));
    graph.executable = executables.share(handle);
    return handle;
}

void Graphs::clear(std::uint32_t device) {
    std::vector<Graph*> outermost;
    graphs_.for_each([&](Graph& graph) {
        if (graph.device == device && graph.parent == nullptr) outermost.push_back(&graph);
    });
    for (Graph* graph : outermost) erase(*graph);
    executables.remove_if(
        [&](const GraphExecutable& executable) { return executable.device == device; });
    memory.clear(device);
}

void Graphs::erase(Graph& graph) {
    for (const auto& [handle, node] : graph.nodes) {
        owners_.erase(handle);
        for (Graph* body : node.bodies) erase(*body);
    }
    graphs_.remove(graph.handle);
}

}  // namespace warpschool::runtime
