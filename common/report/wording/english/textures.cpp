// Texture objects that cannot be made.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kTexturesEntries[] = {
    {"texture.channels",
     "{0} got channels of {1}, {2}, {3} and {4} bits, which no texture can have"},
    {"texture.channels.advice",
     "A texel has 1, 2 or 4 equal channels of 8, 16 or 32 bits. Pad a float3 to a float4, and "
     "keep a double as an int2."},
    {"texture.cube", "{0} cannot make a cubemap of {1} by {2} by {3} texels"},
    {"texture.cube.advice",
     "A cubemap's faces are square. Its depth is 6, or 6 for each layer if it is layered."},
    {"texture.bad-pointer", "{0} got a pointer that is not to live device memory"},
    {"texture.bad-pointer.advice",
     "Copy the data to the device, and give the resource the pointer from cudaMalloc."},
    {"texture.start",
     "a texture must start at a multiple of {0} bytes, and this one is {1} past one"},
    {"texture.start.advice",
     "Make the texture over the whole allocation, and add the offset to its coordinates."},
    {"texture.pitch", "a texture's pitch must be a multiple of {0} bytes, and this one is {1}"},
    {"texture.pitch.advice",
     "Allocate the rows with cudaMallocPitch, and pass on the pitch that it gives."},
    {"texture.filter", "cudaCreateTextureObject cannot filter a texture that is read as integers"},
    {"texture.filter.advice",
     "Store floats, or read 8-bit or 16-bit texels with cudaReadModeNormalizedFloat."},
    {"texture.read-mode", "cudaReadModeNormalizedFloat is only for integer texels of 8 or 16 bits"},
    {"texture.read-mode.advice",
     "Use cudaReadModeElementType. For coordinates from 0 to 1, set normalizedCoords."},
};

}  // namespace

Section textures() { return kTexturesEntries; }

}  // namespace warpschool::report::in_english
