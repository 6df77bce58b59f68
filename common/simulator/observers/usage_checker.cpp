#include "simulator/observers/usage_checker.hpp"

namespace warpschool::observers {

using trace::phrase;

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
    if (has_ended_block_ && deepest_.depth > 1 &&
        deepest_.stack_bytes > findings_.config().stack_bytes)
        report_small_stack();
    for (const std::uint32_t instruction : findings_.code().assumed_masks) {
        if (tallies[instruction].warps != 0)
            report_assumed_mask(instruction, tallies[instruction].warps);
    }
}

void UsageChecker::report_small_stack() {
    const FindingKey key{trace::FindingKind::Launch, deepest_.instruction};
    findings_.report(key, 1, [&](trace::Finding& finding) {
        finding.message =
            phrase("stack.too-small", findings_.thread_name(deepest_.block, deepest_.thread),
                   deepest_.stack_bytes, deepest_.depth, findings_.config().stack_bytes);
        finding.locations = {findings_.at(deepest_.instruction)};
        finding.advice = phrase("stack.too-small.advice");
    });
}

void UsageChecker::report_assumed_mask(std::uint32_t instruction, std::uint64_t count) {
    const FindingKey key{trace::FindingKind::WarpMask, instruction, instruction,
                         trace::Severity::Warning};
    findings_.report(key, count, [&](trace::Finding& finding) {
        finding.message = phrase("mask.assumed");
        finding.locations = {findings_.at(instruction)};
        finding.advice = phrase("mask.assumed.advice");
    });
}

}  // namespace warpschool::observers
