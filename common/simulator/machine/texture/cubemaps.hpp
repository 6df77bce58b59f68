/// @file
/// A cubemap is read as a layered plane, once a direction is turned into a place on a face.
#pragma once

#include <optional>

#include "simulator/machine/decode/decoding.hpp"

namespace warpschool::machine::texture {

/// Takes `.cube` or `.acube`, and emits the step that finds the face.
/// @param place The instruction's `[handle, {direction}]`.
/// @return The same as an `.a2d` instruction would name it; nothing if it has neither modifier.
std::optional<ptx::Operand> take_cube(Decoding& decoding, const ptx::Operand& place);

}  // namespace warpschool::machine::texture
