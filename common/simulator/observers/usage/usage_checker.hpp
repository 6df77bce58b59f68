/// @file
/// Checks the rules that one thread or warp can break by itself.
#pragma once

#include "simulator/machine/findings.hpp"
#include "simulator/machine/observer.hpp"

namespace warpschool::observers {

/// Finds stacks that are too small and masks that are a guess, and advises on unwritten memory.
class UsageChecker : public machine::Observer {
public:
    UsageChecker(const machine::Code& code, const machine::LaunchConfig& config,
                 machine::Findings& findings)
        : code_(code), stack_limit_(config.stack_bytes), findings_(findings) {}

    bool watches_memory() const override { return false; }
    void on_descent(const machine::Descent& descent) override;
    void on_block_end(machine::BlockId block) override;
    void on_finish(std::span<const machine::Tally> tallies) override;
    std::string_view advise_on_unwritten(const machine::Access& access) const override;

private:
    bool is_private_copy(const machine::Access& load) const;

    const machine::Code& code_;
    std::uint64_t stack_limit_;
    machine::Findings& findings_;
    machine::Descent deepest_;
    bool has_ended_block_ = false;  ///< That of `deepest_`.
};

}  // namespace warpschool::observers
