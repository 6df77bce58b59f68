/// @file
/// What the finding for a race says.
#pragma once

#include "simulator/observers/findings.hpp"
#include "simulator/observers/races/flag_order.hpp"

namespace warpschool::observers {

/// One of the two accesses of a race.
struct RaceSide {
    const machine::MemoryOperation* operation = nullptr;
    ThreadId thread;
};

/// Two conflicting accesses to one byte that are not properly ordered.
struct Race {
    RaceSide first;
    RaceSide second;
    const machine::Region* region = nullptr;
    std::uint64_t offset = 0;
    Hazard hazard = Hazard::Unordered;

    Width width() const { return width_between(first.thread, second.thread); }
};

/// Gives a finding its message, locations, picture and advice.
void describe_race(const Findings& findings, const Race& race, trace::Finding& finding);

}  // namespace warpschool::observers
