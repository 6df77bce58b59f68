/// @file
/// Work that is described once and launched many times.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "simulator/order/schedule.hpp"
#include "simulator/runtime/watched_address.hpp"
#include "simulator/runtime/work.hpp"

namespace warpschool::runtime {

/// Indices into Graph::nodes.
using Dependencies = std::vector<std::size_t>;

/// Each node comes after those that it depends on.
struct Graph {
    struct Node {
        Work work;
        Dependencies after;
        /// @name The ends of a copy that lie in pageable memory.
        /// @{
        std::shared_ptr<const WatchedAddress> host_source{};
        std::shared_ptr<const WatchedAddress> host_target{};
        /// @}
    };

    std::vector<Node> nodes;
    std::uint32_t device = 0;  ///< Of the stream that it was captured from.
};

/// A graph that is ready to launch. Its nodes are dealt out to branches, which the schedule takes
/// for streams.
struct GraphExecutable {
    /// @param last_stream The last number that a stream got. The branches take the next ones.
    GraphExecutable(Graph source, std::uint32_t& last_stream);

    /// Whether another graph differs from this one in its parameters alone.
    bool has_shape_of(const Graph& other) const;

    std::shared_ptr<const Graph> graph;  ///< A launch in progress keeps the one it began with.
    std::vector<std::size_t> branch_of;  ///< For each node. Branch 0 is the launch's own stream.
    std::vector<order::Timeline> side_branches;  ///< Branches 1 and up.
    order::Clock last_launch;                    ///< A launch waits for the one before it.
};

}  // namespace warpschool::runtime
