#include "simulator/device/replay.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>

#include "simulator/device/hiding_places.hpp"
#include "simulator/device/rehearsal.hpp"

namespace warpschool::device {
namespace {

/// @name The policy, in warp instructions. docs/running.md states it.
/// @{
constexpr std::int64_t kFirstAllowance = 2'000'000;
constexpr std::uint64_t kRealInstructionsToEarnOne = 100;
constexpr std::int64_t kLeastForNewShape = 20'000;
constexpr std::int64_t kLeastForNewArguments = 100'000;
constexpr std::int64_t kLeastForRepeat = 500'000;
/// @}

std::vector<ptx::Module> parse_ptx_files(const std::vector<std::string>& files) {
    std::vector<ptx::Module> modules;
    for (const std::string& file : files) {
        std::ifstream input(file, std::ios::binary);
        modules.push_back(ptx::parse(std::string(std::istreambuf_iterator<char>(input), {})));
    }
    return modules;
}

/// Where a kernel is written; empty if that is not known.
std::string source_file_of(const machine::Kernel& kernel) {
    const auto& [module, function] = kernel.entry();
    if (function->positions.empty()) return {};
    const auto file = module->files.find(function->positions.front().file);
    return file == module->files.end() ? std::string() : file->second;
}

/// A library, or a program that this one starts, may have another kernel of the same name.
bool is_same_kernel(const machine::Kernel& left, const machine::Kernel& right) {
    return left.parameters() == right.parameters() && source_file_of(left) == source_file_of(right);
}

bool has_users_lines(const machine::Code& code) {
    return std::any_of(code.sites.begin(), code.sites.end(),
                       [](const machine::Site& site) { return is_users(site.location); });
}

/// The real launch keeps track of an undefined value that it stored itself.
bool is_hidden(const Suspicion& suspicion, const machine::Memory& memory) {
    if (!suspicion.stored_at) return true;
    const machine::Allocation* place = memory.find(*suspicion.stored_at);
    return place != nullptr && !place->freed &&
           place->storage.taint_at(*suspicion.stored_at - place->info.address).origin == 0;
}

}  // namespace

Replayer::Replayer(const machine::Program& program, machine::Memory& memory,
                   const std::vector<std::string>& ptx_files)
    : memory_(memory) {
    try {
        annex_ = std::make_unique<machine::Memory>(memory.seed(), machine::kAnnexAddresses);
        unoptimised_ =
            std::make_unique<machine::Program>(parse_ptx_files(ptx_files), *annex_, program);
    } catch (const std::exception&) {
        annex_.reset();  // The program itself can still run.
    }
}

LaunchOutcome Replayer::run_launch(machine::Kernel& kernel, const machine::LaunchConfig& config,
                                   const trace::Location& location) {
    Account& account = account_of(kernel);
    Rehearsal replay;
    if (account.unoptimised != nullptr && account.affords(config)) {
        account.shapes.insert({config.grid, config.block});
        account.arguments.insert(config.parameters);
        replay = rehearse(memory_, *annex_, account.unoptimised->code(), config,
                          static_cast<std::uint64_t>(account.allowance / 2));
        account.allowance -= static_cast<std::int64_t>(replay.spent);
    }

    LaunchOutcome outcome = device::run_launch(memory_, kernel, config, location);
    account.allowance += static_cast<std::int64_t>(outcome.launch.counters.warp_instructions /
                                                   kRealInstructionsToEarnOne);
    // After an error of its own, the replay would mostly tell of that again, in other words.
    if (std::ranges::count(outcome.findings, trace::Severity::Error, &trace::Finding::severity) > 0)
        return outcome;
    for (Suspicion& suspicion : replay.suspicions) {
        if (!is_hidden(suspicion, memory_)) continue;
        trace::Finding& finding = outcome.findings.emplace_back(std::move(suspicion.finding));
        add_launch_line(finding, location);
        finding.advice = trace::phrase("replay.advice", finding.advice);
    }
    return outcome;
}

bool Replayer::Account::affords(const machine::LaunchConfig& config) const {
    if (!shapes.contains({config.grid, config.block})) return allowance >= kLeastForNewShape;
    return allowance >=
           (arguments.contains(config.parameters) ? kLeastForRepeat : kLeastForNewArguments);
}

Replayer::Account& Replayer::account_of(machine::Kernel& kernel) {
    const auto [place, is_new] = accounts_.try_emplace(&kernel, Account{nullptr, kFirstAllowance});
    Account& account = place->second;
    if (!is_new || !unoptimised_) return account;
    try {
        machine::Kernel* other = unoptimised_->counterpart_of(kernel);
        if (other != nullptr && is_same_kernel(*other, kernel) && has_users_lines(other->code()) &&
            can_hide_fault(other->code(), kernel.code()))
            account.unoptimised = other;
    } catch (const std::exception&) {
        account.unoptimised = nullptr;  // A gap of ours in code that the program does not run.
    }
    return account;
}

}  // namespace warpschool::device
