/// @file
/// A graph that is ready to launch.
#pragma once

#include <unordered_map>

#include "simulator/runtime/graph_plan.hpp"

namespace warpschool::runtime {

/// Its shape is fixed, and its parameters can change. It knows its nodes by their handles in the
/// graph that it was made from. Bad arguments fail the call in progress.
class GraphExecutable {
public:
    /// What the plan holds at any depth, and a launch needs before it starts.
    struct Inventory {
        std::vector<std::shared_ptr<GraphAllocation>> allocated;
        std::vector<std::shared_ptr<GraphAllocation>> freed;
        std::vector<std::shared_ptr<Condition>> conditions;
        std::vector<std::shared_ptr<UserObject>> user_objects;
    };

    GraphExecutable(const Graph& graph, std::uint64_t given_flags, InstantiationFault& culprit);

    /// Takes the parameters of a graph of the same shape, or changes nothing.
    cudaGraphExecUpdateResultInfo update(const Graph& graph);
    /// The same for the graph of one child node.
    void update_child(cudaGraphNode_t node, const Graph& graph);

    void set_parameters(cudaGraphNode_t node, NodeContent wanted);
    /// Of a kernel, copy or fill node.
    bool& is_enabled(cudaGraphNode_t node);

    /// Later changes leave the plan alone for as long as this is kept.
    std::shared_ptr<const GraphPlan> plan() const { return plan_; }
    const Inventory& inventory() const { return inventory_; }

    std::uint64_t flags;
    std::uint32_t device;
    std::shared_ptr<Branches> branches = std::make_shared<Branches>();
    order::Clock last_launch;  ///< A launch waits for the one before it.

private:
    struct Place {
        cudaGraphNode_t parent = nullptr;
        std::size_t body = 0;
        std::size_t step = 0;
    };

    GraphPlan::Step& step_to_change(cudaGraphNode_t node);
    void take_stock();
    void take_stock(const GraphPlan& plan, Place place);

    std::shared_ptr<GraphPlan> plan_;
    Inventory inventory_;
    std::unordered_map<cudaGraphNode_t, Place> places_;
};

}  // namespace warpschool::runtime
