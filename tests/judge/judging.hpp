/// @file
/// What the judge's tests share.
#pragma once

#include <gmock/gmock.h>

#include <cstdlib>

#include "harness/simulated.hpp"
#include "judge/judge.hpp"
#include "report/wording/wording.hpp"

namespace warpschool::judge {

inline constexpr std::uint64_t kTestSeed = 918273645546372819;

inline course::Exercise vector_add_exercise() {
    return course::Course::load(harness::source_path(".")).exercise("vector-add");
}

inline report::ExerciseResult judged(const course::Exercise& exercise,
                                     const std::filesystem::path& answer,
                                     std::uint64_t seed = kTestSeed) {
    return check(harness::tools(), exercise, harness::source_path(answer),
                 {.device = Device::Simulator, .seed = seed});
}

/// Judges one of the many answers in a file. Sharing a file, they share a compile.
inline report::ExerciseResult judged_variant(const std::string& file, const std::string& variant,
                                             std::uint64_t seed = kTestSeed) {
    setenv("VARIANT", variant.c_str(), 1);
    return judged(vector_add_exercise(), "tests/judge/answers/" + file, seed);
}

inline std::string account(const std::vector<report::CheckResult>& checks) {
    std::string text;
    for (const report::CheckResult& one : checks) {
        text += "\n" + one.name + " " + std::string(name_of(one.status)) + ": " + one.message;
        for (const trace::Finding& finding : one.findings) {
            text += "\n" + std::string(name_of(finding.kind)) + ": " +
                    report::in_words(finding.message);
        }
    }
    return text;
}

/// The check of that name has that status, and its message or a finding says `phrase`.
inline testing::AssertionResult has_check(const std::vector<report::CheckResult>& checks,
                                          const std::string& name, report::Status status,
                                          const std::string& phrase = "") {
    for (const report::CheckResult& one : checks) {
        if (one.name == name && one.status == status &&
            account({one}).find(phrase) != std::string::npos) {
            return testing::AssertionSuccess();
        }
    }
    return testing::AssertionFailure() << name << " should be " << name_of(status) << " with \""
                                       << phrase << "\":" << account(checks);
}

inline testing::AssertionResult fails(const report::ExerciseResult& result, const std::string& name,
                                      const std::string& phrase = "") {
    if (result.status != report::Status::Failed || result.score != 0) {
        return testing::AssertionFailure() << "It should fail:" << account(result.checks);
    }
    return has_check(result.checks, name, report::Status::Failed, phrase);
}

inline testing::AssertionResult passes(const report::ExerciseResult& result) {
    for (const report::CheckResult& one : result.checks) {
        if (one.status != report::Status::Passed) {
            return testing::AssertionFailure() << account(result.checks);
        }
    }
    return testing::AssertionResult(result.score == result.max_score);
}

}  // namespace warpschool::judge
