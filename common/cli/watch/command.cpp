#include <unistd.h>

#include "cli/console.hpp"
#include "cli/course_view.hpp"
#include "cli/shared.hpp"
#include "cli/watch/session.hpp"
#include "support/files.hpp"

namespace warpschool::cli {
namespace {

support::ExitStatus check_once(Arguments arguments, const course::Exercise& exercise) {
    remark("The lesson is " + support::display_path(exercise.lesson));
    arguments.operands = {exercise.id};
    return check_command().run(arguments);
}

support::ExitStatus watch_exercises(const Arguments& arguments) {
    const course::Course course = open_course(arguments);
    const course::Exercise* start = &chosen_exercise(course, arguments);
    const bool interactive = isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
    if (arguments.operands.empty()) {
        const course::Progress progress = course::read_progress(course);
        const course::Exercise* unsolved =
            course::next_unsolved(course, progress, progress.current);
        if (unsolved == nullptr && !interactive) {
            print("You have finished the course: " + describe_progress(course, progress) + ".\n");
            return support::ExitStatus::Passed;
        }
        if (unsolved != nullptr) start = unsolved;
    }
    course::ProgressKeeper keeper(course);
    keeper.update([&](course::Progress& progress) { progress.current = start->id; });
    if (!interactive) return check_once(arguments, *start);

    refresh_compile_commands(course);
    watch::run_session(course, keeper, *start, judging_options(arguments));
    print(describe_progress(course, keeper.read()) + ". `warpschool` goes on from here.\n");
    remark(keeper.notice());
    return support::ExitStatus::Passed;
}

}  // namespace

Subcommand watch_command() {
    return {.name = "watch",
            .summary = "Show a lesson, and check on every save (default)",
            .operands = {.name = "ID", .help = "The exercise or chapter to go on from"},
            .options = {Option::Device, Option::Seed},
            .examples = {"watch", "watch grid-stride", "watch 1"},
            .run = watch_exercises};
}

}  // namespace warpschool::cli
