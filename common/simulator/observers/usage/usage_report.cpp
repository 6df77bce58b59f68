#include "simulator/observers/usage/usage_report.hpp"

#include <fmt/core.h>

namespace warpschool::observers {

void report_small_stack(machine::Findings& findings, const machine::Descent& deepest,
                        std::uint64_t limit) {
    findings.report(
        {trace::FindingKind::Launch, deepest.instruction}, 1, [&](trace::Finding& finding) {
            finding.message = fmt::format(
                "{} needs at least {} bytes of stack, {} calls deep, and the limit is {}",
                findings.thread_name(deepest.block, deepest.thread), deepest.stack_bytes,
                deepest.depth, limit);
            finding.locations = {findings.at(deepest.instruction)};
            finding.advice =
                "The compiler cannot know how deep recursion goes, so a GPU stops the kernel when "
                "the "
                "stack is full. Turn the recursion into a loop, or call "
                "cudaDeviceSetLimit(cudaLimitStackSize, bytes) before the launch, with room to "
                "spare.";
        });
}

void report_assumed_mask(machine::Findings& findings, std::uint32_t instruction,
                         std::uint64_t count) {
    const machine::FindingKey key{trace::FindingKind::WarpMask, instruction, instruction,
                                  trace::Severity::Warning};
    findings.report(key, count, [&](trace::Finding& finding) {
        finding.message = "__activemask() is taken for the lanes that belong in a vote or shuffle";
        finding.locations = {findings.at(instruction)};
        finding.advice =
            "It names only the lanes that happen to run together at that moment, which may be "
            "some of those in the branch. Work the mask out with __ballot_sync() before the "
            "branch, or use 0xffffffff if the whole warp takes part.";
    });
}

std::string_view advice_for_unwritten(ptx::Space space, bool is_private_copy) {
    if (is_private_copy) {
        return "This line copies shared memory into a variable of each thread's own. If it is "
               "meant to name that memory, as for CUB's TempStorage, a `&` is missing: write "
               "`auto& storage = ...`. Otherwise write the memory first, and put a barrier "
               "between.";
    }
    if (space == ptx::Space::Shared) {
        return "Shared memory starts with whatever the last block left. Write every element that "
               "is read, those past the end of the data too, and put a barrier between.";
    }
    if (space == ptx::Space::Local)
        return "A local array starts with garbage. Declare it with `= {}`, or fill it first.";
    return "Fresh device memory holds garbage, even if it often looks like zeros. Copy data into "
           "all of it, or clear it with cudaMemset, before a kernel reads it.";
}

}  // namespace warpschool::observers
