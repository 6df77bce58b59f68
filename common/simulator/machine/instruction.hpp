/// @file
/// A decoded instruction: all that the interpreter's loop reads.
#pragma once

#include <array>
#include <cstdint>

#include "simulator/machine/lanes.hpp"
#include "simulator/ptx/opcodes.hpp"

namespace warpschool::machine {

using ptx::Opcode;

class Warp;
struct Instruction;

/// Carries out an instruction for the given lanes, of which there is at least one. An output may
/// be the same register as an input. Other lanes hold arbitrary values, and must keep them.
using Handler = void (*)(const Instruction&, Registers, LaneMask, Warp&);

/// What an instruction is counted as.
enum class InstructionClass : std::uint8_t {
    Integer,
    IntegerDivide,  ///< `div` and `rem`, which each hide many machine instructions.
    Fp16,
    Fp32,
    Fp32Divide,  ///< Exactly rounded division, reciprocal and square root, likewise.
    Fp64,
    Special,  ///< The approximate functions of the special function unit.
    Convert,
    Move,
    Memory,
    Control,
    Collective,
    Tensor,
    Hidden,  ///< Added by the decoder, and not counted.
};

/// How unwritten bits travel from an instruction's inputs to its outputs.
enum class Flow : std::uint8_t {
    Computes,  ///< One unwritten input bit spoils the lane's whole result.
    /// Bits are only moved, masked or selected, so they are followed one by one. The handler is
    /// then run more than once, and must do nothing but set its outputs.
    Moves,
    Sums,    ///< An integer sum or difference that wraps round, so that a later one can undo it.
    Halves,  ///< Each 16-bit half of the result depends on that half of the inputs alone.
    Mixes,   ///< One unwritten input bit in any lane spoils every lane's result.
    Own,     ///< The handler sees to it.
};

/// Marks an instruction that has no guard.
inline constexpr Slot kUnguarded = ~Slot{0};

/// One step of a warp.
struct Instruction {
    Handler handler = nullptr;
    Slot guard = kUnguarded;
    LaneMask guard_flip = 0;  ///< All ones for `@!p`.
    /// The first operands, in the order in which the decoder asked for them.
    std::array<Slot, 8> operand{};
    const Slot* all_operands = nullptr;  ///< All of them, for instructions that have more.
    std::uint32_t options = 0;           ///< The handler's own.
    std::uint32_t index = 0;             ///< Its place in the kernel's code.
    LaneMask spare_lanes = 0;  ///< Those of its first operand that hold nothing of use to any lane.
};

}  // namespace warpschool::machine
