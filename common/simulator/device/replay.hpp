/// @file
/// Finds the faults that the optimiser erased, by replaying launches with unoptimised code.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "simulator/device/device.hpp"

namespace warpschool::device {

/// Decides which launches of one program are replayed, and how far. docs/running.md has the policy.
class Replayer {
public:
    /// @param ptx_files The program's sources, compiled without optimisation, in their order. If
    /// they cannot be read, or are another program's, nothing is replayed.
    Replayer(const machine::Program& program, machine::Memory& memory,
             const std::vector<std::string>& ptx_files);

    /// As device::run_launch(), with the errors that only a replay shows added to the findings.
    /// The replay has no other effect.
    LaunchOutcome run_launch(machine::Kernel& kernel, const machine::LaunchConfig& config,
                             const trace::Location& location);

private:
    /// What one kernel may still spend on replays, in warp instructions.
    struct Account {
        machine::Kernel* unoptimised = nullptr;  ///< Null if it is never replayed.
        std::int64_t allowance = 0;
        std::set<std::pair<machine::Dim3, machine::Dim3>> shapes{};  ///< Of those replayed.
        std::set<std::vector<std::byte>> arguments{};                ///< Likewise.

        bool affords(const machine::LaunchConfig& config) const;
    };

    Account& account_of(machine::Kernel& kernel);

    machine::Memory& memory_;
    std::unique_ptr<machine::Memory> annex_;  ///< For variables that the optimiser did away with.
    std::unique_ptr<machine::Program> unoptimised_;
    std::map<const machine::Kernel*, Account> accounts_;
};

}  // namespace warpschool::device
