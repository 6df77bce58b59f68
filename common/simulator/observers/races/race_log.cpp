#include "simulator/observers/races/race_log.hpp"

namespace warpschool::observers {

void RaceLog::report(const Race& race, std::uint64_t count, const BlockOrder& order) {
    // No barrier cures a stale read, so that is told before even the widest race.
    const unsigned rank = race.hazard == Hazard::StaleRead
                              ? static_cast<unsigned>(Width::Blocks) + 1
                              : static_cast<unsigned>(race.width());
    FindingKey key{trace::FindingKind::Race, race.second.operation->instruction,
                   race.first.operation->instruction,
                   is_mild(race.hazard) ? trace::Severity::Warning : trace::Severity::Error, rank};
    if (race.hazard == Hazard::Unordered && race.width() == Width::Lanes)
        key = first_among_lanes(race, key, order.last_barrier());
    has_error_ |= !is_mild(race.hazard);
    findings_.report(key, count,
                     [&](trace::Finding& finding) { describe_race(findings_, race, finding); });
}

FindingKey RaceLog::first_among_lanes(const Race& race, const FindingKey& own, Clock barrier) {
    const Place here{race.region->index, code_.details[own.instruction].site};
    const Place there{race.region->index, code_.details[own.other_instruction].site};
    auto known = by_site_.find(here);
    if (known == by_site_.end()) known = by_site_.find(there);
    const FindingKey first =
        known != by_site_.end()
            ? known->second
            : by_barrier_.try_emplace({race.region->index, barrier}, own).first->second;
    by_site_.try_emplace(here, first);
    by_site_.try_emplace(there, first);
    return first;
}

}  // namespace warpschool::observers
