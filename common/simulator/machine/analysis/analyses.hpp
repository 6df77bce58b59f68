/// @file
/// What is worked out once about a kernel, so that checking costs little while it runs.
#pragma once

#include <cstdint>
#include <vector>

#include "simulator/machine/code.hpp"

namespace warpschool::machine {

/// Sets MemoryOperation::roots: which parameter, variable or array each address comes from.
void find_pointer_roots(Code& code);

/// Tells polls and flags from data, which PTX does not: sets MemoryOperation::strength and
/// result_is_used, is_stacked and is_block_signal, and Code::communicates, listens and
/// only_tallies. Needs the roots.
void classify_signals(Code& code);

/// Sets MemoryOperation::after_barriers.
void mark_accesses_after_barriers(Code& code);

/// Sets Code::has_partial_barriers.
void find_partial_barriers(Code& code);

/// Sets MemoryOperation::batch.
void batch_independent_loads(Code& code);

/// Fills Code::undefined_registers.
void find_undefined_registers(Code& code);

/// Fills Code::assumed_masks.
void find_assumed_masks(Code& code);

/// Sets Details::is_invariant. Needs the undefined registers.
void find_invariants(Code& code);

/// Moves loads next to each other where they can be one Burst, and fills Code::bursts.
void gather_bursts(Code& code);

/// Lets short-lived values share registers, and sets Instruction::spare_lanes. A slot then stands
/// for several values, so this comes after the analyses that know a value by its slot.
void share_temporaries(Code& code);

/// True if every path from each plain load uses its value for a store. An optimiser can then
/// neither drop the load nor move it behind a test. Calls are not followed.
bool are_all_loads_needed(const Code& code);

/// A value for each register of a kernel.
template <class T>
class PerRegister {
public:
    explicit PerRegister(const Code& code, const T& initial = {})
        : values_(code.register_bytes / kSlotAlignment, Held{initial}) {}

    T& operator[](Slot slot) { return values_[slot / kSlotAlignment].value; }
    const T& operator[](Slot slot) const { return values_[slot / kSlotAlignment].value; }

private:
    struct Held {
        T value;
    };
    std::vector<Held> values_;
};

/// How many instructions set each register. Being read before it is set counts as one more.
PerRegister<unsigned> count_writers(const Code& code);

/// True if an operation can reach global memory, as far as its roots tell.
bool may_be_global(const Code& code, const MemoryOperation& operation);

}  // namespace warpschool::machine
