/// @file
/// Checks the rules that one thread or warp can break by itself.
#pragma once

#include "simulator/machine/observer.hpp"
#include "simulator/observers/findings.hpp"

namespace warpschool::observers {

/// Finds stacks that are too small, and masks that are a guess.
class UsageChecker : public machine::Observer {
public:
    explicit UsageChecker(Findings& findings) : findings_(findings) {}

    bool watches_memory() const override { return false; }
    void on_descent(const machine::Descent& descent) override;
    void on_block_end(machine::BlockId block) override;
    void on_finish(std::span<const machine::Tally> tallies) override;

private:
    void report_small_stack();
    void report_assumed_mask(std::uint32_t instruction, std::uint64_t count);

    Findings& findings_;
    machine::Descent deepest_;
    bool has_ended_block_ = false;  ///< That of `deepest_`.
};

}  // namespace warpschool::observers
