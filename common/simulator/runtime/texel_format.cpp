#include "simulator/runtime/texel_format.hpp"

#include <algorithm>

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/failure.hpp"

namespace warpschool::runtime {
namespace {

/// The numbers that the driver gives to video, compressed and packed formats.
constexpr unsigned kFirstPackedFormat = 0x50;
constexpr unsigned kLastDriverFormat = 0xFF;

struct ChannelFormat {
    CUarray_format name;
    cudaChannelFormatKind kind;
    int bits;
};

constexpr ChannelFormat kChannelFormats[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
    {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
    {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
    {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
    {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
    {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
    {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
    {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32},
};

}  // namespace

unsigned count_channels(const cudaChannelFormatDesc& format) {
    if (format.f > cudaChannelFormatKindNone) throw Refusal{phrase("feature.texel-formats")};
    const int bits = format.x;
    const bool has_width =
        bits == 16 || bits == 32 || (bits == 8 && format.f != cudaChannelFormatKindFloat);
    const bool has_one_or_two =
        (format.y == 0 || format.y == bits) && format.z == 0 && format.w == 0;
    const bool has_four = format.y == bits && format.z == bits && format.w == bits;
    if (format.f == cudaChannelFormatKindNone || !has_width || !(has_one_or_two || has_four)) {
        const bool is_runtime = this_call().api() == Api::Runtime;
        fail(is_runtime ? cudaErrorInvalidChannelDescriptor : cudaErrorInvalidValue,
             trace::FindingKind::Api,
             phrase("texture.channels", this_call().name(), format.x, format.y, format.z, format.w),
             phrase("texture.channels.advice"));
    }
    return (format.x + format.y + format.z + format.w) / bits;
}

cudaChannelFormatDesc channels_of(CUarray_format format, unsigned count) {
    require(count <= 4 && format <= kLastDriverFormat);
    if (format >= kFirstPackedFormat) throw Refusal{phrase("feature.texel-formats")};
    const auto* found = std::ranges::find(kChannelFormats, format, &ChannelFormat::name);
    require(found != std::end(kChannelFormats));
    const auto bits = [&](unsigned channel) { return channel < count ? found->bits : 0; };
    return {bits(0), bits(1), bits(2), bits(3), found->kind};
}

CUarray_format driver_format_of(const cudaChannelFormatDesc& format) {
    const auto* found = std::ranges::find_if(kChannelFormats, [&](const ChannelFormat& known) {
        return known.kind == format.f && known.bits == format.x;
    });
    require(found != std::end(kChannelFormats));
    return found->name;
}

}  // namespace warpschool::runtime
