/// @file
/// Results as one self-contained page. It has no scripts, and fetches nothing.
#pragma once

#include <filesystem>
#include <string>

#include "report/result.hpp"

namespace warpschool::report {

/// One answer's checks, pictures and source, for a page that has verdict_style_sheet().
/// @param anchor Begins the ids of its lines.
/// @param sources As Style::sources.
std::string html_verdict(const ExerciseResult& result, const std::string& anchor,
                         const std::filesystem::path& sources = {});

/// The check whose counters html_verdict() puts beside the source: the first that failed or, if
/// none did, the last. Null if no check counted anything.
const CheckResult* check_with_counters(const std::vector<CheckResult>& checks);

std::string verdict_style_sheet();

/// What `check --html` writes.
std::string to_html(const CheckReport& report);

/// What `run --html` writes.
std::string to_html(const RunReport& report);

}  // namespace warpschool::report
