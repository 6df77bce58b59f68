#include "simulator/order/schedule.hpp"

namespace warpschool::order {

Schedule::Edges Schedule::enqueue(Timeline& timeline, std::uint32_t operation,
                                  const Clock& awaited) {
    Clock clock = frontier(timeline);
    clock.join(awaited);
    drop_finished(clock);

    Edges edges = after_host();
    for (const Point point : clock.points()) {
        const bool is_direct = point.stream == timeline.stream || !timeline.clock.covers(point);
        if (is_direct && point.operation != last_wait_) edges.push_back(point.operation);
    }

    const Point own{timeline.stream, operation, timeline.device};
    clock.add(own);
    everything_.add(own);
    first_unfinished_.try_emplace(timeline.stream, operation);
    if (timeline.role == Role::Legacy) legacy_[timeline.device] = clock;
    if (timeline.role == Role::Blocking) blocking_[timeline.device].join(clock);
    timeline.clock = std::move(clock);
    return edges;
}

void Schedule::follow(std::uint32_t device, const Clock& earlier) { legacy_[device].join(earlier); }

Clock Schedule::everything(std::optional<std::uint32_t> device) const {
    Clock clock = everything_;
    if (device) clock.drop_if([&](Point point) { return point.device != *device; });
    return clock;
}

Schedule::Edges Schedule::host_waits(Clock awaited, std::uint32_t operation) {
    drop_finished(awaited);
    Edges edges = after_host();
    for (const Point point : awaited.points()) {
        first_unfinished_[point.stream] = point.operation + 1;
        if (point.operation != operation) edges.push_back(point.operation);
    }
    everything_.drop_if([&](Point last) {
        if (!is_finished(last)) return false;
        first_unfinished_.erase(last.stream);
        return true;
    });
    for (Clock& clock : legacy_) drop_finished(clock);
    for (Clock& clock : blocking_) drop_finished(clock);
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

bool Schedule::is_finished(Point point) const {
    const auto first = first_unfinished_.find(point.stream);
    return first == first_unfinished_.end() || point.operation < first->second;
}

void Schedule::drop_finished(Clock& clock) const {
    clock.drop_if([&](Point point) { return is_finished(point); });
}

}  // namespace warpschool::order
