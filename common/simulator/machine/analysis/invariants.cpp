// Much of a short kernel works out the same values in every block: from the arguments, the thread's
// index and the block's size. A warp keeps its registers from block to block, so once is enough.

#include <algorithm>

#include "simulator/machine/analysis/analyses.hpp"

namespace warpschool::machine {
namespace {

/// Their results follow from their operands alone, lane by lane. `ld` copies an argument.
constexpr Opcode kPureOpcodes[] = {
    Opcode::Ld,  Opcode::Mov, Opcode::Cvt, Opcode::Cvta, Opcode::Add,  Opcode::Sub,  Opcode::Mul,
    Opcode::Mad, Opcode::Fma, Opcode::Div, Opcode::Rem,  Opcode::Rcp,  Opcode::Neg,  Opcode::Abs,
    Opcode::Min, Opcode::Max, Opcode::Shl, Opcode::Shr,  Opcode::And,  Opcode::Or,   Opcode::Xor,
    Opcode::Not, Opcode::Bfe, Opcode::Bfi, Opcode::Setp, Opcode::Selp, Opcode::Mul24};

bool is_pure(const Details& details) {
    // Reading the clock has no input.
    return details.flow != Flow::Own && std::ranges::count(kPureOpcodes, details.opcode) != 0 &&
           !std::ranges::all_of(details.operands, &OperandRef::is_output);
}

/// A copy of the block's index changes from block to block, but its readers can use the original.
void bypass_copies_of_presets(Code& code, const PerRegister<unsigned>& writers) {
    PerRegister<std::optional<Slot>> originals(code);
    for (const Preset& preset : code.presets) originals[preset.target.slot] = preset.target.slot;
    for (std::uint32_t index = 0; index < code.details.size(); ++index) {
        Details& details = code.details[index];
        const std::vector<OperandRef>& operands = details.operands;
        details.is_invariant = details.opcode == Opcode::Mov &&
                               details.counted_as == InstructionClass::Move &&
                               code.instructions[index].guard == kUnguarded &&
                               operands.size() == 2 && operands[0].is_output &&
                               operands[0].bytes >= 4 && operands[0].bytes == operands[1].bytes &&
                               writers[operands[0].slot] == 1 && originals[operands[1].slot];
        if (details.is_invariant) originals[operands[0].slot] = originals[operands[1].slot];
    }
    for (Details& details : code.details) {
        for (OperandRef& operand : details.operands) {
            if (!operand.is_output) operand.slot = originals[operand.slot].value_or(operand.slot);
        }
    }
    for (MemoryOperation& operation : code.memory_operations)
        operation.address = originals[operation.address].value_or(operation.address);
}

}  // namespace

PerRegister<unsigned> count_writers(const Code& code) {
    PerRegister<unsigned> writers(code);
    for (const Details& details : code.details) {
        for (const OperandRef& operand : details.operands)
            writers[operand.slot] += operand.is_output ? 1 : 0;
    }
    for (const UndefinedRegister& undefined : code.undefined_registers)
        ++writers[undefined.target.slot];
    return writers;
}

void find_invariants(Code& code) {
    const PerRegister<unsigned> writers = count_writers(code);
    bypass_copies_of_presets(code, writers);
    PerRegister<bool> is_invariant(code);
    for (const Preset& preset : code.presets)
        is_invariant[preset.target.slot] = !preset.differs_by_block();

    for (std::uint32_t index = 0; index < code.details.size(); ++index) {
        Details& details = code.details[index];
        if (details.is_invariant) continue;
        details.is_invariant =
            code.instructions[index].guard == kUnguarded && is_pure(details) &&
            std::ranges::all_of(details.operands, [&](const OperandRef& operand) {
                return operand.is_output ? writers[operand.slot] == 1 : is_invariant[operand.slot];
            });
        if (!details.is_invariant) continue;
        for (const OperandRef& operand : details.operands) is_invariant[operand.slot] = true;
    }
}

}  // namespace warpschool::machine
