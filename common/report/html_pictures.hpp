/// @file
/// Lays the pictures out for a page. Each differs by shape or by words wherever it differs by
/// colour.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/pictures/picture.hpp"

namespace warpschool::report {

/// The CSS that they need, beyond that of html_page().
std::string_view picture_style_sheet();

/// A picture, as a `figure`.
/// @param lines Those of the same run, for the average of a line that has no timeline.
std::string html_picture(const Picture& picture, const std::vector<trace::LineCounters>& lines);

/// Every picture of one line: each kind of access that it makes, and its lanes.
std::string html_pictures_of(const trace::LineCounters& line,
                             const std::vector<trace::WarpTimeline>& timelines);

}  // namespace warpschool::report
