#include "course/handout.hpp"

#include <fmt/core.h>

#include "cli/console.hpp"
#include "cli/handout_view.hpp"
#include "cli/shared.hpp"
#include "support/local_runner.hpp"
#include "support/text.hpp"
#include "toolchain/sources.hpp"

namespace warpschool::cli {
namespace {

/// Gives a folder a history of one commit, so that nothing of ours can be dug out of it.
void commit_everything(const std::filesystem::path& folder) {
    support::LocalRunner runner;
    const auto git = [&](std::vector<std::string> words) {
        words.insert(words.begin(), "git");
        support::Command command{.arguments = words, .directory = folder, .merge_output = true};
        // Set when we are run by a hook, and they would lead to the instructor's repository.
        for (const char* variable : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                                     "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"}) {
            command.environment[variable] = std::nullopt;
        }
        return runner.run(command);
    };
    const auto require = [](const support::Outcome& outcome) {
        if (outcome.succeeded()) return;
        throw support::Fault("git " + outcome.describe() + ":\n" + outcome.out);
    };
    require(git({"init", "--quiet", "--initial-branch=main"}));
    require(git({"add", "--all", "--force"}));
    std::vector<std::string> commit{"commit", "--quiet", "--message=Hand out the assignment"};
    if (!git({"var", "GIT_COMMITTER_IDENT"}).succeeded() ||
        !git({"var", "GIT_AUTHOR_IDENT"}).succeeded()) {
        commit.insert(commit.begin(), {"-c", "user.name=Warp School", "-c", "user.email="});
    }
    require(git(commit));
}

course::Settings settings_to_hand_out(const course::Course& course, const Arguments& arguments) {
    if (!arguments.own.empty()) return chosen_settings(course, arguments);
    course::Settings all;
    for (const course::Exercise* exercise : every_exercise(course)) {
        all.exercises.push_back({*exercise});
    }
    return all;
}

support::ExitStatus hand_out(const Arguments& arguments) {
    const course::Course course = open_course(arguments);
    const course::Settings settings = settings_to_hand_out(course, arguments);
    const course::Handout handout = course::make_handout(
        course, settings, toolchain::source_folder(toolchain::Installation::locate()));
    const bool has_git = support::find_program("git").has_value();
    const std::string& folder = arguments.operands.at(0);
    handout.files.create(folder, [&](const std::filesystem::path& draft) {
        if (has_git) commit_everything(draft);
    });
    if (!has_git) remark("There is no git here, so the handout is a plain folder.");
    print(render_handout(handout, course.exercises().size() - settings.exercises.size(),
                         output_style()));
    print(report::harmless(fmt::format("{} holds {}, for {}, with hints {}.\n", folder,
                                       support::count_of(settings.exercises.size(), "exercise"),
                                       support::count_of(settings.max_score(), "point"),
                                       settings.hints ? "on" : "off")));
    return support::ExitStatus::Passed;
}

}  // namespace

Subcommand handout_command() {
    return {.name = "handout",
            .summary = "Make a students' repository, without solutions",
            .operands = {.name = "DIR", .help = "A new or empty folder", .required = true},
            .own_options = {kExercisesOption, kSettingsOption},
            .examples = {"handout ../week-1 --exercises vector-add,grid-stride",
                         "handout ../week-2 --settings week-2.toml",
                         "handout ../everything      (every exercise)"},
            .run = hand_out,
            .needs_toolkit = false};
}

}  // namespace warpschool::cli
