/// @file
/// Pictures of findings: the two sides of a race, or the streams that lack an order.
#pragma once

#include "report/pictures/figure.hpp"

namespace warpschool::report {

/// std::nullopt for a warning, and for a kind of finding that has no picture.
std::optional<Picture> picture_of(const trace::Finding& finding, const trace::Trace& trace);

/// Those of the first few findings that have one.
std::vector<Picture> pictures_of_findings(const trace::Trace& trace);

/// Whether it was made from a finding.
bool is_of_finding(const Picture& picture);

/// Whether it was made from this finding.
bool explains(const Picture& picture, const trace::Finding& finding);

/// The conflict must have two parties.
RaceFigure figure_of_race(const trace::Conflict& race);

}  // namespace warpschool::report
