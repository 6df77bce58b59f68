#include "judge/verify.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/batch.hpp"
#include "cli/console.hpp"
#include "course/handout.hpp"
#include "report/check_view.hpp"
#include "support/text.hpp"

namespace warpschool::cli {
namespace {

support::ExitStatus verify_exercises(const Arguments& arguments) {
    const course::Course course = open_course(arguments);
    const Selection exercises = named_exercises(course, arguments);
    if (course::handout_settings(course) && !std::filesystem::exists(course.root() / "solutions")) {
        throw support::UsageError(
            "a handout has no solutions to verify. `warpschool check --all` judges your answers.");
    }
    support::LocalRunner runner;
    const toolchain::Toolchain tools(runner);
    const judge::Options common = judging_options(arguments);
    const judge::Standard standard = arguments.own.contains("--house-style")
                                         ? judge::Standard::HouseStyle
                                         : judge::Standard::Sound;
    const report::Style style = output_style();

    report::CheckReport proofs{common.seed, std::vector<report::ExerciseResult>(exercises.size())};
    run_batch(exercises, runner, [&](std::size_t index, const StepListener& on_step) {
        judge::Options options = common;
        options.device = judge::Device::Simulator;
        options.on_progress = on_step;
        const auto checks = judge::verify(tools, course, *exercises[index], options, standard);
        const report::Status status = proofs.exercises[index].status =
            report::overall_status(checks);
        return fmt::format(
            "{} {}\n{}\n",
            style.paint(report::Tone::Strong, report::harmless(exercises[index]->id) + ":"),
            report::render_status(status, style),
            report::render_checks(checks, style, report::Detail::EveryFailure));
    });
    const auto verified =
        std::count_if(proofs.exercises.begin(), proofs.exercises.end(),
                      [](const auto& proof) { return proof.status == report::Status::Passed; });
    print(fmt::format("{} of {} verified. --seed {} repeats this.\n", verified,
                      support::count_of(exercises.size(), "exercise"), proofs.seed));
    return report::exit_status_of(proofs);
}

}  // namespace

Subcommand verify_command() {
    return {
        .name = "verify",
        .summary = "Prove that exercises are fit to set",
        .operands = {.name = "ID", .help = "Exercises or chapters (default: all)", .many = true},
        .options = {Option::Seed},
        .own_options = {{"--house-style", nullptr, "Also ask for the form of our own exercises"}},
        .examples = {"verify", "verify vector-add --seed 42"},
        .run = verify_exercises};
}

}  // namespace warpschool::cli
