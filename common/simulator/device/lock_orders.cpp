#include "simulator/device/lock_orders.hpp"

#include <algorithm>
#include <exception>
#include <set>

#include "simulator/device/trial_config.hpp"
#include "simulator/machine/launch/grid_run.hpp"
#include "simulator/machine/memory/mirror.hpp"
#include "simulator/observers/races/comparison.hpp"
#include "simulator/observers/races/race_checker.hpp"

namespace warpschool::device {
namespace {

/// For each order. docs/findings/race.md states it.
constexpr std::uint64_t kInstructionsForOrder = 100'000;

/// Without a fence a lock orders nothing, so it hides nothing either.
bool may_order_by_lock(const machine::Code& code) {
    const auto takes_lock = [&](const machine::MemoryOperation& operation) {
        return operation.purpose == machine::Purpose::Swap && operation.result_is_used &&
               !observers::is_in_library(code, operation);
    };
    const auto releases = [&](const machine::Details& details) {
        return details.is_fence() ||
               (details.memory && code.memory_operations[*details.memory].releases);
    };
    return std::ranges::any_of(code.memory_operations, takes_lock) &&
           std::ranges::any_of(code.details, releases);
}

/// Fetches what a run on a mirror is about to touch, and ends the run when it has had its share.
class OrderTrial : public machine::Observer {
public:
    struct IsOver {};

    explicit OrderTrial(machine::MemoryMirror& mirror) : mirror_(mirror) {}

    bool follows(machine::BlockId /*block*/) const override { return true; }

    bool on_run(const machine::Run& run) override {
        if (instructions_ > kInstructionsForOrder) throw IsOver{};
        instructions_ += run.end - run.first;
        return true;
    }

    void on_access(const machine::Access& access) override {
        if (access.region->allocation == nullptr) return;
        access.visit_runs([&](unsigned lane, unsigned lanes) {
            mirror_.fetch(*access.region->allocation, access.offset(lane),
                          std::uint64_t{lanes} * access.bytes);
        });
    }

private:
    machine::MemoryMirror& mirror_;
    std::uint64_t instructions_ = 0;
};

std::vector<trace::Finding> findings_on_mirror(const machine::Memory& memory,
                                               const machine::Code& code,
                                               const machine::LaunchConfig& config) {
    machine::MemoryMirror mirror(memory, memory);
    machine::GridRun run(mirror, code, config, 1);
    OrderTrial trial(mirror);
    observers::GlobalHistories histories(config);
    observers::Findings findings(code, config, true);
    observers::RaceChecker races(code, findings, histories, true, false);
    run.attach(0, trial);
    run.attach(0, races);
    try {
        run.run();
    } catch (const OrderTrial::IsOver&) {  // NOLINT(bugprone-empty-catch): the races so far count.
    }
    return findings.take();
}

/// The same for a race whichever of its accesses came first.
std::set<std::pair<std::string, int>> lines_of_race(const trace::Finding& race) {
    std::set<std::pair<std::string, int>> lines;
    for (const trace::Location& location : race.locations)
        lines.emplace(location.file, location.line);
    return lines;
}

}  // namespace

std::vector<trace::Finding> try_lock_orders(const machine::Memory& memory,
                                            const machine::Code& code,
                                            const machine::LaunchConfig& config) {
    std::vector<trace::Finding> races;
    if (!may_order_by_lock(code)) return races;
    for (const auto precedence : {machine::Precedence::Lowest, machine::Precedence::Highest}) {
        TrialConfig ordered(config, kInstructionsForOrder);
        ordered.precedence = precedence;
        try {
            for (trace::Finding& finding : findings_on_mirror(memory, code, ordered)) {
                if (finding.kind == trace::FindingKind::Race) races.push_back(std::move(finding));
            }
        } catch (const std::exception&) {
            break;  // Lack of memory, say. The real launch may still work.
        }
    }
    return races;
}

void add_hidden_races(std::vector<trace::Finding> races, std::vector<trace::Finding>& findings) {
    if (std::ranges::count(findings, trace::Severity::Error, &trace::Finding::severity) > 0) return;
    for (trace::Finding& race : races) {
        const bool is_known = std::ranges::any_of(findings, [&](const trace::Finding& known) {
            return known.kind == race.kind && known.severity == race.severity &&
                   lines_of_race(known) == lines_of_race(race);
        });
        if (!is_known) findings.push_back(std::move(race));
    }
}

}  // namespace warpschool::device
