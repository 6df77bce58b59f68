/// @file
/// A matrix in one place, on its way from some of a warp's registers to others.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simulator/machine/instruction.hpp"
#include "simulator/machine/memory/storage.hpp"

namespace warpschool::machine::tensor {

/// Which elements of a matrix one register holds.
struct Holding {
    Lanes<std::uint16_t> first;  ///< Each lane's element in the lowest bits.
    unsigned count = 1;          ///< How many a lane holds.
    unsigned step = 1;           ///< From the index of one to that of the next.
    unsigned bits = 32;          ///< Of each.

    bool operator==(const Holding&) const = default;
};

/// Elements, and which of them are undefined.
class Matrix {
public:
    static constexpr unsigned kMostElements = 1024;

    std::uint64_t& operator[](unsigned index) { return elements_[index]; }
    std::uint64_t operator[](unsigned index) const { return elements_[index]; }

    bool has_taints() const { return !taints_.empty(); }

    /// Its origin is 0 for a defined element.
    Taint taint_at(unsigned index) const { return has_taints() ? taints_[index] : Taint{}; }
    void spoil(unsigned index, Taint taint);

    /// Takes in the elements of one register.
    void collect(Warp& warp, Slot source, const Holding& holding);

    /// Fills one register in every lane.
    void deal(Warp& warp, Slot target, const Holding& holding) const;

private:
    std::array<std::uint64_t, kMostElements> elements_;
    std::vector<Taint> taints_;  ///< Empty while every element is defined.
};

}  // namespace warpschool::machine::tensor
