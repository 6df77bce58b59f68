#include "simulator/order/schedule.hpp"

#include <algorithm>

namespace warpschool::order {

Schedule::Edges Schedule::enqueue(Timeline& timeline, std::uint32_t operation,
                                  const Clock& awaited) {
    Clock clock = frontier(timeline);
    clock.join(awaited);

    Edges edges = after_host();
    for (const Point point : clock.heads()) {
        const bool is_direct = point.stream == timeline.stream || !timeline.clock.covers(point);
        if (is_direct && !is_finished(point) && point.operation != last_wait_)
            edges.push_back(point.operation);
    }

    const Point own{timeline.stream, operation, timeline.device};
    clock.advance(own);
    everything_.add(own);
    by_device_[timeline.device].add(own);
    Clock& blocking = blocking_[timeline.device];
    if (timeline.role == Role::Legacy) {
        legacy_[timeline.device] = clock;
        blocking = {};
    } else if (timeline.role == Role::Blocking) {
        blocking.join(awaited);
        blocking.add(own);
    }
    timeline.clock = std::move(clock);
    return edges;
}

void Schedule::follow(std::uint32_t device, const Clock& earlier) { legacy_[device].join(earlier); }

Clock Schedule::everything(std::optional<std::uint32_t> device) const {
    return device ? by_device_[*device] : everything_;
}

Schedule::Edges Schedule::host_waits(const Clock& awaited, std::uint32_t operation) {
    Edges edges = after_host();
    for (const Point point : awaited.heads()) {
        if (!is_finished(point) && point.operation != operation) edges.push_back(point.operation);
        everything_.drop_head(point);
        for (Clock& clock : by_device_) clock.drop_head(point);
        for (Clock& clock : blocking_) clock.drop_head(point);
    }
    finished_.join(awaited);
    // While this thread waited, another may have waited in a later operation.
    last_wait_ = std::max(operation, last_wait_.value_or(0));
    return edges;
}

Schedule::Edges Schedule::after_host() const { return last_wait_ ? Edges{*last_wait_} : Edges{}; }

Clock Schedule::frontier(const Timeline& timeline) const {
    Clock clock = timeline.clock;
    if (timeline.role != Role::NonBlocking) clock.join(legacy_[timeline.device]);
    if (timeline.role == Role::Legacy) clock.join(blocking_[timeline.device]);
    return clock;
}

// Work that comes after a kernel's fault has a point, but is never enqueued.
bool Schedule::is_finished(Point point) const {
    return finished_.covers(point) || finished_.is_level_with(everything_, point.stream);
}

}  // namespace warpschool::order
