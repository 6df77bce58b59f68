/// @file
/// A graph's nodes in an order in which they can run.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "simulator/order/schedule.hpp"
#include "simulator/runtime/graph.hpp"

namespace warpschool::runtime {

class Streams;

/// Why a graph could not be instantiated.
struct InstantiationFault {
    cudaGraphInstantiateResult result = cudaGraphInstantiateError;
    cudaGraphNode_t node = nullptr;
};

/// Each step comes after those that it depends on. The steps are dealt out to *branches*, which the
/// schedule takes for streams. A path joins any two steps of one branch, so a branch adds no order.
struct GraphPlan {
    struct Step {
        NodeContent content;
        cudaGraphNode_t node = nullptr;
        std::vector<std::size_t> after{};
        std::size_t dependents = 0;
        std::vector<std::shared_ptr<GraphPlan>> bodies{};
        std::size_t branch = 0;  ///< Branch 0 is that of whatever launches the plan.
        bool is_enabled = true;
    };

    /// Fails the call in progress for a graph that cannot run.
    GraphPlan(const Graph& graph, InstantiationFault& culprit, bool is_in_conditional = false);

    std::vector<Step> steps;
    std::vector<std::size_t> exits;  ///< The steps with no dependents, oldest node first.
};

/// The timelines of a plan's branches, made as they are needed.
class Branches {
public:
    /// @param first What branch 0 stands for.
    order::Timeline& timeline(std::size_t branch, order::Timeline& first, Streams& streams);

    /// Those of the bodies of a branch's steps, which never run at the same time.
    Branches& inside(std::size_t branch);

private:
    std::deque<order::Timeline> sides_;
    std::map<std::size_t, std::unique_ptr<Branches>> inside_;
};

/// One pass over a plan, which knows what each step comes after.
class PlanWalk {
public:
    PlanWalk(const GraphPlan& plan, const order::Clock& start);

    bool is_over() const { return next_ == plan_->steps.size(); }
    const GraphPlan::Step& step() const { return plan_->steps[next_]; }

    /// All that step() comes after.
    order::Clock awaited() const;
    /// Moves on. @param clock Covers step(), and all that it comes after.
    void finish_step(order::Clock clock);
    /// Covers every step, once the walk is over.
    order::Clock end() const;

private:
    const GraphPlan* plan_;
    order::Clock start_;
    std::size_t next_ = 0;
    std::vector<order::Clock> clocks_;  ///< Each is dropped after its step's last dependent.
    std::vector<std::size_t> dependents_done_;
};

}  // namespace warpschool::runtime
