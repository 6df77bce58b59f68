/// @file
/// Turns coordinates into the texels that a read needs, and their weights, as an H100 does.
#pragma once

#include <array>
#include <cstdint>

#include "simulator/machine/lanes.hpp"
#include "simulator/machine/texture/textures.hpp"

namespace warpschool::machine::texture {

/// A tap's weight is a fraction of this.
inline constexpr int kWeightBits = 8;
inline constexpr int kWholeWeight = 1 << kWeightBits;

/// The corners of a square, and of a cube.
inline constexpr unsigned kSliceTaps = 4;
inline constexpr unsigned kMostTaps = 8;

/// One texel of each lane's read.
struct Tap {
    Lanes<std::uint64_t> addresses;
    Lanes<std::int32_t> weights;
    LaneMask weighed;  ///< The lanes in which it has a weight. The others do not read it.
    LaneMask inside;   ///< Of those, the ones that meet a texel, and not the border's colour.
};

/// With x fastest, then y, then z.
struct Taps {
    unsigned count;
    std::array<Tap, kMostTaps> corners;
};

/// The places that an instruction names.
struct Coordinates {
    unsigned axes;
    /// The registers of x, y and z. A layer is z, and a missing one holds 0.
    std::array<const std::uint32_t*, 3> along;
    LaneMask lanes;
};

/// The one nearest texel, or for a filtered texture the 4 or 8 round the place.
Taps taps_to_sample(const Texture& texture, const Coordinates& place);

/// The four texels round a place, with equal weights.
Taps taps_to_gather(const Texture& texture, const Coordinates& place);

/// The texel whose indices the coordinates are, or the border if there is none.
Taps taps_to_fetch(const Texture& texture, const Coordinates& place);

}  // namespace warpschool::machine::texture
