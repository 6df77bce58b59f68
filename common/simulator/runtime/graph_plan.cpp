#include "simulator/runtime/graph_plan.hpp"

#include <algorithm>
#include <list>
#include <queue>
#include <unordered_map>

#include "simulator/runtime/graph_conditions.hpp"
#include "simulator/runtime/streams.hpp"

namespace warpschool::runtime {
namespace {

/// CUDA 12.0's headers have no name for it.
constexpr auto kUnusedHandle = static_cast<cudaGraphInstantiateResult>(5);

[[noreturn]] void fail_to_instantiate(trace::Phrase message, trace::Phrase advice,
                                      const trace::Location& cause) {
    throw Failure{cudaErrorInvalidValue,
                  trace::Finding{trace::FindingKind::Api,
                                 trace::Severity::Error,
                                 std::move(message),
                                 {this_call().location(), noted(cause, phrase("graph.cause"))},
                                 std::move(advice)}};
}

void require_fit_for_conditional(const GraphPlan::Step& step, InstantiationFault& culprit) {
    const NodeContent& content = step.content;
    const bool is_pageable = content.host_source || content.host_target;
    if (!is_pageable && content.type != NodeType::Host && !content.event && !content.memory) return;
    culprit = {is_pageable ? cudaGraphInstantiateMultipleDevicesNotSupported
                           : cudaGraphInstantiateNodeOperationNotSupported,
               step.node};
    fail_to_instantiate(phrase("graph.in-body", content.work.call), phrase("graph.in-body.advice"),
                        content.work.location);
}

/// The oldest node that is ready goes first, so a graph runs in the order in which it was built.
Nodes in_running_order(const Graph& graph, InstantiationFault& culprit) {
    std::unordered_map<cudaGraphNode_t, std::size_t> missing;
    std::priority_queue<cudaGraphNode_t, Nodes, std::greater<>> ready;
    for (const auto& [handle, node] : graph.nodes) {
        missing[handle] = node.after.size();
        if (node.after.empty()) ready.push(handle);
    }
    Nodes order;
    while (!ready.empty()) {
        order.push_back(ready.top());
        ready.pop();
        for (cudaGraphNode_t later : graph.nodes.at(order.back()).dependents) {
            if (--missing[later] == 0) ready.push(later);
        }
    }
    for (const auto& [handle, node] : graph.nodes) {
        if (missing[handle] == 0) continue;
        culprit = {cudaGraphInstantiateInvalidStructure};
        fail_to_instantiate(phrase("graph.cycle"), phrase("graph.cycle.advice"),
                            node.content.work.location);
    }
    return order;
}

/// Uses few branches, as the cost of a clock grows with their number. A branch that has ended in a
/// join serves again after that join.
class BranchDealer {
public:
    explicit BranchDealer(std::vector<GraphPlan::Step>& steps)
        : steps_(steps), dependents_dealt_(steps.size()) {}

    void deal(std::size_t index) {
        GraphPlan::Step& step = steps_[index];
        for (const std::size_t earlier : step.after) ++dependents_dealt_[earlier];
        step.branch = choose_branch(step);
        Branch& own = branches_[step.branch];
        own.last = index;
        for (const std::size_t earlier : step.after) {
            if (!ends_its_branch(earlier) || !is_spent(earlier)) continue;
            Branch& joined = branches_[steps_[earlier].branch];
            own.spares.push_back({steps_[earlier].branch, index});
            for (const Spare& spare : joined.spares) own.spares.push_back({spare.branch, index});
            joined.spares.clear();
        }
    }

private:
    /// A branch that is free for whatever comes after the step `since`.
    struct Spare {
        std::size_t branch;
        std::size_t since;
    };

    struct Branch {
        std::size_t last = 0;
        std::list<Spare> spares{};
    };

    bool ends_its_branch(std::size_t index) const {
        return branches_[steps_[index].branch].last == index;
    }

    bool is_spent(std::size_t index) const {
        return dependents_dealt_[index] == steps_[index].dependents;
    }

    std::size_t choose_branch(const GraphPlan::Step& step) {
        for (const bool spent_only : {true, false}) {
            for (const std::size_t earlier : step.after) {
                if (ends_its_branch(earlier) && (!spent_only || is_spent(earlier)))
                    return steps_[earlier].branch;
            }
        }
        for (const std::size_t earlier : step.after) {
            std::list<Spare>& spares = branches_[steps_[earlier].branch].spares;
            if (spares.empty() || spares.front().since > earlier) continue;
            const std::size_t branch = spares.front().branch;
            spares.pop_front();
            return branch;
        }
        branches_.emplace_back();
        return branches_.size() - 1;
    }

    std::vector<GraphPlan::Step>& steps_;
    std::vector<std::size_t> dependents_dealt_;
    std::vector<Branch> branches_;
};

}  // namespace

GraphPlan::GraphPlan(const Graph& graph, InstantiationFault& culprit, bool is_in_conditional) {
    for (const auto& [handle, condition] : graph.conditions) {
        if (condition->has_node) continue;
        culprit = {kUnusedHandle};
        fail_to_instantiate(phrase("graph.unused-condition"), phrase("graph.condition.advice"),
                            condition->stand_in->info.location);
    }
    std::unordered_map<cudaGraphNode_t, std::size_t> index_of;
    steps.reserve(graph.nodes.size());
    for (cudaGraphNode_t handle : in_running_order(graph, culprit)) {
        const Graph::Node& node = graph.nodes.at(handle);
        index_of[handle] = steps.size();
        Step& step = steps.emplace_back(Step{node.content, handle, {}, node.dependents.size()});
        if (is_in_conditional) require_fit_for_conditional(step, culprit);
        for (cudaGraphNode_t earlier : node.after) step.after.push_back(index_of.at(earlier));
        for (const Graph* body : node.bodies) {
            step.bodies.push_back(std::make_shared<GraphPlan>(
                *body, culprit, is_in_conditional || node.content.type == NodeType::Conditional));
        }
    }
    for (const auto& [handle, node] : graph.nodes) {
        if (node.dependents.empty()) exits.push_back(index_of.at(handle));
    }
    BranchDealer dealer(steps);
    for (std::size_t index = 0; index < steps.size(); ++index) dealer.deal(index);
}

order::Timeline& Branches::timeline(std::size_t branch, order::Timeline& first, Streams& streams) {
    if (branch == 0) return first;
    while (sides_.size() < branch) sides_.push_back(streams.hidden_timeline());
    sides_[branch - 1].device = first.device;
    return sides_[branch - 1];
}

Branches& Branches::inside(std::size_t branch) {
    std::unique_ptr<Branches>& branches = inside_[branch];
    if (!branches) branches = std::make_unique<Branches>();
    return *branches;
}

PlanWalk::PlanWalk(const GraphPlan& plan, const order::Clock& start)
    : plan_(&plan), start_(start), clocks_(plan.steps.size()), dependents_done_(clocks_.size()) {}

order::Clock PlanWalk::awaited() const {
    if (step().after.empty()) return start_;
    order::Clock clock;
    for (const std::size_t earlier : step().after) clock.join(clocks_[earlier]);
    return clock;
}

void PlanWalk::finish_step(order::Clock clock) {
    for (const std::size_t earlier : step().after) {
        if (++dependents_done_[earlier] == plan_->steps[earlier].dependents) clocks_[earlier] = {};
    }
    clocks_[next_++] = std::move(clock);
}

order::Clock PlanWalk::end() const {
    order::Clock clock = start_;
    for (const std::size_t exit : plan_->exits) clock.join(clocks_[exit]);
    return clock;
}

}  // namespace warpschool::runtime
