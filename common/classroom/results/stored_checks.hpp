/// @file
/// A verdict's checks as `state/` holds them. Later releases must read this, so each field has a
/// name of its own here, and a finding is kept in the words that the student was told.
#pragma once

#include <vector>

#include "classroom/results/state_file.hpp"
#include "report/result.hpp"

namespace warpschool::classroom {

Json checks_json(const std::vector<report::CheckResult>& checks);

/// A check needs only its name, status, aspect and message.
/// @throws Json::exception or std::out_of_range if the list is damaged.
std::vector<report::CheckResult> checks_from(const Json& list);

}  // namespace warpschool::classroom
