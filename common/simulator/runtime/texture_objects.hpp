/// @file
/// Texture and surface objects, for both APIs. A wrong request fails the call in progress.
#pragma once

#include "simulator/runtime/runtime.hpp"

namespace warpschool::runtime {

/// @name Each makes an object on the current device. @return Its handle.
/// @{
std::uint64_t make_texture(Runtime& runtime, const TextureRequest& request);
std::uint64_t make_surface(Runtime& runtime, const cudaResourceDesc& resource);
/// @}

/// A handle that names nothing is no error here.
void destroy_texture(Runtime& runtime, std::uint64_t handle);

/// What a texture or a surface was made from.
const TextureRequest& request_behind(Runtime& runtime, std::uint64_t handle);

}  // namespace warpschool::runtime
