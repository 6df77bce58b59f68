#include <algorithm>

#include "simulator/machine/analysis/analyses.hpp"

namespace warpschool::machine {
namespace {

bool reads(const Details& details, Slot slot, std::size_t from_operand = 0) {
    return std::any_of(details.operands.begin() + static_cast<std::ptrdiff_t>(from_operand),
                       details.operands.end(), [&](const OperandRef& operand) {
                           return !operand.is_output && operand.slot == slot;
                       });
}

bool is_only_counted_or_stored(const Code& code, Slot slot) {
    return std::ranges::all_of(code.details, [&](const Details& details) {
        return !reads(details, slot) || details.opcode == Opcode::Popc ||
               details.opcode == Opcode::St;
    });
}

/// What a kernel does with one mask.
enum class Reliance { None, Assumes, Adapts };

Reliance reliance_on(const Code& code, Slot mask) {
    Reliance reliance = Reliance::None;
    for (const Details& user : code.details) {
        if (!reads(user, mask)) continue;
        const bool only_names_members =
            user.counted_as == InstructionClass::Collective && !reads(user, mask, 1);
        if (!only_names_members) return Reliance::Adapts;
        const Opcode opcode = user.opcode;
        const bool is_ballot = opcode == Opcode::Vote && user.type == ptx::Type::B32;
        const bool gives_mask = opcode == Opcode::Match || is_ballot;
        if (gives_mask && !is_only_counted_or_stored(code, user.operands[1].slot))
            return Reliance::Adapts;
        if (gives_mask || opcode == Opcode::Shfl || opcode == Opcode::Redux)
            reliance = Reliance::Assumes;
    }
    return reliance;
}

}  // namespace

// Code that works with whichever lanes happen to be there has to look at the mask, to find a leader
// or a rank. A kernel that exchanges values under the mask, and never looks, expects certain lanes.
void find_assumed_masks(Code& code) {
    for (std::uint32_t index = 0; index < code.details.size(); ++index) {
        const Details& details = code.details[index];
        if (details.via != Via::OneCall || details.opcode != Opcode::Activemask) continue;
        const Reliance reliance = reliance_on(code, details.operands[0].slot);
        if (reliance == Reliance::Assumes) code.assumed_masks.push_back(index);
        if (reliance == Reliance::Adapts) {
            code.assumed_masks.clear();
            return;
        }
    }
}

}  // namespace warpschool::machine
