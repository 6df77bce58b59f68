#include <algorithm>

#include "simulator/machine/analysis/analyses.hpp"

namespace warpschool::machine {
namespace {

/// What a register's value goes into.
enum Use : unsigned {
    kUsed = 1,
    kDecidesBranch = 2,
    kEndsLoop = 4,
    kIsCompared = 8,  ///< By a compare-and-swap.
    kIsShared = 16,   ///< It is stored as volatile, or compared with another volatile value.
};

bool is_volatile(const MemoryOperation& operation, AccessKind kind) {
    return operation.kind == kind && operation.declared == Strength::Volatile;
}

void mark_shared_values(const Code& code, PerRegister<unsigned>& uses) {
    PerRegister<bool> is_loaded(code);
    for (const MemoryOperation& operation : code.memory_operations) {
        if (operation.declared != Strength::Volatile) continue;
        const std::vector<OperandRef>& operands = code.details[operation.instruction].operands;
        for (std::size_t value = 1; value < operands.size(); ++value) {
            if (operation.kind == AccessKind::Load) is_loaded[operands[value].slot] = true;
            if (operation.kind == AccessKind::Store) uses[operands[value].slot] |= kIsShared;
        }
    }
    const auto is_loaded_input = [&](const OperandRef& operand) {
        return !operand.is_output && is_loaded[operand.slot];
    };
    for (const Details& details : code.details) {
        if (std::ranges::count_if(details.operands, is_loaded_input) < 2 ||
            details.opcode != Opcode::Setp)
            continue;
        for (const OperandRef& operand : details.operands) {
            if (is_loaded_input(operand)) uses[operand.slot] |= kIsShared;
        }
    }
}

bool is_compare_and_swap(const Code& code, const Details& details) {
    return details.memory && code.memory_operations[*details.memory].kind == AccessKind::Atomic &&
           details.operands.size() == 4;
}

unsigned uses_of_result(const Details& details, const PerRegister<unsigned>& uses) {
    unsigned found = 0;
    for (const OperandRef& operand : details.operands) {
        if (operand.is_output) found |= uses[operand.slot];
    }
    return found;
}

PerRegister<unsigned> find_uses(const Code& code) {
    PerRegister<unsigned> uses(code);
    mark_shared_values(code, uses);
    for (std::size_t index = 0; index < code.details.size(); ++index) {
        const Details& details = code.details[index];
        for (const OperandRef& operand : details.operands) {
            if (!operand.is_output) uses[operand.slot] |= kUsed;
        }
        const Slot guard = code.instructions[index].guard;
        if (guard != kUnguarded)
            uses[guard] |= kUsed | kDecidesBranch | (details.leaves_loop ? kEndsLoop : 0U);
        if (is_compare_and_swap(code, details)) uses[details.operands[2].slot] |= kIsCompared;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (auto details = code.details.rbegin(); details != code.details.rend(); ++details) {
            if (details->memory) continue;
            const unsigned found = uses_of_result(*details, uses);
            for (const OperandRef& input : details->operands) {
                if (input.is_output || (uses[input.slot] & found) == found) continue;
                uses[input.slot] |= found;
                changed = true;
            }
        }
    }
    return uses;
}

/// The register that an address is a fixed distance from. An atomic on a member of a structure gets
/// a register of its own, where a load adds the distance itself.
Slot base_of(const Code& code, const MemoryOperation& operation) {
    const auto is_constant = [&](const OperandRef& operand) {
        return std::ranges::any_of(code.presets, [&](const Preset& preset) {
            return preset.kind == Preset::Kind::Constant && preset.target.slot == operand.slot;
        });
    };
    Slot base = operation.address;
    for (std::uint32_t index = operation.instruction; index-- > 0;) {
        const Details& details = code.details[index];
        const std::vector<OperandRef>& operands = details.operands;
        if (operands.empty() || !operands[0].is_output || operands[0].slot != base) continue;
        if (details.opcode != Opcode::Add || operands.size() != 3 || !is_constant(operands[2]))
            break;
        base = operands[1].slot;
    }
    return base;
}

/// True if such an operation follows a load, on the same array.
template <class Predicate>
bool is_followed_by(const Code& code, const MemoryOperation& load, Predicate predicate) {
    return std::ranges::any_of(code.memory_operations, [&](const MemoryOperation& later) {
        if (later.instruction <= load.instruction || !predicate(later)) return false;
        return load.roots == kAnyRoot
                   ? later.address == load.address || base_of(code, later) == base_of(code, load)
                   : later.roots == load.roots;
    });
}

bool has_fence_between(const Code& code, std::uint32_t first, std::uint32_t last) {
    return std::any_of(code.details.begin() + first, code.details.begin() + last,
                       [](const Details& details) { return details.is_fence(); });
}

/// As in `if (v[t + 16] < v[t]) v[t] = v[t + 16]`, where a branch is decided and nothing awaited.
bool is_volatile_update(const Code& code, const MemoryOperation& load, unsigned use) {
    return (use & kIsShared) != 0 && is_followed_by(code, load, [&](const MemoryOperation& later) {
               return is_volatile(later, AccessKind::Store) &&
                      !has_fence_between(code, load.instruction, later.instruction);
           });
}

void classify_load(const Code& code, MemoryOperation& load, const PerRegister<unsigned>& uses) {
    const unsigned use = uses_of_result(code.details[load.instruction], uses);
    if ((use & kIsCompared) != 0) {
        load.strength = Strength::Signal;
        if (load.declared == Strength::Plain) load.purpose = Purpose::Guess;
        return;
    }
    if ((use & kDecidesBranch) == 0) return;
    const auto is_atomic = [](const MemoryOperation& later) {
        return later.kind == AccessKind::Atomic;
    };
    // It does no harm to repeat the atomic, or its own result has the last word.
    const auto settles = [&](const MemoryOperation& later) {
        return is_atomic(later) &&
               (later.is_idempotent ||
                (uses_of_result(code.details[later.instruction], uses) & kDecidesBranch) != 0);
    };
    if (load.declared == Strength::Plain && is_followed_by(code, load, is_atomic))
        load.purpose = Purpose::Peek;
    if (load.declared != Strength::Plain && load.purpose == Purpose::Data && (use & kEndsLoop) != 0)
        load.purpose = Purpose::Wait;
    const bool polls = load.declared == Strength::Volatile &&
                       ((use & kEndsLoop) != 0 ||
                        (may_be_global(code, load) && !is_volatile_update(code, load, use)));
    if (polls || is_followed_by(code, load, settles)) load.strength = Strength::Signal;
}

bool is_tally(const MemoryOperation& signal) {
    return signal.kind == AccessKind::Atomic && !signal.result_is_used &&
           signal.scope == Scope::Device;
}

void mark_stacked_loads(Code& code) {
    PerRegister<bool> is_stacked(code);
    const auto value_of = [&](const MemoryOperation& operation) {
        const std::vector<OperandRef>& operands = code.details[operation.instruction].operands;
        return operands.size() > 1 ? std::optional(operands[1].slot) : std::nullopt;
    };
    for (const MemoryOperation& store : code.memory_operations) {
        if (store.kind == AccessKind::Store && store.space == ptx::Space::Local && value_of(store))
            is_stacked[*value_of(store)] = true;
    }
    for (MemoryOperation& load : code.memory_operations)
        load.is_stacked = value_of(load) && is_stacked[*value_of(load)];
}

}  // namespace

// Programs from before C++ atomics poll with volatile loads, start a compare-and-swap loop with a
// plain one, and peek at a value to spare an atomic. All three are known by where the value goes.
// Other volatile loads are data, as in a reduction that counts on a warp running in step.
void classify_signals(Code& code) {
    for (MemoryOperation& operation : code.memory_operations)
        operation.declared = operation.strength;
    const PerRegister<unsigned> uses = find_uses(code);
    mark_stacked_loads(code);
    code.only_tallies = !code.communicates && !code.has_fences;
    for (const Details& details : code.details) {
        if (!details.memory) continue;
        MemoryOperation& operation = code.memory_operations[*details.memory];
        operation.result_is_used = uses_of_result(details, uses) != 0;
        if (operation.kind == AccessKind::Load) classify_load(code, operation, uses);
        operation.is_block_signal =
            operation.strength != Strength::Plain && may_be_global(code, operation);
        code.communicates |= operation.is_block_signal;
        code.only_tallies &= !operation.is_block_signal || is_tally(operation);
        code.listens |= operation.is_block_signal && operation.kind != AccessKind::Store &&
                        operation.result_is_used;
    }
    code.only_tallies &= code.communicates;
    for (MemoryOperation& operation : code.memory_operations)
        operation.is_block_signal &= code.listens;
}

}  // namespace warpschool::machine
