#include "simulator/runtime/graph.hpp"

#include <algorithm>
#include <set>

namespace warpschool::runtime {
namespace {

/// Fails unless each edge is named once, and is in the graph already, or is not, as stated.
void require_edges(Graph& graph, const Nodes& from, const Nodes& to, bool must_exist) {
    std::set<std::pair<cudaGraphNode_t, cudaGraphNode_t>> named;
    for (std::size_t i = 0; i < from.size(); ++i) {
        const Nodes& outgoing = graph[from[i]].dependents;
        const Nodes& incoming = graph[to[i]].after;
        const bool exists = outgoing.size() < incoming.size()
                                ? std::ranges::count(outgoing, to[i]) != 0
                                : std::ranges::count(incoming, from[i]) != 0;
        if (from[i] != to[i] && exists == must_exist && named.emplace(from[i], to[i]).second)
            continue;
        fail_on_graph(cudaErrorInvalidValue, phrase("graph.edge", this_call().name(), must_exist),
                      phrase("graph.edge.advice"));
    }
}

}  // namespace

Graph::Node& Graph::operator[](cudaGraphNode_t node) {
    const auto entry = nodes.find(node);
    if (entry != nodes.end()) return entry->second;
    fail_on_graph(cudaErrorInvalidValue, phrase("graph.foreign-node", this_call().name()),
                  phrase("graph.foreign-node.advice"));
}

void Graph::require_dependencies(const Nodes& after) {
    for (cudaGraphNode_t node : after) (*this)[node];
    if (std::set(after.begin(), after.end()).size() == after.size()) return;
    fail_on_graph(cudaErrorInvalidValue, phrase("graph.edge", this_call().name(), false),
                  phrase("graph.edge.advice"));
}

void Graph::connect(const Nodes& from, const Nodes& to) {
    require_edges(*this, from, to, false);
    for (std::size_t i = 0; i < from.size(); ++i) {
        nodes.at(from[i]).dependents.push_back(to[i]);
        nodes.at(to[i]).after.push_back(from[i]);
    }
}

void Graph::disconnect(const Nodes& from, const Nodes& to) {
    require_deletable();
    require_edges(*this, from, to, true);
    for (std::size_t i = 0; i < from.size(); ++i) {
        std::erase(nodes.at(from[i]).dependents, to[i]);
        std::erase(nodes.at(to[i]).after, from[i]);
    }
}

void Graph::require_deletable() const {
    if (!has_memory_nodes) return;
    fail_on_graph(cudaErrorNotSupported, phrase("graph.no-deleting", this_call().name()),
                  phrase("graph.no-deleting.advice"));
}

bool Graph::is_unique() const {
    return has_memory_nodes || !conditions.empty() ||
           std::ranges::any_of(nodes, [](const auto& entry) {
               return entry.second.content.type == NodeType::Conditional ||
                      std::ranges::any_of(entry.second.bodies, &Graph::is_unique);
           });
}

}  // namespace warpschool::runtime
