#include "simulator/machine/execute/call_stack.hpp"

#include <algorithm>

#include "simulator/machine/execute/block.hpp"
#include "simulator/machine/execute/emit_fault.hpp"
#include "simulator/machine/execute/worker.hpp"

namespace warpschool::machine {
namespace {

// What a call takes on a GPU, even of a function that has no frame here.
constexpr std::uint32_t kReturnAddressBytes = 8;

std::uint64_t stack_start(const Warp& warp, unsigned lane) {
    return std::uint64_t{warp.index() * kWarpSize + lane} * warp.worker().grid().stack_bytes();
}

void copy_ranges(Warp& warp, std::uint64_t to_frame, const std::vector<FrameRange>& to,
                 std::uint64_t from_frame, const std::vector<FrameRange>& from) {
    Storage& stacks = warp.block().stacks();
    for (std::size_t index = 0; index < std::min(to.size(), from.size()); ++index) {
        const std::uint64_t target = to_frame + to[index].offset;
        const std::uint64_t source = from_frame + from[index].offset;
        const std::uint64_t bytes = std::min(to[index].bytes, from[index].bytes);
        stacks.copy_from(target, stacks, source, bytes);
        warp.taints().copy_stacked(stacks.data() + target, {stacks.data() + source, bytes});
    }
}

void save_registers(Registers registers, const Routine& routine, unsigned lane,
                    std::vector<std::uint64_t>& saved) {
    for (const RegisterRef& source : routine.registers) {
        if (source.bytes == 8) {
            saved.push_back(registers.cells<std::uint64_t>(source.slot)[lane]);
        } else {
            saved.push_back(
                registers.cells<std::uint32_t>(source.slot)[source.bytes == 0 ? 0 : lane]);
        }
    }
}

void restore_registers(Warp& warp, const Routine& routine, unsigned lane,
                       std::vector<std::uint64_t>& saved) {
    const Registers registers = warp.registers();
    const std::size_t first = saved.size() - routine.registers.size();
    for (std::size_t index = 0; index < routine.registers.size(); ++index) {
        const RegisterRef target = routine.registers[index];
        const std::uint64_t value = saved[first + index];
        if (target.bytes == 0) {
            registers.commit_predicate(target.slot, static_cast<LaneMask>(value), lane_bit(lane));
        } else if (target.bytes == 8) {
            registers.cells<std::uint64_t>(target.slot)[lane] = value;
        } else {
            registers.cells<std::uint32_t>(target.slot)[lane] = static_cast<std::uint32_t>(value);
        }
        warp.taints().clear(target.slot, lane_bit(lane));
    }
    saved.resize(first);
}

[[noreturn]] void overflow_stack(const Warp& warp, const Instruction& call, unsigned lane,
                                 std::size_t depth) {
    emit_fault(warp, call.index, lane, fault::StackOverflow{depth});
    warp.worker().stop(Stop::IllegalAddress);
}

}  // namespace

std::uint64_t frame_offset(const Warp& warp, const Routine& routine, unsigned lane) {
    return stack_start(warp, lane) + warp.registers().cells<std::uint64_t>(routine.frame)[lane];
}

void CallStack::enter(Warp& warp, const Instruction& call, std::uint32_t callee, LaneMask lanes) {
    const Code& code = warp.worker().code();
    const Call& site = code.calls[call.options];
    const Routine& from = code.routines[site.caller];
    const Routine& to = code.routines[callee];
    Storage& stacks = warp.block().stacks();
    stacks_.resize(kWarpSize);
    const std::uint64_t stack_bytes = warp.worker().grid().stack_bytes();
    Descent fullest;
    for (const unsigned lane : EachLane(lanes)) {
        LaneStack& stack = stacks_[lane];
        const std::uint64_t caller_frame = frame_offset(warp, from, lane);
        const std::uint64_t frame = caller_frame + from.frame_bytes;
        const std::uint64_t address = frame - stack_start(warp, lane);
        if (address + to.frame_bytes > stack_bytes ||
            stack.activations.size() == stack_bytes / kReturnAddressBytes + code.routines.size()) {
            overflow_stack(warp, call, lane, stack.activations.size());
        }
        const std::uint32_t least_bytes =
            (stack.activations.empty() ? 0 : stack.activations.back().least_bytes) +
            (to.is_recursive ? to.local_bytes + kReturnAddressBytes : 0);
        stack.activations.push_back({call.index, callee, caller_frame, least_bytes});
        if (least_bytes > fullest.stack_bytes) {
            fullest = {warp.block().id().number, warp.index() * kWarpSize + lane, call.index,
                       static_cast<std::uint32_t>(stack.activations.size()), least_bytes};
        }
        if (to.is_recursive) save_registers(warp.registers(), to, lane, stack.saved);
        warp.registers().cells<std::uint64_t>(to.frame)[lane] = address;
        stacks.erase(frame, to.frame_bytes);
        copy_ranges(warp, frame, to.parameters, caller_frame, site.arguments);
    }
    if (to.is_recursive) warp.worker().notify(fullest);
    warp.transfer(lanes, to.entry, 1);
}

void CallStack::leave(Warp& warp, LaneMask lanes) {
    const Code& code = warp.worker().code();
    while (lanes != 0) {
        const std::uint32_t call = stacks_[first_lane(lanes)].activations.back().call;
        const Call& site = code.calls[code.instructions[call].options];
        LaneMask returning = 0;
        for (const unsigned lane : EachLane(lanes)) {
            LaneStack& stack = stacks_[lane];
            const Activation activation = stack.activations.back();
            if (activation.call != call) continue;
            const Routine& callee = code.routines[activation.callee];
            copy_ranges(warp, activation.caller_frame, site.results,
                        frame_offset(warp, callee, lane), callee.results);
            if (callee.is_recursive) restore_registers(warp, callee, lane, stack.saved);
            stack.activations.pop_back();
            returning |= lane_bit(lane);
        }
        warp.transfer(returning, call + 1, -1);
        lanes &= ~returning;
    }
}

}  // namespace warpschool::machine
