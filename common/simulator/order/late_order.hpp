/// @file
/// Order between streams that is known only once an operation has run.
#pragma once

#include <algorithm>
#include <deque>
#include <map>

#include "simulator/order/schedule.hpp"

namespace warpschool::order {

/// A collective comes after work of other ranks' streams, which may be enqueued later than it is,
/// and later than what follows it. So their clocks cannot hold that.
class LateOrder {
public:
    /// Notes that an operation, which has just finished, came after all of `earlier`.
    void add(Point point, Clock earlier) {
        earlier.add(point);
        earlier = complete(std::move(earlier));
        streams_[point.stream].push_back({point, std::move(earlier)});
    }

    /// The clock, and all that its operations have turned out to come after.
    Clock complete(Clock clock) const {
        for (const auto& [stream, links] : streams_) {
            const auto later = std::ranges::partition_point(
                links, [&](const Link& link) { return clock.covers(link.point); });
            if (later != links.begin()) clock.join(std::prev(later)->earlier);
        }
        return clock;
    }

    /// Forgets the operations that the host has waited for.
    void retire(const Schedule& schedule) {
        for (auto& [stream, links] : streams_) {
            while (!links.empty() && schedule.is_finished(links.front().point)) links.pop_front();
        }
        std::erase_if(streams_, [](const auto& stream) { return stream.second.empty(); });
    }

private:
    struct Link {
        Point point;
        Clock earlier;  ///< It includes those of the stream's links before it.
    };

    std::map<std::uint32_t, std::deque<Link>> streams_;
};

}  // namespace warpschool::order
