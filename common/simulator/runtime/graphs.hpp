/// @file
/// The graphs that exist.
#pragma once

#include <unordered_map>

#include "simulator/runtime/devices.hpp"
#include "simulator/runtime/graph.hpp"
#include "simulator/runtime/graph_executable.hpp"
#include "simulator/runtime/graph_memory.hpp"

namespace warpschool::runtime {

/// Owns graphs, and all that belongs to them. Bad arguments fail the call in progress.
class Graphs {
public:
    explicit Graphs(Allocator& allocator) : lent(allocator.pages()), memory(allocator) {}

    Graph& operator[](cudaGraph_t handle) const { return graphs_[handle]; }
    /// The graph that a node is in.
    Graph& graph_of(cudaGraphNode_t node) const;
    Graph::Node& operator[](cudaGraphNode_t node) const { return graph_of(node)[node]; }

    Graph& create(std::uint32_t device = current_device());
    Graph& clone(const Graph& original);
    /// Fails for a graph that a node owns.
    void destroy(Graph& graph);

    /// Adds a node that has no graph inside it.
    cudaGraphNode_t add(Graph& graph, const Nodes& after, NodeContent content);
    /// Adds a child graph node.
    /// @param is_moved The node takes the child itself, and not a clone.
    cudaGraphNode_t add_child(Graph& graph, const Nodes& after, Graph& child, bool is_moved);
    /// Gives a child graph node a clone of another graph.
    void replace_child(cudaGraphNode_t node, const Graph& child);
    /// Adds a conditional node with that many empty bodies.
    cudaGraphNode_t add_conditional(Graph& graph, const Nodes& after, std::uint64_t condition,
                                    Control control, unsigned bodies);
    void destroy(cudaGraphNode_t node);

    /// @param initial What each launch starts with, if anything.
    std::uint64_t create_condition(Graph& graph, std::optional<std::uint32_t> initial);

    /// @param culprit Says why, if the graph cannot be instantiated.
    cudaGraphExec_t instantiate(Graph& graph, std::uint64_t flags, InstantiationFault& culprit);

    /// Destroys all that the program created on a device.
    void clear(std::uint32_t device);

    LentMemory lent;
    UserObjects user_objects;
    GraphMemory memory;
    Handles<cudaGraphExec_t, GraphExecutable> executables{"executable", cudaErrorInvalidValue};

private:
    void erase(Graph& graph);

    Handles<cudaGraph_t, Graph> graphs_{"graph", cudaErrorInvalidValue};
    std::unordered_map<cudaGraphNode_t, Graph*> owners_;
};

}  // namespace warpschool::runtime
