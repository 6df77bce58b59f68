#include "simulator/device/device.hpp"

#include <algorithm>
#include <deque>

#include "simulator/device/lock_orders.hpp"
#include "simulator/machine/grid_run.hpp"
#include "simulator/observers/counting.hpp"
#include "simulator/observers/faults/fault_checker.hpp"
#include "simulator/observers/faults/undefined_values.hpp"
#include "simulator/observers/footprints.hpp"
#include "simulator/observers/idle_lanes.hpp"
#include "simulator/observers/races/race_checker.hpp"
#include "simulator/observers/usage_checker.hpp"
#include "simulator/trace/allocation_names.hpp"
#include "simulator/trace/source_names.hpp"

namespace warpschool::device {
namespace {

/// Every observer, for one host thread.
struct Watchers {
    Watchers(const machine::Code& code, const machine::LaunchConfig& config, machine::GridRun& run,
             unsigned worker, observers::GlobalHistories& histories, bool is_alone)
        : findings(code, config, is_alone),
          counting(code),
          idle_lanes(code, config),
          races(code, findings, histories, is_alone),
          usage(findings),
          faults(findings) {
        run.attach(worker, counting);
        run.attach(worker, footprints);
        run.attach(worker, idle_lanes);
        run.attach(worker, races);
        run.attach(worker, usage);
        run.attach(worker, faults);
    }

    observers::Findings findings;
    observers::Counting counting;
    observers::Footprints footprints;
    observers::IdleLanes idle_lanes;
    observers::RaceChecker races;
    observers::UsageChecker usage;
    observers::FaultChecker faults;
};

void take_footprints(const machine::Code& code, observers::Footprints& footprints,
                     LaunchOutcome& outcome) {
    const auto take = [&](observers::TouchedBytes& touched) {
        const trace::Location location =
            touched.bytes.empty() ? trace::Location{} : code.location_of(touched.instruction);
        return Touched{std::move(touched.bytes), location};
    };
    for (auto& [allocation, use] : footprints.uses()) {
        outcome.launch.traffic.push_back(
            {allocation, use.read.bytes.count(), use.written.bytes.count()});
        outcome.footprints.push_back(
            {allocation, take(use.read), take(use.written), use.only_atomic});
    }
    outcome.launch.loading_threads = footprints.loading_threads();
    outcome.launch.storing_threads = footprints.storing_threads();
}

std::optional<LaunchOutcome> attempt_launch(machine::Memory& memory, const machine::Code& code,
                                            const machine::LaunchConfig& config, unsigned workers) {
    machine::GridRun run(memory, code, config, workers);
    observers::GlobalHistories histories;
    std::deque<Watchers> watchers;
    for (unsigned worker = 0; worker < workers; ++worker)
        watchers.emplace_back(code, config, run, worker, histories, workers == 1);
    std::optional<machine::RunResult> result = run.run();
    if (!result) return std::nullopt;

    Watchers& all = watchers.front();
    for (unsigned worker = 1; worker < workers; ++worker) {
        all.counting.merge(watchers[worker].counting);
        all.footprints.merge(watchers[worker].footprints);
        all.idle_lanes.merge(watchers[worker].idle_lanes);
    }
    LaunchOutcome outcome{{},
                          watchers[result->first_to_stop].findings.take(),
                          {},
                          result->stop,
                          std::move(result->output),
                          std::move(result->error_output)};
    all.counting.describe(outcome.launch);
    outcome.launch.timeline = all.idle_lanes.timeline();
    take_footprints(code, all.footprints, outcome);
    outcome.launch.longest_warp = result->longest_warp;
    return outcome;
}

}  // namespace

bool is_users(const trace::Location& location) {
    return location.line != 0 && !trace::is_library_source(location.file);
}

void add_launch_line(trace::Finding& finding, const trace::Location& launch) {
    using trace::FindingKind;
    if (launch.line == 0) return;
    const trace::Location line = noted(launch, trace::phrase("line.launched"));
    if (finding.locations.empty() || !is_users(finding.locations.front())) {
        finding.locations.insert(finding.locations.begin(), line);
    } else if (finding.kind == FindingKind::OutOfBounds ||
               finding.kind == FindingKind::BadPointer || finding.kind == FindingKind::Misaligned) {
        finding.locations.push_back(line);
    }
}

LaunchOutcome run_launch(machine::Memory& memory, machine::Kernel& kernel,
                         const machine::LaunchConfig& config, const trace::Location& location) {
    const machine::Code& code = kernel.code();
    std::vector<trace::Finding> races = try_lock_orders(memory, code, config);
    std::optional<LaunchOutcome> outcome =
        attempt_launch(memory, code, config, machine::GridRun::useful_workers(code, config));
    if (!outcome) outcome = attempt_launch(memory, code, config, 1);
    add_hidden_races(std::move(races), outcome->findings);
    outcome->has_listened = code.listens && config.grid != machine::Dim3{1, 1, 1};

    trace::Launch& launch = outcome->launch;
    launch.symbol = kernel.entry().function->name;
    launch.kernel = trace::demangle(launch.symbol);
    launch.grid = config.grid;
    launch.block = config.block;
    launch.location = location;
    for (trace::Finding& finding : outcome->findings) add_launch_line(finding, location);
    return std::move(*outcome);
}

std::optional<trace::Finding> check_copy_to_host(const machine::Memory& memory,
                                                 const machine::Allocation& source,
                                                 std::uint64_t offset, std::uint64_t bytes,
                                                 bool is_result, const trace::Location& location) {
    const std::optional<std::uint64_t> unwritten =
        source.storage.find_unwritten(offset, bytes, !is_result);
    if (!unwritten) return std::nullopt;
    const trace::Location copy =
        noted(location, trace::phrase("undefined.result.byte", *unwritten - offset));
    const machine::Taint taint = source.storage.taint_at(*unwritten);
    if (taint.origin != 0) {
        trace::Finding finding = observers::describe_undefined_use(
            memory.origins().at(taint.origin), machine::ValueUse::Result, copy);
        std::stable_partition(finding.locations.begin(), finding.locations.end(), is_users);
        return finding;
    }
    return trace::Finding{trace::FindingKind::Uninitialised,
                          trace::Severity::Error,
                          trace::phrase("undefined.result", allocation_name(source.info)),
                          {copy},
                          trace::phrase("undefined.result.advice")};
}

}  // namespace warpschool::device
