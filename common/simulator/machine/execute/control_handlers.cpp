#include "simulator/machine/execute/control_handlers.hpp"

#include <string>

#include "simulator/machine/execute/emit_fault.hpp"
#include "simulator/machine/execute/warp.hpp"
#include "simulator/machine/execute/worker.hpp"

namespace warpschool::machine {

void branch_lanes(const Instruction& instruction, Registers, LaneMask lanes, Warp& warp) {
    warp.jump(lanes, instruction.options);
}

void exit_lanes(const Instruction&, Registers, LaneMask lanes, Warp& warp) { warp.exit(lanes); }

void return_lanes(const Instruction&, Registers, LaneMask lanes, Warp& warp) {
    warp.calls().leave(warp, lanes);
}

void refuse_instruction(const Instruction& instruction, Registers, LaneMask lanes, Warp& warp) {
    const ptx::Statement& statement = *warp.worker().code().details[instruction.index].statement;
    fault::Unsupported unsupported{statement.opcode};
    for (const std::string& modifier : statement.modifiers) unsupported.spelling += "." + modifier;
    for (const ptx::Operand& operand : statement.operands) {
        if (!operand.name.empty()) unsupported.symbols.push_back(operand.name);
    }
    emit_fault(warp, instruction.index, first_lane(lanes), std::move(unsupported));
    warp.worker().stop(Stop::Unsupported);
}

}  // namespace warpschool::machine
