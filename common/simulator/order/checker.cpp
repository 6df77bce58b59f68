#include "simulator/order/checker.hpp"

#include <algorithm>
#include <utility>

#include "simulator/order/messages.hpp"

namespace warpschool::order {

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

    std::vector<const Access*> rivals;
    if (!history.accesses.all_precede(clock))
        rivals = history.accesses.rivals(access.effect, access.bytes.range());
    std::optional<trace::Finding> finding;
    for (const Access* earlier : rivals) {
        if (clock.covers(earlier->point)) continue;
        if (is_announced_by_others(earlier->point, access.actor->thread)) continue;
        if (!hearings_.empty() && with_all_heard(clock).covers(earlier->point)) continue;
        if (const auto offset = earlier->bytes.first_common(access.bytes)) {
            finding = missing_dependency(allocation, *offset, *earlier, access);
            blame_lost_record(*finding, earlier->point);
            if (finding->severity == trace::Severity::Error) break;
        }
    }
    touched_[access.point.stream].insert(allocation.info.id);
    history.accesses.add(std::move(access), clock);
    return finding;
}

const Access* Checker::conflict(const machine::Allocation& allocation,
                                const HostAccess& host) const {
    const auto history = histories_.find(allocation.info.id);
    if (history == histories_.end()) return nullptr;
    const std::vector<const Access*> rivals = history->second.accesses.rivals(
        host.writes ? Effect::Writes : Effect::Reads, {host.offset, host.offset + host.bytes});
    const auto found = std::ranges::find_if(rivals, [&](const Access* access) {
        return !access->talks_to_host &&
               (host.callback == nullptr || !host.callback->covers(access->point)) &&
               !is_announced_by_others(access->point, host.thread) &&
               access->bytes.count(host.offset, host.bytes) != 0;
    });
    return found == rivals.end() ? nullptr : *found;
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
    const Clock& finished = schedule.finished();
    for (auto& [stream, hearing] : hearings_)
        hearing.is_over = schedule.is_finished(hearing.listener);
    std::erase_if(hearings_,
                  [&](const auto& entry) { return finished.covers(entry.second.heard); });
    std::erase_if(announced_, [&](const auto& entry) { return finished.covers(entry.second); });

    std::map<trace::AllocationId, std::vector<std::uint32_t>> moved_on;
    for (const std::uint32_t stream : finished.streams_beyond(std::exchange(retired_, finished))) {
        const auto touched = touched_.extract(stream);
        if (touched.empty()) continue;
        for (const trace::AllocationId id : touched.mapped()) moved_on[id].push_back(stream);
    }
    for (const auto& [id, streams] : moved_on) {
        const auto history = histories_.find(id);
        if (history == histories_.end()) continue;
        const machine::Allocation& allocation = *history->second.allocation;
        PendingAccesses& accesses = history->second.accesses;
        const std::list<Access> taken = accesses.take(streams, finished);
        for (const std::uint32_t stream : streams) {
            if (accesses.has_stream(stream)) touched_[stream].insert(id);
        }
        if (accesses.all().empty()) histories_.erase(history);
        for (const Access& access : taken) visit(allocation, access);
    }
}

const std::list<Access>& Checker::pending(const machine::Allocation& allocation) const {
    static const std::list<Access> none;
    const auto history = histories_.find(allocation.info.id);
    return history == histories_.end() ? none : history->second.accesses.all();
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
