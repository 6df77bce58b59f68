#include "cli/built_program.hpp"
#include "cli/program_run.hpp"

namespace warpschool::cli {
namespace {

support::ExitStatus simulate_program(const Arguments& arguments) {
    require_places_for_reports(arguments);
    return run_built_program(arguments);
}

}  // namespace

Subcommand simulate_command() {
    return {.name = "simulate",
            .summary = "Run a program that is already built on the simulator",
            .operands = {.name = "PROGRAM", .help = "Built with -cudart shared", .required = true},
            .options = {Option::Simulator, Option::Seed, Option::Budget, Option::Report,
                        Option::Html, Option::PassedOn},
            .examples = {"simulate build/blur_test", "simulate ./sort --profile h100 -- 1000"},
            .run = simulate_program};
}

}  // namespace warpschool::cli
