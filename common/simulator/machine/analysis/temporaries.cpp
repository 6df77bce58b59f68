// PTX gives nearly every value a register of its own, and a block's warps then overflow the host's
// cache. Values that live within one basic block take turns in a few registers instead.

#include <array>
#include <utility>

#include "simulator/machine/analysis/analyses.hpp"

namespace warpschool::machine {
namespace {

/// Where a register is named.
struct Life {
    bool is_seen = false;
    bool is_temporary = false;  ///< Set first, for all lanes, and never named outside that block.
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    Slot home = 0;
};

PerRegister<Life> find_lives(const Code& code) {
    PerRegister<Life> lives(code);
    for (const Routine& routine : code.routines) lives[routine.frame].is_seen = true;
    std::uint32_t block_start = 0;
    for (std::uint32_t index = 0; index < code.details.size(); ++index) {
        const Details& details = code.details[index];
        if (details.starts_block) block_start = index;
        // The race checker looks at a copy's values again when it lands.
        const bool is_copy =
            details.memory && code.memory_operations[*details.memory].route == Route::AsyncCopy;
        for (const OperandRef& operand : details.operands) {
            Life& life = lives[operand.slot];
            if (!life.is_seen) life = {true, code.instructions[index].guard == kUnguarded, index};
            life.last = index;
            life.is_temporary &= operand.bytes != 0 && !is_copy && !details.is_invariant &&
                                 life.first >= block_start &&
                                 (operand.is_output || life.first != index);
        }
    }
    return lives;
}

/// Lanes can wait only between runs, so no other lane has a value in such a register.
bool is_within_run(const Code& code, const Life& life) {
    const std::uint32_t end = code.run_ends[life.first];
    // Lanes that wait at the run's last instruction read their operands later.
    return life.is_temporary && life.last < end &&
           (life.last + 1 < end || code.details[life.last].control == Control::None);
}

}  // namespace

void share_temporaries(Code& code) {
    PerRegister<Life> lives = find_lives(code);
    std::array<std::vector<Slot>, 4> spare;
    const auto spare_for = [&](const OperandRef& operand) -> std::vector<Slot>& {
        return spare[(operand.bytes == 8 ? 2 : 0) +
                     (is_within_run(code, lives[operand.slot]) ? 1 : 0)];
    };
    // A call must not change its caller's registers, and saves only the callee's own.
    std::vector<bool> is_entry(code.details.size());
    for (const Routine& routine : code.routines) is_entry[routine.entry] = true;

    for (std::uint32_t index = 0; index < code.details.size(); ++index) {
        if (is_entry[index]) spare = {};
        Details& details = code.details[index];
        Instruction& instruction = code.instructions[index];
        for (const OperandRef& operand : details.operands) {
            Life& life = lives[operand.slot];
            if (!life.is_temporary || life.first != index) continue;
            std::vector<Slot>& slots = spare_for(operand);
            life.home = slots.empty() ? operand.slot : slots.back();
            if (!slots.empty()) slots.pop_back();
        }
        if (!details.operands.empty() && instruction.guard == kUnguarded &&
            is_within_run(code, lives[details.operands[0].slot]))
            instruction.spare_lanes = kAllLanes;
        if (details.memory) {
            Slot& address = code.memory_operations[*details.memory].address;
            if (lives[address].is_temporary) address = lives[address].home;
        }
        for (OperandRef& operand : details.operands) {
            Life& life = lives[operand.slot];
            if (!life.is_temporary) continue;
            if (life.last == index && std::exchange(life.is_seen, false))
                spare_for(operand).push_back(life.home);
            operand.slot = life.home;
        }
    }
}

}  // namespace warpschool::machine
