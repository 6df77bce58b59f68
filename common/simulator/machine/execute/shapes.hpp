/// @file
/// The shapes that one host thread has seen in a launch.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "simulator/machine/access.hpp"

namespace warpschool::machine {

/// What one memory instruction knows of its own shapes.
struct ShapeHabit {
    /// Addresses that come from data would fill the table with shapes that never come again.
    std::uint8_t new_shapes_left = 32;
    std::uint8_t doubt = 0;  ///< Grows with each miss since it ran out of those.
};

/// Keeps each shape once, so that one address stands for it.
class Shapes {
public:
    /// The shape of an aligned access. Null if it is not kept.
    Shape* of(const Access& access, ShapeHabit& habit);

private:
    std::size_t place_of(const Access& access) const;
    void grow();

    std::vector<std::unique_ptr<Shape>> table_;  ///< Open addressing, at most half full.
    std::uint32_t count_ = 0;
};

}  // namespace warpschool::machine
