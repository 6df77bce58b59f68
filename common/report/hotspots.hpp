/// @file
/// Picks out the source lines of a kernel that waste the most.
#pragma once

#include <string>
#include <vector>

#include "report/pictures/picture.hpp"

namespace warpschool::report {

/// A line that could do better, and how it falls short.
struct Hotspot {
    trace::Location location;
    std::string message;
    std::optional<Picture> picture;
};

/// At most one line for each kind of waste: sectors beyond what the bytes need, bank conflicts, and
/// idle lanes. Slight waste is not mentioned.
std::vector<Hotspot> find_hotspots(const std::vector<trace::LineCounters>& lines);

}  // namespace warpschool::report
