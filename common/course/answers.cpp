#include "course/answers.hpp"

#include <fmt/core.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace warpschool::course {
namespace {

namespace fs = std::filesystem;

std::string read_starter(const Exercise& exercise) {
    if (!fs::is_regular_file(exercise.starter)) {
        throw support::UsageError(fmt::format("the starter of {} is missing: there is no {}.",
                                              exercise.id,
                                              support::display_path(exercise.starter)));
    }
    return support::read_file(exercise.starter);
}

fs::path keep_copy(const Course& course, const Exercise& exercise, const std::string& text) {
    for (int number = 1;; ++number) {
        fs::path copy = state_folder(course) / "backups" /
                        fmt::format("{}.{}.cu", exercise.answer.stem().string(), number);
        if (!fs::exists(copy) && support::write_new_file(copy, text)) return copy;
    }
}

/// Whether git finds the starter changed; std::nullopt if git does not track it. Unlike our own
/// record, git can tell an edit from an update of the course.
std::optional<bool> changed_in_git(const Exercise& exercise, support::Runner& runner) {
    if (!support::find_program("git")) return std::nullopt;
    const support::Outcome status = runner.run(
        {.arguments = {"git", "--no-optional-locks", "status", "--porcelain", "--ignored",
                       "--untracked-files=all", "--", exercise.starter.filename().string()},
         .directory = exercise.starter.parent_path(),
         .timeout = std::chrono::seconds(10)});
    if (!status.succeeded() || status.out.find_first_of("?!A") == 0) return std::nullopt;
    return !status.out.empty();
}

}  // namespace

bool ensure_answer(const Exercise& exercise, ProgressKeeper& keeper) {
    if (fs::exists(fs::symlink_status(exercise.answer))) return false;
    const std::string starter = read_starter(exercise);
    keeper.read();  // A damaged file is refused before anything changes.
    if (!support::write_new_file(exercise.answer, starter)) return false;
    keeper.update([&](Progress& progress) {
        Record& record = progress.records[exercise.id];
        record.starter = support::hash_of(starter);
        record.solved = false;
    });
    return true;
}

std::optional<fs::path> reset_answer(const Course& course, const Exercise& exercise) {
    const std::string starter = read_starter(exercise);
    std::optional<fs::path> kept;
    update_progress(course, [&](Progress& progress) {
        if (fs::exists(exercise.answer)) {
            const std::string answer = support::read_file(exercise.answer);
            if (answer != starter) kept = keep_copy(course, exercise, answer);
        }
        support::write_file_atomically(exercise.answer, starter);
        Record& record = progress.records[exercise.id];
        record.starter = support::hash_of(starter);
        record.solved = false;
    });
    return kept;
}

std::string edited_starter_notice(const Course& course, const Exercise& exercise,
                                  support::Runner& runner) {
    if (!fs::is_regular_file(exercise.starter)) return {};
    const std::optional<bool> git = changed_in_git(exercise, runner);
    const std::string copied_from = read_progress(course).of(exercise).starter;
    const bool differs =
        !copied_from.empty() && copied_from != support::hash_of(read_starter(exercise));
    if (!git.value_or(differs)) return {};
    return fmt::format(
        "The starter {} has been edited, but the file that is checked is {}. Move your changes "
        "there{}.",
        support::display_path(exercise.starter), support::display_path(exercise.answer),
        git ? ", and put the starter back with `git restore`" : "");
}

}  // namespace warpschool::course
