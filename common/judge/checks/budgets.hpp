/// @file
/// Holds a measure of the counters against a target, and words a miss in the same way for every
/// matcher: what was measured, its value, the target, and the line that is most to blame.
#pragma once

#include <optional>

#include "judge/checks/blame.hpp"
#include "judge/checks/lessons.hpp"
#include "report/pictures/picture.hpp"

namespace warpschool::checks::detail {

using Counter = std::uint64_t Counters::*;

/// The picture that explains a missed target, if one does.
struct Illustration {
    std::optional<report::PictureKind> kind{};
    Accesses accesses = kLoadsAndStores;
};

/// The value of one counter.
Measure value_of(Counter counter);

/// What a counter counts, in a learner's words, such as "Bytes loaded from global memory".
std::string phrase_for(Counter counter);

/// Rounded down, and with commas.
std::string whole(double number);

/// A new line, "The worst line is a.cu:7, with ...", or nothing if no line has any cost.
std::string blame_line(const Outcome& run, const Measure& cost,
                       const std::function<std::string(const Counters&)>& describe,
                       const Illustration& drawn = {});

/// @name Targets. `what` starts the message.
/// @{
OutcomeMatcher total_at_most(const std::string& what, const Measure& measure, double limit,
                             const Illustration& drawn = {});
OutcomeMatcher total_at_least(const std::string& what, const Measure& measure, double limit);

/// Sums line by line, as `base` need not be additive.
OutcomeMatcher ratio_at_most(const std::string& what, const Measure& cost, const Measure& base,
                             double limit, const Illustration& drawn = {});
/// @}

}  // namespace warpschool::checks::detail
