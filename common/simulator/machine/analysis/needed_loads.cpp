#include <algorithm>
#include <functional>
#include <map>

#include "simulator/machine/analysis/analyses.hpp"

namespace warpschool::machine {
namespace {

class RegisterSet {
public:
    RegisterSet(const Code& code, bool is_full)
        : words_(code.register_bytes / kSlotAlignment / 64 + 1, is_full ? ~std::uint64_t{0} : 0) {}

    bool has(Slot slot) const { return (words_[word_of(slot)] & bit_of(slot)) != 0; }
    void add(Slot slot) { words_[word_of(slot)] |= bit_of(slot); }
    void remove(Slot slot) { words_[word_of(slot)] &= ~bit_of(slot); }
    void intersect(const RegisterSet& other) {
        std::ranges::transform(words_, other.words_, words_.begin(), std::bit_and{});
    }

    bool operator==(const RegisterSet&) const = default;

private:
    static std::size_t word_of(Slot slot) { return slot / kSlotAlignment / 64; }
    static std::uint64_t bit_of(Slot slot) {
        return std::uint64_t{1} << (slot / kSlotAlignment % 64);
    }

    std::vector<std::uint64_t> words_;
};

/// Takes `needed` from after an instruction to before it.
/// @return false if it is a load that may go to waste.
bool step_back(const Code& code, std::uint32_t index, RegisterSet& needed) {
    const Details& details = code.details[index];
    const MemoryOperation* access =
        details.memory ? &code.memory_operations[*details.memory] : nullptr;
    const bool is_load = access != nullptr && access->kind == AccessKind::Load;
    bool are_results_needed = true;
    bool has_result = false;
    for (const OperandRef& operand : details.operands) {
        if (!operand.is_output) continue;
        has_result = true;
        are_results_needed &= needed.has(operand.slot);
        needed.remove(operand.slot);
    }
    const bool writes = access != nullptr && !is_load;
    // The optimiser may compute only the side of a choice that is taken.
    const bool chooses = code.instructions[index].guard != kUnguarded ||
                         details.opcode == Opcode::Selp || details.opcode == Opcode::Slct;
    if (!chooses && (writes || (has_result && are_results_needed))) {
        for (const OperandRef& operand : details.operands) {
            if (!operand.is_output) needed.add(operand.slot);
        }
    }
    return !is_load || access->declared != Strength::Plain || are_results_needed;
}

}  // namespace

// A register is needed where every path that ends uses its value for a store. A branch needs
// nothing, as the optimiser can turn it into a selection, and then drop that.
bool are_all_loads_needed(const Code& code) {
    const RegisterSet all(code, true);
    std::map<std::uint32_t, RegisterSet> at_block_start;
    bool are_all_needed = true;
    for (bool changed = true; changed && are_all_needed;) {
        changed = false;
        RegisterSet needed = all;
        for (auto index = static_cast<std::uint32_t>(code.details.size()); index-- > 0;) {
            const Details& details = code.details[index];
            if (details.control == Control::Leaves) needed = RegisterSet(code, false);
            if (details.control == Control::Jumps && code.instructions[index].guard == kUnguarded)
                needed = all;
            for (const std::uint32_t target : details.targets)
                needed.intersect(at_block_start.try_emplace(target, all).first->second);
            are_all_needed &= step_back(code, index, needed);
            if (!details.starts_block) continue;
            RegisterSet& known = at_block_start.try_emplace(index, all).first->second;
            changed |= known != needed;
            known = needed;
        }
    }
    return are_all_needed;
}

}  // namespace warpschool::machine
