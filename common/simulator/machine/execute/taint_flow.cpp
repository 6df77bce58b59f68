// Carries undefined bits from an instruction's inputs to its outputs.

#include <algorithm>
#include <cstring>

#include "simulator/machine/execute/taints.hpp"
#include "simulator/machine/execute/warp.hpp"
#include "simulator/machine/execute/worker.hpp"

namespace warpschool::machine {
namespace {

constexpr std::size_t kMostOperands = std::tuple_size_v<decltype(Instruction::operand)>;

constexpr std::uint64_t kEachByte = 0x0101010101010101U;

/// The undefined bits of each output, by its place among the operands.
using OutputBits = std::array<Lanes<std::uint64_t>, kMostOperands>;

/// Runs a handler on a copy of its operands, with some undefined bits inverted. The output bits
/// that change are the ones that depend on them, so no instruction needs a rule of its own.
class Experiment {
public:
    Experiment(const Instruction& instruction, const Details& details, Warp& warp)
        : instruction_(instruction),
          details_(details),
          warp_(warp),
          registers_(reinterpret_cast<std::byte*>(&file_)) {
        for (std::size_t place = 0; place < details.operands.size(); ++place) {
            instruction_.operand[place] = static_cast<Slot>(place * sizeof file_[0]);
        }
        instruction_.all_operands = instruction_.operand.data();
    }

    /// @param inverted A bit for each operand whose undefined bits are inverted.
    /// @param pattern Which of those bits.
    void run(unsigned inverted, LaneMask lanes, std::uint64_t pattern = 0) {
        for (std::size_t place = 0; place < details_.operands.size(); ++place) {
            const OperandRef& operand = details_.operands[place];
            const std::size_t bytes = operand.bytes == 0
                                          ? sizeof(LaneMask)
                                          : kWarpSize * std::max<unsigned>(operand.bytes, 4);
            std::memcpy(file_[place].data(), warp_.registers().cells<std::byte>(operand.slot),
                        bytes);
            if (!has_lane(inverted, place)) continue;
            for (const unsigned lane : EachLane(lanes))
                invert(place, lane, warp_.taints().bits_of(operand, lane) & pattern);
        }
        instruction_.handler(instruction_, registers_, lanes, warp_);
    }

    std::uint64_t value(std::size_t place, unsigned lane) const {
        const Slot slot = instruction_.operand[place];
        const unsigned bytes = details_.operands[place].bytes;
        if (bytes == 0) return has_lane(registers_.predicate(slot), lane) ? 1 : 0;
        if (bytes == 8) return registers_.cells<std::uint64_t>(slot)[lane];
        return registers_.cells<std::uint32_t>(slot)[lane] & low_bits(bytes * 8);
    }

private:
    void invert(std::size_t place, unsigned lane, std::uint64_t bits) {
        const Slot slot = instruction_.operand[place];
        const unsigned bytes = details_.operands[place].bytes;
        if (bytes == 0) {
            registers_.predicate(slot) ^= static_cast<LaneMask>(bits) << lane;
        } else if (bytes == 8) {
            registers_.cells<std::uint64_t>(slot)[lane] ^= bits;
        } else {
            registers_.cells<std::uint32_t>(slot)[lane] ^= static_cast<std::uint32_t>(bits);
        }
    }

    Instruction instruction_;
    const Details& details_;
    Warp& warp_;
    alignas(kSlotAlignment)
        std::array<std::array<std::byte, sizeof(Lanes<std::uint64_t>)>, kMostOperands> file_;
    Registers registers_;
};

OutputBits find_moved_bits(const Instruction& instruction, const Details& details, Warp& warp,
                           unsigned tainted_inputs, LaneMask lanes) {
    Experiment plain(instruction, details, warp);
    Experiment changed(instruction, details, warp);
    plain.run(0, lanes);
    OutputBits bits{};
    const auto invert = [&](unsigned inverted, std::uint64_t pattern) {
        changed.run(inverted, lanes, pattern);
        for (std::size_t place = 0; place < details.operands.size(); ++place) {
            if (!details.operands[place].is_output) continue;
            for (const unsigned lane : EachLane(lanes)) {
                bits[place][lane] |= plain.value(place, lane) ^ changed.value(place, lane);
            }
        }
    };
    for (unsigned inverted = tainted_inputs; inverted != 0;
         inverted = (inverted - 1) & tainted_inputs)
        invert(inverted, ~std::uint64_t{0});
    // A test for equality may come out otherwise for only one value of a bit-field.
    if (details.opcode == Opcode::Setp && details.flow == Flow::Computes) {
        for (std::uint64_t byte = 1; byte < 0xFF; ++byte) invert(tainted_inputs, byte * kEachByte);
    }
    return bits;
}

/// Compilers copy padded structs with masks and with shifts by whole bytes. Anything else that
/// moves bits is arithmetic in disguise, such as a shift for a product with two.
bool is_arithmetic(const Details& details, std::uint64_t bits) {
    if (details.counted_as == InstructionClass::Hidden) return false;
    const Opcode opcode = details.opcode;
    const bool is_whole_bytes = bits == (bits & kEachByte) * 0xFF;
    return opcode == Opcode::Xor || opcode == Opcode::Not ||
           ((opcode == Opcode::Shl || opcode == Opcode::Shr) && !is_whole_bytes);
}

/// What is undefined among an instruction's inputs.
struct TaintedInputs {
    LaneMask lanes = 0;
    unsigned operands = 0;  ///< A bit for each of the first operands.
    /// All of it is bit-fields, on which compilers do arithmetic with the unset neighbours left in.
    bool is_bit_fields = true;
    Lanes<Taint> taints;  ///< For each of the lanes.
};

void find_tainted_inputs(const Details& details, const Taints& taints, LaneMask lanes,
                         TaintedInputs& found) {
    for (std::size_t place = 0; place < details.operands.size(); ++place) {
        const OperandRef& input = details.operands[place];
        const LaneMask tainted = input.is_output ? 0 : taints.lanes_of(input, lanes);
        for (const unsigned lane : EachLane(tainted)) {
            Taint taint = taints.taint_of(input.slot, lane);
            if (input.bytes == 0) taint.computed = 1;
            found.is_bit_fields &= taint.shares_byte != 0 && taint.computed == 0;
            if (!has_lane(found.lanes, lane) || taint.computed > found.taints[lane].computed)
                found.taints[lane] = taint;
        }
        found.lanes |= tainted;
        if (tainted != 0 && place < kMostOperands) found.operands |= 1U << place;
    }
}

void run_and_clear(const Instruction& instruction, const Details& details, LaneMask lanes,
                   Warp& warp) {
    instruction.handler(instruction, warp.registers(), lanes, warp);
    for (const OperandRef& operand : details.operands) {
        if (operand.is_output) warp.taints().clear(operand.slot, lanes);
    }
}

/// The unknown term that a move hands on to an output; 0 unless it only copies or selects. The
/// halves of a 64-bit value get names from which its own comes back when they are joined again.
Unknown find_copied_term(const Details& details, Warp& warp, std::size_t output, unsigned lane) {
    constexpr std::array<Unknown, 2> kHalves{0x243F6A8885A308D3U, 0x13198A2E03707344U};
    const std::vector<OperandRef>& operands = details.operands;
    const auto term = [&](std::size_t place) {
        return warp.taints().unknown_of(operands[place], lane);
    };
    const Opcode opcode = details.opcode;
    if (opcode == Opcode::Selp && operands.size() == 4) {
        const bool takes_first = has_lane(warp.registers().predicate(operands[3].slot), lane);
        return term(3) != 0 ? 0 : term(takes_first ? 1 : 2);
    }
    if (opcode != Opcode::Mov) return 0;
    if (operands.size() == 2) return operands[0].bytes == operands[1].bytes ? term(1 - output) : 0;
    if (operands.size() != 3 || operands[0].bytes != 8) return 0;
    if (output != 0) return term(0) ^ kHalves[output - 1];
    const Unknown whole = term(1) ^ kHalves[0];
    return term(1) != 0 && whole == (term(2) ^ kHalves[1]) ? whole : 0;
}

void run_moving(const Instruction& instruction, const Details& details, LaneMask lanes, Warp& warp,
                const TaintedInputs& inputs) {
    const OutputBits bits =
        find_moved_bits(instruction, details, warp, inputs.operands, inputs.lanes);
    std::array<Lanes<Unknown>, kMostOperands> terms;
    for (std::size_t place = 0; place < details.operands.size(); ++place) {
        if (!details.operands[place].is_output) continue;
        for (const unsigned lane : EachLane(inputs.lanes))
            terms[place][lane] = find_copied_term(details, warp, place, lane);
    }
    run_and_clear(instruction, details, lanes, warp);
    for (std::size_t place = 0; place < details.operands.size(); ++place) {
        if (!details.operands[place].is_output) continue;
        for (const unsigned lane : EachLane(inputs.lanes)) {
            Taint taint = inputs.taints[lane];
            if (!inputs.is_bit_fields && is_arithmetic(details, bits[place][lane]))
                taint.computed = 1;
            warp.taints().set(details.operands[place].slot, lane, bits[place][lane], taint,
                              terms[place][lane]);
        }
    }
}

void run_on_halves(const Instruction& instruction, const Details& details, LaneMask lanes,
                   Warp& warp, const TaintedInputs& inputs) {
    Lanes<std::uint64_t> bits{};
    for (const OperandRef& input : details.operands) {
        if (input.is_output) continue;
        for (const unsigned lane : EachLane(inputs.lanes))
            bits[lane] |= warp.taints().bits_of(input, lane);
    }
    run_and_clear(instruction, details, lanes, warp);
    for (const unsigned lane : EachLane(inputs.lanes)) {
        const std::uint64_t halves =
            ((bits[lane] & 0xFFFFU) != 0 ? 0xFFFFU : 0) | (bits[lane] > 0xFFFFU ? 0xFFFF0000U : 0);
        warp.taints().set(details.operands[0].slot, lane, halves, {inputs.taints[lane].origin, 1});
    }
}

// An exclusive scan of integers is often the inclusive one less the thread's own item, unset or
// not.
void run_summing(const Instruction& instruction, const Details& details, LaneMask lanes, Warp& warp,
                 const TaintedInputs& inputs) {
    const std::vector<OperandRef>& operands = details.operands;
    const bool adds = details.opcode == Opcode::Add;
    Lanes<Unknown> terms{};
    for (const unsigned lane : EachLane(inputs.lanes)) {
        const Unknown left = operands.size() == 3 ? warp.taints().unknown_of(operands[1], lane) : 0;
        const Unknown right = warp.taints().unknown_of(operands.back(), lane);
        terms[lane] = adds ? left + right : left - right;
    }
    run_and_clear(instruction, details, lanes, warp);
    for (const unsigned lane : EachLane(inputs.lanes)) {
        if (terms[lane] == 0) continue;
        warp.taints().set(operands[0].slot, lane, low_bits(operands[0].bytes * 8),
                          {inputs.taints[lane].origin, 1}, terms[lane]);
    }
}

void run_computing(const Instruction& instruction, const Details& details, LaneMask lanes,
                   Warp& warp, const TaintedInputs& inputs) {
    run_and_clear(instruction, details, lanes, warp);
    for (const OperandRef& operand : details.operands) {
        if (!operand.is_output) continue;
        for (const unsigned lane : EachLane(details.flow == Flow::Mixes ? lanes : inputs.lanes)) {
            const unsigned source = has_lane(inputs.lanes, lane) ? lane : first_lane(inputs.lanes);
            warp.taints().spoil(operand, lane_bit(lane), {inputs.taints[source].origin, 1});
        }
    }
}

}  // namespace

void run_with_taints(const Instruction& instruction, LaneMask lanes, Warp& warp) {
    const Details& details = warp.worker().code().details[instruction.index];
    if (instruction.guard != kUnguarded) {
        require_defined(warp, instruction, {instruction.guard, 0}, lanes, ValueUse::Branch);
        lanes &= warp.registers().predicate(instruction.guard) ^ instruction.guard_flip;
        if (lanes == 0) return;
    }
    if (details.flow == Flow::Own) {
        const bool jumps_by_value = details.control == Control::Jumps || details.call;
        if (!details.operands.empty() && (details.memory || jumps_by_value)) {
            require_defined(warp, instruction, details.operands[0], lanes,
                            details.memory ? ValueUse::Address : ValueUse::Branch);
        }
        instruction.handler(instruction, warp.registers(), lanes, warp);
        return;
    }
    TaintedInputs inputs;
    find_tainted_inputs(details, warp.taints(), lanes, inputs);
    const bool is_followed_bit_by_bit =
        details.flow == Flow::Moves || (inputs.is_bit_fields && details.flow != Flow::Mixes);
    if (inputs.lanes == 0) {
        run_and_clear(instruction, details, lanes, warp);
    } else if (is_followed_bit_by_bit && details.operands.size() <= kMostOperands) {
        run_moving(instruction, details, lanes, warp, inputs);
    } else if (details.flow == Flow::Sums) {
        run_summing(instruction, details, lanes, warp, inputs);
    } else if (details.flow == Flow::Halves) {
        run_on_halves(instruction, details, lanes, warp, inputs);
    } else {
        run_computing(instruction, details, lanes, warp, inputs);
    }
}

}  // namespace warpschool::machine
