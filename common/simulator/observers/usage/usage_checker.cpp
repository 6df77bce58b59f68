#include "simulator/observers/usage/usage_checker.hpp"

#include <algorithm>

#include "simulator/observers/usage/usage_report.hpp"

namespace warpschool::observers {

void UsageChecker::on_descent(const machine::Descent& descent) {
    if (descent.stack_bytes <= deepest_.stack_bytes) return;
    deepest_ = descent;
    has_ended_block_ = false;
}

void UsageChecker::on_block_end(machine::BlockId block) {
    has_ended_block_ |= block.number == deepest_.block;
}

void UsageChecker::on_finish(std::span<const machine::Tally> tallies) {
    // Recursion that never ends has stopped the launch, with a finding of its own. And the driver
    // makes room for one call, whatever its size.
    if (has_ended_block_ && deepest_.depth > 1 && deepest_.stack_bytes > stack_limit_)
        report_small_stack(findings_, deepest_, stack_limit_);
    for (const std::uint32_t instruction : code_.assumed_masks) {
        if (tallies[instruction].warps != 0)
            report_assumed_mask(findings_, instruction, tallies[instruction].warps);
    }
}

std::string_view UsageChecker::advise_on_unwritten(const machine::Access& access) const {
    return advice_for_unwritten(access.region->space, is_private_copy(access));
}

// Every lane loads the same bytes of shared memory, and stores them unchanged on its stack.
bool UsageChecker::is_private_copy(const machine::Access& load) const {
    if (load.region->space != ptx::Space::Shared || load.low != load.high) return false;
    const machine::Slot value = load.instruction->operand[1];
    return std::ranges::any_of(code_.memory_operations, [&](const machine::MemoryOperation& store) {
        return store.kind == machine::AccessKind::Store && store.space == ptx::Space::Local &&
               code_.instructions[store.instruction].operand[1] == value;
    });
}

}  // namespace warpschool::observers
