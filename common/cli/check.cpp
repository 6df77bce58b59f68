#include "cli/batch.hpp"
#include "cli/console.hpp"
#include "course/handout.hpp"
#include "judge/credit.hpp"
#include "report/check_view.hpp"
#include "report/html_view.hpp"
#include "report/json_view.hpp"
#include "support/files.hpp"

namespace warpschool::cli {
namespace {

Selection exercises_to_check(const course::Course& course, const Arguments& arguments) {
    if (arguments.file && arguments.solution)
        throw support::UsageError("give --file or --solution, not both.");
    if (arguments.all && !arguments.operands.empty())
        throw support::UsageError("give ids or --all, not both.");
    Selection selection =
        arguments.all ? every_exercise(course) : course.select(arguments.operands);
    if (!arguments.file)
        return selection.empty() ? Selection{&chosen_exercise(course, arguments)} : selection;

    if (selection.size() != 1) {
        throw support::UsageError(
            "--file takes one exercise, as in `warpschool check ID --file FILE`.");
    }
    if (!std::filesystem::is_regular_file(*arguments.file)) {
        throw support::UsageError("there is no file '" + *arguments.file + "'.");
    }
    return selection;
}

std::filesystem::path file_to_check(const course::Course& course, const course::Exercise& exercise,
                                    const Arguments& arguments, course::ProgressKeeper& keeper,
                                    support::Runner& runner) {
    if (arguments.file) return std::filesystem::absolute(*arguments.file);
    if (arguments.solution) return solution_of(exercise);
    return ready_answer(course, exercise, keeper, runner);
}

support::ExitStatus check_answers(const Arguments& arguments) {
    if (arguments.html) require_place_for("--html", *arguments.html);
    const course::Course course = open_course(arguments);
    const Selection exercises = exercises_to_check(course, arguments);
    support::LocalRunner runner;
    course::ProgressKeeper keeper(course);
    std::vector<std::filesystem::path> files;
    for (const course::Exercise* exercise : exercises)
        files.push_back(file_to_check(course, *exercise, arguments, keeper, runner));

    // A GPU cannot see races or bad accesses, so its word alone solves nothing.
    const bool counts =
        !arguments.file && !arguments.solution && arguments.device != judge::Device::Gpu;
    const toolchain::Toolchain tools(runner);
    const std::optional<course::Settings> assignment = course::handout_settings(course);
    const judge::Options common = judging_options(arguments);
    report::CheckReport verdicts{common.seed,
                                 std::vector<report::ExerciseResult>(exercises.size())};
    run_batch(exercises, runner, [&](std::size_t index, const StepListener& on_step) {
        judge::Options options = common;
        options.on_progress = on_step;
        report::ExerciseResult& result = verdicts.exercises[index];
        result = judge::check(tools, *exercises[index], files[index], options);
        if (const course::SetExercise* set = assignment ? assignment->find(result.id) : nullptr)
            judge::award(*set, result);
        if (counts) record_verdict(keeper, result);
        return arguments.json ? "" : report::render_exercise(result, output_style()) + "\n";
    });
    print(arguments.json ? report::to_json(verdicts)
                         : report::render_totals(verdicts, output_style()));
    remark(keeper.notice());
    if (arguments.html) support::write_file_atomically(*arguments.html, report::to_html(verdicts));
    return report::exit_status_of(verdicts);
}

}  // namespace

Subcommand check_command() {
    return {.name = "check",
            .summary = "Judge answers once",
            .operands = {.name = "ID",
                         .help = "Exercises or chapters (default: the current one)",
                         .many = true},
            .options = {Option::All, Option::Solution, Option::File, Option::Device, Option::Seed,
                        Option::Simulator, Option::Json, Option::Html},
            .examples = {"check vector-add", "check 1 --json",
                         "check vector-add --file attempt.cu --seed 42",
                         "check --all --solution --device gpu"},
            .run = check_answers};
}

}  // namespace warpschool::cli
