#include "simulator/runtime/texel_format.hpp"

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/failure.hpp"

namespace warpschool::runtime {

unsigned count_channels(const cudaChannelFormatDesc& format) {
    if (format.f > cudaChannelFormatKindNone) throw Refusal{phrase("feature.texel-formats")};
    const int bits = format.x;
    const bool has_width =
        bits == 16 || bits == 32 || (bits == 8 && format.f != cudaChannelFormatKindFloat);
    const bool has_one_or_two =
        (format.y == 0 || format.y == bits) && format.z == 0 && format.w == 0;
    const bool has_four = format.y == bits && format.z == bits && format.w == bits;
    if (format.f == cudaChannelFormatKindNone || !has_width || !(has_one_or_two || has_four)) {
        fail(cudaErrorInvalidChannelDescriptor, trace::FindingKind::Api,
             phrase("texture.channels", this_call().name(), format.x, format.y, format.z, format.w),
             phrase("texture.channels.advice"));
    }
    return (format.x + format.y + format.z + format.w) / bits;
}

}  // namespace warpschool::runtime
