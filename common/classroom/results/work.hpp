/// @file
/// A hand-in once it has been read. It knows nothing of who gets its score, or of what that is.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "classroom/handins/download.hpp"
#include "classroom/results/grade.hpp"

namespace warpschool::classroom {

/// Where the time of a version comes from.
enum class Dating {
    None,
    File,     ///< Its newest answer's date.
    Arrival,  ///< The same, where that is when the file came to this disk.
    Commit,   ///< Its commit's date, or the time of the push.
    Listed,   ///< The assignment's `times`.
};

/// A hand-in as it stood at one time.
struct Version {
    std::vector<AnswerGrade> answers{};
    std::vector<Note> repairs{};
    std::vector<Note> rejections{};
    Dating dating = Dating::None;
    std::int64_t time = 0;
    std::string evidence{};  ///< Of the time, as a sentence.

    /// Whether it has more than starters.
    bool has_work() const {
        return std::any_of(answers.begin(), answers.end(), [](const AnswerGrade& answer) {
            return answer.status == GradeStatus::GraderError ||
                   (!answer.candidates.empty() && !answer.is_untouched);
        });
    }
};

/// What was found in one hand-in.
struct Work {
    Handin handin;                        ///< Without its entries.
    std::vector<Version> versions{};      ///< The oldest first. Only a repository has several.
    std::vector<std::string> flags{};     ///< As in StudentGrade.
    std::string digest{};                 ///< Of all its candidates, as it now stands.
    std::vector<std::string> replaced{};  ///< Those of the student's earlier hand-ins.
    std::string download{};               ///< A hash of the path that it was read from.

    bool has_candidate(const std::string& path) const {
        for (const Version& version : versions) {
            for (const AnswerGrade& answer : version.answers) {
                if (std::ranges::count(answer.candidates, path) > 0) return true;
            }
        }
        return false;
    }
};

}  // namespace warpschool::classroom
