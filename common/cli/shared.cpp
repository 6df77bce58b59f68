#include "cli/shared.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "cli/console.hpp"
#include "course/answers.hpp"
#include "course/compile_commands.hpp"
#include "support/files.hpp"
#include "support/local_runner.hpp"
#include "support/seed.hpp"
#include "support/text.hpp"
#include "toolchain/clangd.hpp"
#include "toolchain/parts.hpp"

namespace warpschool::cli {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> course_folder(const Arguments& arguments) {
    if (!arguments.course.empty()) return arguments.course;
    if (auto root = course::Course::root_above(fs::current_path())) return root;
    const fs::path checkout = support::environment_variable(toolchain::kCheckoutVariable);
    if (!checkout.empty() && fs::exists(checkout / "course.toml")) return checkout;
    return std::nullopt;
}

}  // namespace

course::Course open_course(const Arguments& arguments) {
    const std::optional<fs::path> folder = course_folder(arguments);
    return folder ? course::Course::load(*folder) : course::Course::find(fs::current_path());
}

bool has_course(const Arguments& arguments) { return course_folder(arguments).has_value(); }

void refresh_compile_commands(const course::Course& course) {
    try {
        support::LocalRunner runner;
        course::write_compile_commands(course,
                                       toolchain::clangd_command(toolchain::Toolchain(runner)));
    } catch (const std::exception&) {
        return;  // What needs the toolkit or the disk will say what is wrong with it.
    }
}

Selection every_exercise(const course::Course& course) {
    if (course.exercises().empty())
        throw support::UsageError(course.root().string() + " has no exercises.");
    Selection all;
    for (const course::Exercise& exercise : course.exercises()) all.push_back(&exercise);
    return all;
}

Selection named_exercises(const course::Course& course, const Arguments& arguments) {
    return arguments.operands.empty() ? every_exercise(course) : course.select(arguments.operands);
}

const course::Exercise& chosen_exercise(const course::Course& course, const Arguments& arguments) {
    const Selection named = named_exercises(course, arguments);
    if (named.size() == 1) return *named.front();
    const course::Progress progress = course::read_progress(course);
    if (arguments.operands.empty()) {
        for (const course::Exercise* exercise : named) {
            if (exercise->id == progress.current) return *exercise;
        }
    }
    const auto unsolved =
        std::find_if(named.begin(), named.end(),
                     [&](const course::Exercise* each) { return !progress.of(*each).solved; });
    return unsolved == named.end() ? *named.front() : **unsolved;
}

const fs::path& ready_answer(const course::Course& course, const course::Exercise& exercise,
                             course::ProgressKeeper& keeper, support::Runner& runner) {
    static std::once_flag refreshed;
    std::call_once(refreshed, refresh_compile_commands, course);
    try {
        if (course::ensure_answer(exercise, keeper)) {
            remark(fmt::format("Copied the starter to {}. Edit that file.",
                               support::display_path(exercise.answer)));
        }
    } catch (const support::Fault& fault) {
        remark(fmt::format("There is no answer to {}, so its starter is used: {}.", exercise.id,
                           fault.what()));
        return exercise.starter;
    }
    remark(course::edited_starter_notice(course, exercise, runner));
    return exercise.answer;
}

const fs::path& solution_of(const course::Exercise& exercise) {
    if (fs::is_regular_file(exercise.solution)) return exercise.solution;
    throw support::UsageError("this course comes without a solution to " + exercise.id + ".");
}

void record_verdict(course::ProgressKeeper& keeper, const report::ExerciseResult& result) {
    if (result.status != report::Status::Passed && result.status != report::Status::Failed) return;
    keeper.update([&](course::Progress& progress) {
        progress.records[result.id].solved = result.status == report::Status::Passed;
    });
}

judge::Options judging_options(const Arguments& arguments) {
    return {.device = arguments.device,
            .seed = arguments.seed.value_or(support::draw_seed()),
            .profile = arguments.profile,
            .memory_bytes = arguments.memory_bytes,
            .devices = arguments.devices};
}

std::vector<std::string> listed_for(const Arguments& arguments, const std::string& option) {
    std::vector<std::string> names;
    const auto lists = arguments.own.find(option);
    if (lists == arguments.own.end()) return names;
    for (const std::string& name : support::split(support::join(lists->second, ","), ',')) {
        if (!support::trim(name).empty()) names.emplace_back(support::trim(name));
    }
    return names;
}

course::Settings chosen_settings(const course::Course& course, const Arguments& arguments) {
    const std::vector<std::string> names = listed_for(arguments, kExercisesOption.name);
    if (const auto file = arguments.value_of(kSettingsOption.name))
        return course::read_settings(*file, course, names,
                                     arguments.value_of("--encoding").value_or(""));
    if (names.empty())
        throw support::UsageError(
            "name the exercises, with --exercises ID,... or --settings FILE.");
    return course::default_settings(course, names);
}

void require_place_for(const std::string& option, const fs::path& file) {
    const std::string ending = file.extension().string();
    if (ending == ".cu" || ending == ".cuh" || ending == ".cpp" || ending == ".hpp" ||
        ending == ".h") {
        throw support::UsageError(option + " would write over the source file " + file.string() +
                                  ". Name another.");
    }
    fs::path existing = file.empty() ? file : fs::absolute(file);
    while (!existing.empty() && !fs::exists(existing)) existing = existing.parent_path();
    if (access(existing.c_str(), W_OK) != 0 || fs::is_directory(existing) == fs::exists(file)) {
        throw support::UsageError(option + " cannot write to '" + file.string() + "'.");
    }
}

unsigned reveal_hint(course::ProgressKeeper& keeper, const course::Exercise& exercise) {
    const course::Progress after = keeper.update([&](course::Progress& progress) {
        unsigned& seen = progress.records[exercise.id].hints_seen;
        if (seen < exercise.hints.size()) ++seen;
    });
    return after.of(exercise).hints_seen;
}

}  // namespace warpschool::cli
