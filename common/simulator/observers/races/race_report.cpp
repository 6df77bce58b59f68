#include "simulator/observers/races/race_report.hpp"

#include <fmt/core.h>

namespace warpschool::observers {
namespace {

using machine::AccessKind;
using machine::Strength;

const char* advice_for_unordered(const machine::Code& code, const Race& race, bool is_one_line) {
    const machine::MemoryOperation& first = *race.first.operation;
    const machine::MemoryOperation& second = *race.second.operation;
    const auto is_cubs = [&](const machine::MemoryOperation& operation) {
        return code.details[operation.instruction].via == machine::Via::Cub;
    };
    const auto guards = [](const machine::MemoryOperation& load,
                           const machine::MemoryOperation& atomic) {
        return load.purpose == machine::Purpose::Peek && atomic.kind == AccessKind::Atomic &&
               load.instruction < atomic.instruction;
    };
    if (race.region->space == ptx::Space::Shared && is_cubs(first) && is_cubs(second)) {
        return "A CUB call may still be using its TempStorage in other threads when it returns. "
               "Put __syncthreads() before the TempStorage is used again, in a loop too. For a "
               "warp's calls, give each warp storage of its own, and use __syncwarp().";
    }
    if (guards(first, second) || guards(second, first)) {
        return "Other threads can change the value between this test and the atomic. Do the "
               "atomic first, and test the old value that it returns.";
    }
    if (first.kind == AccessKind::Store && second.kind == AccessKind::Store) {
        return "Which value stays is a matter of luck. Check that each thread computes an index of "
               "its own. If they must share the place, use an atomic.";
    }
    if (is_one_line && first.strength == Strength::Plain && second.strength == Strength::Plain) {
        return "If the threads update one value, as with +=, each overwrites what the others add: "
               "use an atomic, such as atomicAdd. If one reads another's element, read before a "
               "barrier and write after it, or write to a second array.";
    }
    if (race.width() == Width::Blocks) {
        return "Blocks run in any order, and __syncthreads() does not reach across them. Split the "
               "work into two launches, or use atomics. Data behind a lock or flag needs "
               "__threadfence() between writing it and releasing it, and only a counter's value, "
               "never blockIdx, tells which block is the last.";
    }
    if (race.width() == Width::Lanes) {
        return "Even the lanes of one warp need not run in step, and `volatile` does not make "
               "them. Put __syncwarp() between the two accesses, and likewise at every later step "
               "where one lane uses another's element. Use __syncthreads() if other warps take "
               "part.";
    }
    return "The warps of a block run in any order. Put __syncthreads() between the two accesses; "
           "in a loop, also before the next round overwrites what this one reads.";
}

std::string advice_for(const machine::Code& code, const Race& race, bool is_one_line) {
    const bool is_across_blocks = race.width() == Width::Blocks;
    const char* fence = is_across_blocks ? "__threadfence()" : "__threadfence_block()";
    switch (race.hazard) {
        case Hazard::None:
        case Hazard::Unordered: break;
        case Hazard::SameValue:
            return "All store the same value, so this does no harm as it is. One thread would be "
                   "enough.";
        case Hazard::Peek:
            return "The load may see an old value. That does no harm as long as it only spares "
                   "the atomic. To keep CUDA's rules, drop the test, or load with "
                   "cuda::atomic_ref and memory_order_relaxed.";
        case Hazard::VolatileStore:
            return "`volatile` does not order the store with the atomic, so the store may wipe "
                   "out the update. Finish the store first, with a barrier or an earlier launch. "
                   "If either order is right, store with atomicExch.";
        case Hazard::Fragment:
            return "store_matrix_sync does not promise that a lane sees what the other lanes "
                   "stored. Put __syncwarp() after it.";
        case Hazard::FlagNotAcquired:
            return "The writer has its fence, and the reader needs one too, or it may use an old "
                   "copy of the data. Call __threadfence() after reading the flag or counter, and "
                   "before using the data.";
        case Hazard::LockNotAcquired:
            return fmt::format(
                "Taking a lock with an atomic does not by itself show what its last holder "
                "wrote. Call {} straight after taking it.",
                fence);
        case Hazard::NarrowAtomic:
            return "An atomic with the _block suffix is only atomic within its block. Use the "
                   "plain form.";
        case Hazard::NarrowFence:
            return "A fence of block scope, such as __threadfence_block(), does nothing for other "
                   "blocks. Use __threadfence(), both before releasing the lock or flag and after "
                   "taking it.";
        case Hazard::Unfenced:
            return fmt::format(
                "A flag, lock or counter can be seen before the data that it stands for. Write "
                "the data, call {}, and only then set the flag. {}",
                fence,
                is_across_blocks ? "No barrier works between blocks. If no flag is meant to order "
                                   "these two, use an atomic or two launches."
                                 : "The reader needs that fence too, after the flag.");
        case Hazard::NotAwaited:
            return is_across_blocks ? "The other block signals when it is done, but this one has "
                                      "not seen that signal. Wait for "
                                      "the same flag or lock, or go on only if the counter's own "
                                      "value says that all have finished. "
                                      "blockIdx says nothing about the order of blocks."
                                    : "The other thread signals when it is done, but this one has "
                                      "not waited for that. "
                                      "Arriving at a barrier is not waiting: move this access "
                                      "behind the wait, or put "
                                      "__syncthreads() between the two.";
        case Hazard::UngatheredLanes:
        case Hazard::UngatheredWarps:
            return fmt::format(
                "One thread arrives or sets a flag for others, but has not waited for them. Put "
                "{} before the arrival or the flag{}.",
                race.hazard == Hazard::UngatheredLanes && !is_across_blocks ? "__syncwarp()"
                                                                            : "__syncthreads()",
                is_across_blocks ? ", and then __threadfence()" : ", or let every thread arrive");
        case Hazard::CopyTarget:
            return "An asynchronous copy may land at any time until it has been waited for. Commit "
                   "it and wait, then put a barrier before other threads use the data, and another "
                   "before the next copy overwrites it. If it is tied to a cuda::barrier, wait on "
                   "that, as with arrive_and_wait(): __syncthreads() does not wait for copies.";
        case Hazard::CopySource:
            return "An asynchronous copy may read its source at any time until it has been waited "
                   "for. Wait for it before writing there, and put a barrier between if another "
                   "thread writes.";
        case Hazard::StaleRead:
            return "The read-only cache does not see the kernel's own stores, and no barrier or "
                   "fence helps. Read this array with a plain load: no __ldg, no texture, and no "
                   "__restrict__ on a pointer that shares its memory with another.";
    }
    return advice_for_unordered(code, race, is_one_line);
}

std::string message_for(const Race& race) {
    const std::string memory = describe(*race.region);
    const char* who = race.width() == Width::Lanes ? "lanes of one warp" : "warps of one block";
    if (race.width() == Width::Blocks) who = "blocks";
    switch (race.hazard) {
        case Hazard::SameValue: return "several threads store the same value to " + memory;
        case Hazard::Peek: return "a plain load meets another thread's atomic on " + memory;
        case Hazard::VolatileStore:
            return "a volatile store meets another thread's atomic on " + memory;
        case Hazard::Fragment: return "lanes share a stored fragment with no barrier, in " + memory;
        case Hazard::FlagNotAcquired: return "no fence follows the flag that guards " + memory;
        case Hazard::LockNotAcquired: return "no fence follows the lock that guards " + memory;
        case Hazard::CopyTarget:
        case Hazard::CopySource: return "race with an asynchronous copy on " + memory;
        case Hazard::StaleRead:
            return "a load through the read-only cache reads what this kernel wrote to " + memory;
        default: return fmt::format("race between two {} on {}", who, memory);
    }
}

trace::Party party_of(const machine::Findings& findings, const RaceSide& side) {
    return {findings.thread_name(side.thread.block, side.thread.thread),
            side.thread.thread / machine::kWarpSize,
            side.operation->kind != machine::AccessKind::Store,
            side.operation->kind != machine::AccessKind::Load,
            findings.at(side.operation->instruction).line};
}

}  // namespace

void describe_race(const machine::Code& code, const machine::Findings& findings, const Race& race,
                   trace::Finding& finding) {
    const auto side = [&](const RaceSide& access) {
        return findings.at(
            access.operation->instruction,
            fmt::format("{} {} byte {}",
                        findings.thread_name(access.thread.block, access.thread.thread),
                        machine::verb_of(access.operation->kind), race.offset));
    };
    finding.message = message_for(race);
    finding.locations = {side(race.second), side(race.first)};
    finding.conflict = {describe(*race.region),
                        race.offset,
                        {party_of(findings, race.first), party_of(findings, race.second)}};
    finding.advice = advice_for(code, race, finding.locations[0].line == finding.locations[1].line);
}

}  // namespace warpschool::observers
