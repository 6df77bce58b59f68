#include "cli/program_run.hpp"

#include <algorithm>
#include <future>

#include "cli/console.hpp"
#include "cli/shared.hpp"
#include "report/finding_view.hpp"
#include "report/html_view.hpp"
#include "report/json_view.hpp"
#include "report/pictures/findings.hpp"
#include "report/pictures/streams.hpp"
#include "report/run_view.hpp"
#include "support/files.hpp"
#include "toolchain/gpu.hpp"

namespace warpschool::cli {
namespace {

/// Sets the build's target. @return The name of the device.
std::string aim_at_device(ProgramRequest& request, const toolchain::Toolkit& toolkit) {
    if (!request.on_gpu) {
        request.build.architecture = toolchain::architecture_for(request.simulator.profile);
        return request.simulator.profile;
    }
    const toolchain::GpuSearch& search = toolchain::find_gpu();
    if (const std::string obstacle = toolchain::gpu_obstacle(search, toolkit.major);
        !obstacle.empty()) {
        throw support::Fault("cannot run on a GPU: " + obstacle +
                             ". Without --device gpu, the simulator runs it.");
    }
    request.build.target = toolchain::Target::Gpu;
    request.build.architecture = search.gpu->architecture;
    return search.gpu->name;
}

void add_outcome(report::RunReport& result, const support::Outcome& outcome) {
    if (outcome.ending == support::Ending::Exited) result.exit_status = outcome.code;
    if (!outcome.succeeded()) result.failure = outcome.describe();
}

void add_trace(report::RunReport& result, trace::Trace trace, const toolchain::Built& built) {
    if (!trace.device.empty()) result.device = trace.device;
    result.pictures = report::pictures_of_findings(trace);
    result.streams = report::picture_of_streams(trace);
    result.findings = std::move(trace.findings);
    result.used_event_times = std::any_of(
        trace.operations.begin(), trace.operations.end(),
        [](const auto& operation) { return operation.kind == trace::OperationKind::ElapsedTime; });
    result.library_calls = std::ranges::count(trace.operations, trace::OperationKind::Library,
                                              &trace::Operation::kind);
    for (trace::Launch& launch : trace.launches) {
        report::LaunchReport& entry =
            result.launches.emplace_back(report::LaunchReport{std::move(launch)});
        for (const toolchain::KernelAssembly& kernel : built.kernels) {
            if (kernel.symbol != entry.launch.symbol) continue;
            entry.spill_store_bytes = kernel.spill_store_bytes;
            entry.spill_load_bytes = kernel.spill_load_bytes;
        }
    }
}

/// Builds the program and, for the simulator, its code for replays beside it.
toolchain::Built build_program(const toolchain::Toolchain& tools, ProgramRequest& request) {
    const Activity activity("compiling");
    if (request.on_gpu) return tools.build(request.build);
    auto replay_code =
        std::async(std::launch::async, [&] { return tools.build_for_replay(request.build); });
    toolchain::Built built = tools.build(request.build);
    if (!built.succeeded) return built;
    std::vector<std::filesystem::path>& files = request.simulator.replay_code = replay_code.get();
    // The real build may have installed a library whose header the other one missed.
    if (files.empty() && !built.cached) files = tools.build_for_replay(request.build);
    return built;
}

/// Runs it once, with our standard streams.
void run_once(report::RunReport& result, const toolchain::Toolchain& tools,
              const toolchain::Built& built, const ProgramRequest& request) {
    support::Command command{.arguments = request.arguments,
                             .inherit_input = true,
                             .out = support::Output::Inherit,
                             .err = support::Output::Inherit};
    command.arguments.insert(command.arguments.begin(), built.file.string());
    if (request.on_gpu) return add_outcome(result, tools.runner().run(command));
    toolchain::Simulation run = tools.simulate(command, request.simulator);
    add_outcome(result, run.outcome);
    add_trace(result, std::move(run.trace), built);
}

}  // namespace

ProgramRequest request_of(const Arguments& arguments) {
    return {.build = {},
            .arguments = arguments.passed_on,
            .on_gpu = arguments.device == judge::Device::Gpu,
            .simulator = {.profile = arguments.profile,
                          .memory_bytes = arguments.memory_bytes,
                          .devices = arguments.devices,
                          .seed = arguments.seed,
                          .budget = arguments.budget}};
}

report::RunReport build_and_run(const toolchain::Toolchain& tools, ProgramRequest request) {
    report::RunReport result;
    result.simulated = !request.on_gpu;
    result.device = aim_at_device(request, tools.toolkit());
    const toolchain::Built built = build_program(tools, request);
    result.compiled = built.succeeded;
    result.diagnostics = built.diagnostics;
    print_error(report::render_diagnostics(built.diagnostics));
    if (built.succeeded) run_once(result, tools, built, request);
    return result;
}

report::RunReport run_built(const toolchain::Toolchain& tools, const std::filesystem::path& program,
                            const ProgramRequest& request) {
    toolchain::Built built;
    built.file = program;
    report::RunReport result;
    result.simulated = true;
    result.compiled = true;
    result.device = request.simulator.profile;
    run_once(result, tools, built, request);
    return result;
}

void require_places_for_reports(const Arguments& arguments) {
    if (arguments.report) require_place_for("--report", *arguments.report);
    if (arguments.html) require_place_for("--html", *arguments.html);
}

support::ExitStatus present_run(const report::RunReport& result, const Arguments& arguments) {
    print_error("\n" + report::render_run(result, error_style()));
    if (arguments.report)
        support::write_file_atomically(*arguments.report, report::to_json(result));
    if (arguments.html) support::write_file_atomically(*arguments.html, report::to_html(result));
    return report::exit_status_of(result);
}

}  // namespace warpschool::cli
