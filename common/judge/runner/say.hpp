/// @file
/// The mark by which the runner finds the learner's part of a failure's text.
#pragma once

namespace warpschool::checks {

/// Starts the part of a failure's text that is for the learner, in an assertion of any other kind:
/// `EXPECT_TRUE(sorted) << kSay << "The keys are not in order."`.
inline constexpr const char* kSay = "\x1f";

}  // namespace warpschool::checks
