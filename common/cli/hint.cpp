#include "cli/console.hpp"
#include "cli/course_view.hpp"
#include "cli/shared.hpp"

namespace warpschool::cli {
namespace {

support::ExitStatus show_hint(const Arguments& arguments) {
    const course::Course course = open_course(arguments);
    const course::Exercise& exercise = chosen_exercise(course, arguments);
    if (exercise.hints.empty())
        throw support::UsageError("hints are turned off for " + exercise.id + ".");
    course::ProgressKeeper keeper(course);
    const unsigned shown = reveal_hint(keeper, exercise);
    print(render_hints(exercise, shown, output_style()));
    if (shown >= exercise.hints.size()) {
        remark("\nThat is the last hint.");
    } else if (keeper.notice().empty()) {
        remark("\n`warpschool hint " + exercise.id + "` gives the next.");
    } else {
        remark("\n" + keeper.notice() + " For the next hint, press h in `warpschool watch`.");
    }
    return support::ExitStatus::Passed;
}

}  // namespace

Subcommand hint_command() {
    return {.name = "hint",
            .summary = "Show one more hint",
            .operands = {.name = "ID", .help = "An exercise (default: the current one)"},
            .examples = {"hint vector-add"},
            .run = show_hint,
            .needs_toolkit = false};
}

}  // namespace warpschool::cli
