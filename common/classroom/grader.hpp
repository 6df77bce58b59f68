/// @file
/// Grades hand-ins. Verdicts are kept between runs, named by everything that decides them. So
/// resuming, regrading and merging shards are one and the same: run it again.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "classroom/handins/archive.hpp"
#include "classroom/results/grade.hpp"
#include "course/settings.hpp"
#include "judge/judge.hpp"

namespace warpschool::classroom {

/// What to grade with, and where.
struct Grading {
    /// Its runner starts every compile and run of students' code, and the unpacker.
    const toolchain::Toolchain& tools;
    /// Starts our own helpers, such as git, and tells of an interrupt.
    support::Runner& runner;
    course::Settings settings;
    judge::Options options;     ///< The seed and the device.
    std::filesystem::path out;  ///< Holds the stored verdicts, the mended copies and the reports.
    unsigned jobs = 1;          ///< How many answers are judged at once.
    std::string encoding{};     ///< Of files that are not Unicode; empty to detect it.
    /// Told what is going on, from any thread.
    std::function<void(const std::string& step)> on_progress{};

    Opening opening() const {
        return {runner, tools.runner(), tools.installation().libraries() / "warpschool-unpack",
                encoding};
    }

    std::filesystem::path course_root() const {
        return settings.exercises.at(0).exercise.answer.parent_path().parent_path();
    }
};

/// A class's hand-ins.
struct ClassRequest {
    std::filesystem::path handins;
    std::optional<std::filesystem::path> gradebook{};
    std::string column{};  ///< The gradebook's column to fill; empty to find it.
    /// "STUDENT=PATH": an instructor's choices among differing candidates.
    std::vector<std::string> choices{};
    std::vector<std::string> only{};       ///< The students whose hand-ins are read; empty for all.
    std::vector<std::string> overwrite{};  ///< Those whose marks in the sheet may go, or "all".
    std::vector<std::string> forget{};     ///< Those to take out of the results.
    /// If set, it is called instead of judging, and has the shards judged on other machines.
    std::function<void()> judge_elsewhere{};
};

/// How a run went.
struct ClassSummary {
    std::string text;  ///< For the terminal.
    support::ExitStatus exit_status = support::ExitStatus::Passed;
};

/// One of `count` parts of a class, from 0.
struct Shard {
    unsigned index = 0;
    unsigned count = 1;
};

/// Makes a folder ready for this assignment's results.
/// @return The seed: the one asked for, or else the one that it was last graded with, or a new one.
/// @throws support::UsageError if it holds another assignment's, or its state is damaged.
std::uint64_t open_results(const std::filesystem::path& out, const course::Settings& settings,
                           std::optional<std::uint64_t> seed);

/// Judges one shard's share of the distinct answers, and writes no report. Shards may run at once
/// on machines that share `out`; grade_class() then merges them.
/// @return How many answers ended in an error.
std::size_t grade_shard(const Grading& grading, const ClassRequest& request, Shard shard);

/// Judges whatever has no stored verdict, and writes every report. Students of earlier runs who are
/// not in this download keep their verdicts.
/// @throws support::UsageError before anything is judged, if the request cannot be met.
ClassSummary grade_class(const Grading& grading, const ClassRequest& request);

}  // namespace warpschool::classroom
