/// @file
/// Tells when a stored verdict no longer holds.
#pragma once

#include <string>

#include "judge/judge.hpp"

namespace warpschool::classroom {

/// A hash of all that decides a verdict besides the answer: the checks, the options, the sandbox,
/// the toolkit's version and the tool. Points are not in it. Machines that share those agree on it.
std::string judging_identity(const toolchain::Toolchain& tools, const course::Exercise& exercise,
                             const judge::Options& options);

/// The options that make `check` judge as grading does.
std::string check_options(const judge::Options& options);

}  // namespace warpschool::classroom
