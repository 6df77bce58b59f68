/// @file
/// Work that is described once and launched many times.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "simulator/runtime/graph_node.hpp"
#include "simulator/runtime/lent_memory.hpp"
#include "simulator/runtime/user_objects.hpp"

namespace warpschool::runtime {

class GraphExecutable;

/// Nodes and edges, as the program builds them. Bad arguments fail the call in progress.
struct Graph {
    struct Node {
        NodeContent content;
        /// @name Its edges, in the order in which they were added.
        /// @{
        Nodes after{};
        Nodes dependents{};
        /// @}
        std::vector<Graph*> bodies{};  ///< Of a child or a conditional node, which owns them.
        std::map<int, cudaKernelNodeAttrValue> attributes{};
        LentMemory::Loan loan{};
    };

    /// A node of this graph.
    Node& operator[](cudaGraphNode_t node);

    /// Fails unless these are nodes of this graph, and all differ.
    void require_dependencies(const Nodes& after);

    /// @name Each changes all of the edges, or none.
    /// @{
    void connect(const Nodes& from, const Nodes& to);
    void disconnect(const Nodes& from, const Nodes& to);
    /// @}

    /// Fails if nodes and edges may not be deleted.
    void require_deletable() const;

    /// Whether it, or a graph inside it, has memory nodes or conditional handles. Such a graph
    /// cannot be copied.
    bool is_unique() const;

    cudaGraph_t handle = nullptr;
    std::uint32_t device = 0;  ///< A reset of that device destroys it.
    Graph* parent = nullptr;
    std::map<cudaGraphNode_t, Node> nodes{};              ///< Later nodes have greater handles.
    std::map<cudaGraphNode_t, cudaGraphNode_t> clones{};  ///< In a clone: by the original's node.
    std::map<std::uint64_t, std::shared_ptr<Condition>> conditions{};  ///< By handle.
    UserReferences user_objects{};
    bool has_memory_nodes = false;
    std::weak_ptr<GraphExecutable> executable{};  ///< The latest that was made from it.
};

}  // namespace warpschool::runtime
