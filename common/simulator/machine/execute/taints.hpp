/// @file
/// Follows undefined bits through a warp's registers.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "simulator/machine/code.hpp"
#include "simulator/machine/memory/origins.hpp"
#include "simulator/machine/memory/storage.hpp"

namespace warpschool::machine {

/// Names the unknown term of an undefined integer, which is that term plus something defined. Names
/// add and subtract as their terms do, so a term that cancels, as in `(sum + x) - x`, leaves 0.
using Unknown = std::uint64_t;

/// Which bits of which registers are undefined. It costs nothing while there are none.
class Taints {
public:
    explicit Taints(const Code& code) : slots_(code.register_bytes / kSlotAlignment) {}

    bool any() const { return tainted_registers_ != 0; }
    void reset();

    /// Those of the lanes in which a register has undefined bits.
    LaneMask lanes_of(RegisterRef source, LaneMask lanes) const {
        if (!any()) return 0;
        const LaneMask marked = lanes_[source.slot / kSlotAlignment] & lanes;
        return marked == 0 ? 0 : lanes_within_width(source, marked);
    }

    /// A lane's undefined bits; for a predicate, bit 0.
    std::uint64_t bits_of(RegisterRef source, unsigned lane) const;

    /// The history of a lane that has undefined bits.
    Taint taint_of(Slot source, unsigned lane) const {
        return marks_[source / kSlotAlignment]->taints[lane];
    }

    /// A lane's unknown term, or 0 if it is defined.
    Unknown unknown_of(RegisterRef source, unsigned lane) const {
        return bits_of(source, lane) == 0 ? 0
                                          : marks_[source.slot / kSlotAlignment]->unknowns[lane];
    }

    /// Makes lanes of a register defined.
    void clear(Slot target, LaneMask lanes) {
        if (!any()) return;
        LaneMask& marked = lanes_[target / kSlotAlignment];
        if (marked != 0 && (marked &= ~lanes) == 0) --tainted_registers_;
    }

    /// Makes some bits of a lane undefined.
    /// @param unknown 0 for a term that has nothing in common with any other.
    void set(Slot target, unsigned lane, std::uint64_t bits, Taint taint, Unknown unknown = 0);

    /// Makes all of some lanes undefined.
    void spoil(RegisterRef target, LaneMask lanes, Taint taint);

    /// Remembers the term of an undefined value that a thread has put on its stack.
    void note_stacked(std::span<const std::byte> place, Unknown unknown);

    /// The term of an undefined value on a thread's stack. It is the same until the value changes.
    Unknown unknown_of_stacked(std::span<const std::byte> place);

    /// Lets the terms follow a copy within a thread's stack, as of a function's arguments.
    void copy_stacked(const std::byte* to, std::span<const std::byte> from);

private:
    struct Stacked {
        std::uint64_t value = 0;
        std::size_t bytes = 0;
        Unknown unknown = 0;
    };

    struct Marks {
        Lanes<std::uint64_t> bits;
        Lanes<Taint> taints;
        Lanes<Unknown> unknowns;
    };

    LaneMask lanes_within_width(RegisterRef source, LaneMask marked) const;

    std::size_t slots_;
    std::size_t tainted_registers_ = 0;
    std::uint64_t terms_ = 0;
    std::vector<LaneMask> lanes_;
    std::vector<std::unique_ptr<Marks>> marks_;
    std::unordered_map<const std::byte*, Stacked> stacked_;
};

/// Runs an instruction for the running path's lanes, in a warp that holds undefined bits.
void run_with_taints(const Instruction& instruction, LaneMask lanes, Warp& warp);

/// Emits a fault if a register is undefined in any of the lanes.
void require_defined(Warp& warp, const Instruction& instruction, RegisterRef source, LaneMask lanes,
                     ValueUse use);

/// Emits the fault that some lanes used an undefined value.
void emit_undefined_use(Warp& warp, const Instruction& instruction, Taint taint, LaneMask lanes,
                        ValueUse use);

}  // namespace warpschool::machine
