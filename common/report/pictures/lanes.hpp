/// @file
/// Pictures of idle lanes: one warp's over time or, failing that, each line's on average.
#pragma once

#include "report/pictures/figure.hpp"

namespace warpschool::report {

/// Adds a launch's timeline to those of a run, which keeps the idlest for each kernel.
void add_timeline(std::vector<trace::WarpTimeline>& kept, const trace::WarpTimeline& timeline);

/// The timeline that idles most on a line. It has no steps if none idles there.
trace::WarpTimeline timeline_for(const trace::Location& line,
                                 const std::vector<trace::WarpTimeline>& timelines);

/// The picture's timeline or, if that has no steps, the averages of `lines`.
Figure figure_of_lanes(const Picture& picture, const std::vector<trace::LineCounters>& lines,
                       const Room& room);

}  // namespace warpschool::report
