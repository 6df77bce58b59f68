#include "simulator/order/checker.hpp"

#include <algorithm>

#include "simulator/order/messages.hpp"

namespace warpschool::order {
namespace {

bool need_order(const Access& one, const Access& other) {
    if (one.effect == Effect::Updates && other.effect == Effect::Updates) return false;
    return one.writes() || other.writes();
}

bool are_alike(const Access& one, const Access& other, bool same_lines) {
    return one.point.stream == other.point.stream && one.effect == other.effect &&
           one.talks_to_host == other.talks_to_host && one.may_be_atomic == other.may_be_atomic &&
           (!same_lines ||
            (one.kernel_line == other.kernel_line && one.actor->location == other.actor->location));
}

/// Merges all that it can at once, as to close a gap in the list costs more than a merge.
bool merge_oldest(std::vector<Access>& accesses, std::uint32_t stream, bool same_lines) {
    // The newer half stays exact, as the next operations are likeliest to depend on it.
    std::size_t candidates = Checker::kAccessesPerStream / 2;
    for (auto newer = accesses.begin(); newer != accesses.end() && candidates != 0; ++newer) {
        if (newer->point.stream != stream) continue;
        --candidates;
        const auto older = std::find_if(accesses.begin(), newer, [&](const Access& access) {
            return are_alike(access, *newer, same_lines);
        });
        if (older == newer) continue;
        older->bytes.merge(std::move(newer->bytes));
        older->awaited.merge(std::move(newer->awaited));
        if (!same_lines) break;
    }
    return std::erase_if(accesses, [](const Access& access) { return access.bytes.empty(); }) != 0;
}

void keep_bounded(std::vector<Access>& accesses, std::uint32_t stream) {
    const auto own = static_cast<std::size_t>(
        std::count_if(accesses.begin(), accesses.end(),
                      [&](const Access& access) { return access.point.stream == stream; }));
    if (own > Checker::kAccessesPerStream && !merge_oldest(accesses, stream, true)) {
        merge_oldest(accesses, stream, false);
    }
}

}  // namespace

void Checker::listen(const machine::Allocation& allocation, const Access& access, bool has_paused) {
    if (access.awaited.empty() && !has_paused) return;
    for (const Access& earlier : pending(allocation)) {
        if ((earlier.writes() && earlier.bytes.first_common(access.awaited)) ||
            (has_paused && access.writes() && earlier.awaited.first_common(access.bytes))) {
            Hearing& hearing = hearings_[access.point.stream];
            hearing.listener = access.point;
            hearing.is_over = false;
            hearing.heard.join(with_all_heard(earlier.actor->clock));
        }
    }
}

Clock Checker::with_all_heard(Clock clock) const {
    for (const auto& [stream, hearing] : hearings_) {
        if (hearing.is_over || clock.covers(hearing.listener)) clock.join(hearing.heard);
    }
    return clock;
}

std::optional<trace::Finding> Checker::add(const machine::Allocation& allocation, Access access,
                                           const Clock& clock) {
    if (access.bytes.empty()) return std::nullopt;
    History& history = histories_[allocation.info.id];
    history.allocation = &allocation;

    std::optional<trace::Finding> finding;
    for (auto earlier = history.accesses.rbegin(); earlier != history.accesses.rend(); ++earlier) {
        if (!need_order(*earlier, access) || clock.covers(earlier->point)) continue;
        if (is_announced_by_others(earlier->point, access.actor->thread)) continue;
        if (!hearings_.empty() && with_all_heard(clock).covers(earlier->point)) continue;
        if (const auto offset = earlier->bytes.first_common(access.bytes)) {
            finding = missing_dependency(allocation, *offset, *earlier, access);
            blame_lost_record(*finding, earlier->point);
            if (finding->severity == trace::Severity::Error) break;
        }
    }
    const std::uint32_t stream = access.point.stream;
    history.accesses.push_back(std::move(access));
    keep_bounded(history.accesses, stream);
    return finding;
}

const Access* Checker::conflict(const machine::Allocation& allocation,
                                const HostAccess& host) const {
    const std::span<const Access> accesses = pending(allocation);
    const auto found = std::find_if(accesses.rbegin(), accesses.rend(), [&](const Access& access) {
        return (host.writes || access.writes()) && !access.talks_to_host &&
               (host.callback == nullptr || !host.callback->covers(access.point)) &&
               !is_announced_by_others(access.point, host.thread) &&
               access.bytes.count(host.offset, host.bytes) != 0;
    });
    return found == accesses.rend() ? nullptr : &*found;
}

trace::Finding Checker::describe(const machine::Allocation& allocation, const Access& pending,
                                 const HostAccess& host, trace::Location location) const {
    trace::Finding finding =
        missing_synchronisation(allocation, pending, host, std::move(location));
    blame_lost_record(finding, pending.point);
    const auto own = announced_.find(host.thread);
    if (own != announced_.end() && own->second.covers(pending.point))
        allow_for_host_function(finding);
    return finding;
}

void Checker::note_lost(LostRecord record) {
    if (lost_.size() == kMostLostRecords) lost_.pop_front();
    lost_.push_back(std::move(record));
}

void Checker::retire(const Schedule& schedule, const Visitor& visit) {
    for (auto& [thread, clock] : announced_)
        clock.drop_if([&](Point point) { return schedule.is_finished(point); });
    for (auto& [stream, hearing] : hearings_) {
        hearing.is_over = schedule.is_finished(hearing.listener);
        hearing.heard.drop_if([&](Point point) { return schedule.is_finished(point); });
    }
    std::erase_if(hearings_, [](const auto& entry) { return entry.second.heard.points().empty(); });
    std::erase_if(announced_, [](const auto& entry) { return entry.second.points().empty(); });
    for (auto entry = histories_.begin(); entry != histories_.end();) {
        History& history = entry->second;
        std::erase_if(history.accesses, [&](const Access& access) {
            if (!schedule.is_finished(access.point)) return false;
            visit(*history.allocation, access);
            return true;
        });
        entry = history.accesses.empty() ? histories_.erase(entry) : std::next(entry);
    }
}

std::span<const Access> Checker::pending(const machine::Allocation& allocation) const {
    const auto history = histories_.find(allocation.info.id);
    if (history == histories_.end()) return {};
    return history->second.accesses;
}

bool Checker::is_announced_by_others(Point point, std::uint64_t thread) const {
    return std::any_of(announced_.begin(), announced_.end(), [&](const auto& entry) {
        return entry.first != thread && entry.second.covers(point);
    });
}

void Checker::blame_lost_record(trace::Finding& finding, Point missed) const {
    const auto lost = std::find_if(lost_.begin(), lost_.end(), [&](const LostRecord& record) {
        return record.clock.covers(missed);
    });
    if (lost != lost_.end()) explain_lost_record(finding, *lost);
}

}  // namespace warpschool::order
