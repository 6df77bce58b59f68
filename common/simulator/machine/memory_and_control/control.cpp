#include <algorithm>

#include "simulator/machine/builtins/builtins.hpp"
#include "simulator/machine/builtins/device_runtime.hpp"
#include "simulator/machine/decode/function_decoder.hpp"
#include "simulator/machine/execute/control_handlers.hpp"
#include "simulator/machine/execute/emit_fault.hpp"
#include "simulator/machine/execute/warp.hpp"
#include "simulator/machine/execute/worker.hpp"
#include "simulator/machine/memory_and_control/tables.hpp"

namespace warpschool::machine {
namespace {

[[noreturn]] void stop_at_bad_target(Warp& warp, const Instruction& instruction, unsigned lane) {
    emit_fault(warp, instruction.index, lane, fault::BadTarget{});
    warp.worker().stop(Stop::IllegalAddress);
}

void branch_by_index(const Instruction& instruction, Registers registers, LaneMask lanes,
                     Warp& warp) {
    const std::vector<std::uint32_t>& targets =
        warp.worker().code().details[instruction.index].targets;
    const auto* indices = registers.cells<std::uint32_t>(instruction.operand[0]);
    const std::uint32_t first_index = indices[first_lane(lanes)];
    bool diverges = lanes != warp.active();
    visit_distinct(indices, lanes, [&](std::uint32_t index, LaneMask alike) {
        if (index >= targets.size()) stop_at_bad_target(warp, instruction, first_lane(alike));
        diverges |= targets[index] != targets[first_index];
        warp.transfer(alike, targets[index], 0);
    });
    if (diverges) warp.worker().count_divergence(instruction.index);
}

void call_by_name(const Instruction& instruction, Registers, LaneMask lanes, Warp& warp) {
    warp.calls().enter(warp, instruction, *warp.worker().code().calls[instruction.options].callee,
                       lanes);
}

void call_by_pointer(const Instruction& instruction, Registers registers, LaneMask lanes,
                     Warp& warp) {
    const std::vector<Routine>& routines = warp.worker().code().routines;
    visit_distinct(
        registers.cells<std::uint64_t>(instruction.operand[0]), lanes,
        [&](std::uint64_t pointer, LaneMask alike) {
            const auto callee =
                std::find_if(routines.begin() + 1, routines.end(),
                             [&](const Routine& routine) { return routine.address == pointer; });
            if (callee == routines.end()) stop_at_bad_target(warp, instruction, first_lane(alike));
            warp.calls().enter(warp, instruction,
                               static_cast<std::uint32_t>(callee - routines.begin()), alike);
        });
}

void trap_lanes(const Instruction& instruction, Registers, LaneMask lanes, Warp& warp) {
    emit_fault(warp, instruction.index, first_lane(lanes), fault::Trap{});
    warp.worker().stop(Stop::Trap);
}

void do_nothing(const Instruction&, Registers, LaneMask, Warp&) {}

void emit_control(Decoding& decoding, Handler handler, Control control) {
    decoding.take("uni");
    decoding.emit(handler, InstructionClass::Control, Flow::Own).control = control;
}

void emit_jump(Decoding& decoding, Handler handler, const std::vector<ptx::Operand>& labels) {
    decoding.take("uni");
    Details& details = decoding.emit(handler, InstructionClass::Control, Flow::Own);
    details.control = Control::Jumps;
    for (const ptx::Operand& label : labels) {
        if (label.kind != ptx::Operand::Kind::Label) decoding.refuse();
        details.targets.push_back(label.index);
    }
}

void decode_indexed_branch(Decoding& decoding) {
    decoding.take("idx");
    decoding.input(decoding.operand(0), ptx::Type::U32);
    emit_jump(decoding, branch_by_index, decoding.operand(1).parts);
}

/// Finds what a call runs, and notes every function that it may reach.
Handler resolve_callee(Decoding& decoding, const ptx::Operand& target, Call& call) {
    KernelDecoder& kernel = decoding.function().kernel();
    const auto add_callee = [&](FunctionRef function) {
        const std::uint32_t callee = kernel.routine_of(function);
        kernel.code().routines[call.caller].callees.push_back(callee);
        return callee;
    };
    if (target.kind == ptx::Operand::Kind::Register) {
        decoding.input(target, ptx::Type::U64);
        for (const FunctionRef& function : kernel.program().indirect_targets())
            add_callee(function);
        return call_by_pointer;
    }
    const ptx::Module& module = *decoding.function().source().module;
    const auto function = kernel.program().function(module, target.name);
    // NVIDIA's own device runtime may be linked in as another module, and is passed over.
    if (!function || function->module != &module) {
        if (const Handler handler =
                link_device_runtime(target.name, kernel.program(), kernel.code()))
            return handler;
    }
    if (function) {
        if (function->function->is_kernel) decoding.refuse();
        call.callee = add_callee(*function);
        return call_by_name;
    }
    const Builtin* builtin = find_builtin(target.name);
    if (builtin == nullptr || builtin->arguments != call.arguments.size()) decoding.refuse();
    kernel.code().communicates |= builtin->communicates;
    return builtin->handler;
}

void decode_call(Decoding& decoding) {
    FunctionDecoder& function = decoding.function();
    const auto ranges_of = [&](std::size_t place) {
        std::vector<FrameRange> ranges;
        if (place >= decoding.statement().operands.size() ||
            decoding.operand(place).kind != ptx::Operand::Kind::List)
            return ranges;
        for (const ptx::Operand& part : decoding.operand(place).parts)
            ranges.push_back(function.frame_range(part));
        return ranges;
    };
    const std::size_t target = decoding.operand(0).kind == ptx::Operand::Kind::List ? 1 : 0;
    Call call{function.routine(), std::nullopt, ranges_of(target + 1), ranges_of(0)};
    const Handler handler = resolve_callee(decoding, decoding.operand(target), call);
    std::vector<Call>& calls = function.kernel().code().calls;
    const auto index = static_cast<std::uint32_t>(calls.size());
    calls.push_back(std::move(call));
    decoding.take("uni");
    Details& details = decoding.emit(handler, InstructionClass::Control, Flow::Own, index);
    details.control = Control::Waits;
    details.call = index;
}

constexpr std::array kControlForms{
    Form{Opcode::Bra, "", [](Decoding& d) { emit_jump(d, branch_lanes, {d.operand(0)}); }},
    Form{Opcode::Brx, "`.idx`", decode_indexed_branch},
    Form{Opcode::Call,
         "direct, recursive and through pointers; `printf`, `assert`, `malloc`, `free`, and "
         "[the device runtime](dynamic_parallelism.md)",
         decode_call},
    Form{Opcode::Ret, "",
         [](Decoding& d) {
             emit_control(d, d.function().routine() == 0 ? exit_lanes : return_lanes,
                          Control::Leaves);
         }},
    Form{Opcode::Exit, "", [](Decoding& d) { emit_control(d, exit_lanes, Control::Leaves); }},
    Form{Opcode::Trap, "", [](Decoding& d) { emit_control(d, trap_lanes, Control::Leaves); }},
    Form{Opcode::Brkpt, "as `trap`",
         [](Decoding& d) { emit_control(d, trap_lanes, Control::Leaves); }},
    Form{Opcode::Nanosleep, "returns at once",
         [](Decoding& d) {
             d.take_type();
             emit_control(d, do_nothing, Control::None);
         }},
    Form{Opcode::Pmevent, "no effect",
         [](Decoding& d) {
             d.take("mask");
             emit_control(d, do_nothing, Control::None);
         }},
};

}  // namespace

FormTable control_table() { return {"Control flow", kControlForms}; }

}  // namespace warpschool::machine
