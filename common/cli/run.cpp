#include <algorithm>

#include "cli/program_run.hpp"
#include "cli/shared.hpp"
#include "support/local_runner.hpp"

namespace warpschool::cli {
namespace {

namespace fs = std::filesystem;

/// An id has no dot or slash. A file of the same name, such as the built program, does not hide it.
bool names_exercise(const Arguments& arguments) {
    return arguments.operands.size() == 1 &&
           arguments.operands[0].find_first_of("./") == std::string::npos;
}

ProgramRequest program_to_run(const Arguments& arguments, support::Runner& runner) {
    ProgramRequest request = request_of(arguments);
    toolchain::CudaBuild& build = request.build;
    build = {
        .sources = {arguments.operands.begin(), arguments.operands.end()},
        .defines = arguments.defines,
        .include_folders = {arguments.include_folders.begin(), arguments.include_folders.end()},
        .libraries = arguments.libraries};
    if (names_exercise(arguments)) {
        const course::Course course = open_course(arguments);
        const course::Exercise& exercise = chosen_exercise(course, arguments);
        course::ProgressKeeper keeper(course);
        build.sources = {arguments.solution ? solution_of(exercise)
                                            : ready_answer(course, exercise, keeper, runner)};
        build.libraries.insert(build.libraries.end(), exercise.libraries.begin(),
                               exercise.libraries.end());
        request.simulator.devices = std::max(arguments.devices, exercise.devices);
    } else if (arguments.solution) {
        throw support::UsageError("--solution goes with an exercise's id, not with a file.");
    }
    for (const fs::path& source : build.sources) {
        if (!fs::is_regular_file(source))
            throw support::UsageError("there is no file '" + source.string() + "'.");
    }
    return request;
}

support::ExitStatus run_program(const Arguments& arguments) {
    require_places_for_reports(arguments);
    support::LocalRunner runner;
    const ProgramRequest request = program_to_run(arguments, runner);
    return present_run(build_and_run(toolchain::Toolchain(runner), request), arguments);
}

}  // namespace

Subcommand run_command() {
    return {
        .name = "run",
        .summary = "Run a CUDA program, and report on it",
        .operands = {.name = "ID|FILE",
                     .help = "An exercise, or a program's source files",
                     .required = true,
                     .many = true},
        .options = {Option::Compiler, Option::Solution, Option::Device, Option::Simulator,
                    Option::Seed, Option::Budget, Option::Report, Option::Html, Option::PassedOn},
        .examples = {"run vector-add", "run main.cu kernels.cu -DTILE=32 -Iinclude",
                     "run sort.cu --report sort.json -- 1000   (1000 goes to the program)",
                     "run big.cu --profile t4 --memory 64M"},
        .run = run_program};
}

}  // namespace warpschool::cli
