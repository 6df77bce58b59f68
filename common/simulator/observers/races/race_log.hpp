/// @file
/// Decides which races are one finding.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "simulator/observers/races/race_report.hpp"

namespace warpschool::observers {

/// Races at the same two lines are one finding, which tells of the widest. So are all the races
/// among a warp's lanes on one array between two barriers, as in an unrolled reduction.
class RaceLog {
public:
    RaceLog(const machine::Code& code, Findings& findings) : code_(code), findings_(findings) {}

    /// Reports a race that occurred this many times, in the block that `order` is of.
    void report(const Race& race, std::uint64_t count, const BlockOrder& order);

    /// Counts the conflicts that nothing orders, whether they are reported or excused.
    void note_suspicion() { ++suspicions_; }
    std::uint64_t suspicions() const { return suspicions_; }

    /// True once a race that is an error has been reported.
    bool has_error() const { return has_error_; }

private:
    /// A region's index, with a site or with the time of a barrier.
    using Place = std::pair<unsigned, std::uint32_t>;

    FindingKey first_among_lanes(const Race& race, const FindingKey& own, Clock barrier);

    const machine::Code& code_;
    Findings& findings_;
    bool has_error_ = false;
    std::uint64_t suspicions_ = 0;
    std::map<Place, FindingKey> by_site_;
    std::map<Place, FindingKey> by_barrier_;
};

}  // namespace warpschool::observers
