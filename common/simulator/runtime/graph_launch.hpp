/// @file
/// Puts the nodes of a graph into the Queue.
#pragma once

#include "simulator/runtime/graph_conditions.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warpschool::runtime {

/// One call of cudaGraphLaunch.
class GraphLaunch {
public:
    /// @param frame Where the program's own stack ends.
    GraphLaunch(Runtime& runtime, cudaGraphExec_t executable, cudaStream_t stream,
                const void* frame);

    /// Fails the call in progress, with nothing enqueued, if the graph's memory is not as it needs.
    void enqueue();

    /// Enqueues the destructor of each user object that has lost its last reference.
    static void destroy_unowned_objects(Runtime& runtime);

private:
    void prepare_memory();
    order::Clock enqueue(const GraphPlan& plan, Branches& branches, order::Timeline& first,
                         const order::Clock& start);
    void enqueue_event(const NodeContent& content, order::Timeline& timeline,
                       const order::Clock& awaited);
    Work work_of(const NodeContent& content);

    Runtime& runtime_;
    // While a host function runs, another thread may destroy or update any of these.
    std::shared_ptr<GraphExecutable> executable_;
    std::shared_ptr<const GraphPlan> plan_;
    std::shared_ptr<Stream> stream_;
    const void* frame_;
    std::shared_ptr<ConditionValues> conditions_;
};

}  // namespace warpschool::runtime
