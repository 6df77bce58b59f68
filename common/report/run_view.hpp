/// @file
/// Shows what a program did, in a terminal.
#pragma once

#include <string>

#include "report/result.hpp"
#include "report/style.hpp"
#include "simulator/trace/progress.hpp"

namespace warpschool::report {

/// A short summary of the launches, by kernel and with their worst lines; then the findings, and
/// how the program ended. The compiler's text is not part of it, as that is shown before the run.
std::string render_run(const RunReport& report, const Style& style);

/// Only the part on the launches, and without a picture.
std::string render_kernels(const RunReport& report, const Style& style);

/// Only how it ended.
std::string render_ending(const RunReport& report, const Style& style);

/// One line on a launch that is running: its kernel, its blocks, and the time that it may still
/// take.
std::string render_progress(const trace::Progress& progress, int width);

}  // namespace warpschool::report
