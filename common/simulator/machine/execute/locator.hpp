/// @file
/// Finds where a warp's addresses lead, and weeds out the bad ones.
#pragma once

#include <cstdint>

#include "simulator/machine/access.hpp"
#include "simulator/machine/execute/regions.hpp"

namespace warpschool::machine {

/// Splits one execution of a memory instruction into valid accesses, one for each region:
/// `for (Locator locator(...); locator.next();) use(locator.access());`. Lanes with a bad address
/// are reported and left out. Observers hear of each access before the caller makes it.
class Locator {
public:
    /// Takes the addresses from the operation's register.
    Locator(Warp& warp, const Instruction& instruction, const MemoryOperation& operation,
            LaneMask lanes);

    /// Takes generic addresses from the caller.
    /// @param bytes For each lane: a power of two, up to 16.
    /// @param is_first False if this execution of the instruction has made an access already.
    Locator(Warp& warp, const Instruction& instruction, const MemoryOperation& operation,
            LaneMask lanes, const Lanes<std::uint64_t>& addresses, unsigned bytes,
            bool is_first = true);

    /// Moves to the next access. @return false if there is none.
    bool next();

    const Access& access() const { return access_; }

private:
    void begin(const Instruction& instruction, LaneMask lanes, unsigned bytes);
    std::uint64_t address_of(unsigned lane) const;
    bool measure(LaneMask lanes);
    void measure_deltas(LaneMask lanes);
    bool locate_quickly();
    bool locate_first_lane();
    bool is_one_place_on_stacks();
    bool locate_on_stacks();
    bool is_valid(const Region* region, std::uint64_t address) const;
    void enter(const Region& region);

    Warp& warp_;
    const MemoryOperation& operation_;
    Provenance& provenance_;
    const std::uint64_t* wide_ = nullptr;    ///< The addresses, less `bias_`; or else
    const std::uint32_t* narrow_ = nullptr;  ///< their low halves, less its.
    std::uint64_t bias_ = 0;
    LaneMask rest_ = 0;
    bool is_first_ = true;
    bool keeps_shape_ = false;
    std::uint32_t delta_bits_ = 0;  ///< The OR of the deltas, to check their alignment.
    Access access_;
};

}  // namespace warpschool::machine
