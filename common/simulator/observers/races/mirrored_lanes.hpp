/// @file
/// In GCC's code for OpenMP a warp is one thread. Outside `simd` loops, all of its lanes repeat
/// each load and store, and lane 0 alone takes the locks. So the race checker looks only at lane 0
/// there.
#pragma once

#include <algorithm>

#include "simulator/machine/access.hpp"
#include "simulator/machine/code.hpp"
#include "simulator/observers/races/race_report.hpp"

namespace warpschool::observers {

/// Whether a kernel is such code.
inline bool has_mirrored_lanes(const machine::Code& code) {
    return std::ranges::count(code.shared_arrays, "__nvptx_uni", &machine::SharedArray::name) != 0;
}

/// Whether other lanes repeat what lane 0 does.
inline bool is_mirrored(const machine::Access& access) {
    return access.lanes % 2 == 1 && access.lanes != 1 && access.low == access.high;
}

/// Lane 0's part of such an access.
inline machine::Access without_mirrors(machine::Access access) {
    access.lanes = 1;
    access.shape = nullptr;
    access.is_contiguous = true;
    return access;
}

/// Whether a race in such code may be only a result of letting lane 0 stand for its warp, or lies
/// within OpenMP's runtime.
inline bool comes_of_mirroring(const machine::Code& code, const Race& race) {
    const auto is_lane_0 = [](const RaceSide& side) {
        return side.thread.thread % machine::kWarpSize == 0;
    };
    const auto is_runtimes = [&](const RaceSide& side) {
        return code.details[side.operation->instruction].is_library_code &&
               code.details[side.operation->instruction].via == machine::Via::Other;
    };
    return race.hazard == Hazard::UngatheredLanes ||
           (race.width() == Width::Lanes && (is_lane_0(race.first) || is_lane_0(race.second))) ||
           (is_runtimes(race.first) && is_runtimes(race.second));
}

}  // namespace warpschool::observers
