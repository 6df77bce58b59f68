/// @file
/// Turns texels into the values that a read returns, to the bit as an H100 does.
#pragma once

#include <array>
#include <cstdint>

#include "simulator/machine/texture/taps.hpp"

namespace warpschool::machine::texture {

/// One channel of a texel for each lane.
using Words = Lanes<std::uint32_t>;

/// One channel of each tap, as it lies in memory.
using Channels = std::array<Words, kMostTaps>;

/// A channel of the border's colour, as it would lie in memory.
std::uint32_t stored_border(const Texture& texture, unsigned channel);

/// The bits that an unfiltered read returns for a channel.
Words widen(const Texture& texture, const Words& stored);

/// The bits that a filtered read returns for a channel.
Words blend(const Texture& texture, const Taps& taps, const Channels& stored);

}  // namespace warpschool::machine::texture
