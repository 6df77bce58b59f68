// The driver API: texture and surface objects.
#include <algorithm>

#include "simulator/api/entry.hpp"
#include "simulator/runtime/texel_format.hpp"
#include "simulator/runtime/texture_objects.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

/// The flags that are a member each in the runtime's description.
constexpr std::pair<unsigned, int cudaTextureDesc::*> kTextureFlags[] = {
    {CU_TRSF_NORMALIZED_COORDINATES, &cudaTextureDesc::normalizedCoords},
    {CU_TRSF_SRGB, &cudaTextureDesc::sRGB},
    {CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION, &cudaTextureDesc::disableTrilinearOptimization},
    {CU_TRSF_SEAMLESS_CUBEMAP, &cudaTextureDesc::seamlessCubemap},
};

cudaResourceDesc for_runtime(const CUDA_RESOURCE_DESC& given) {
    require(given.flags == 0);
    cudaResourceDesc resource{};
    resource.resType = static_cast<cudaResourceType>(given.resType);
    if (given.resType == CU_RESOURCE_TYPE_LINEAR) {
        const auto& line = given.res.linear;
        resource.res.linear = {reinterpret_cast<void*>(line.devPtr),
                               channels_of(line.format, line.numChannels), line.sizeInBytes};
    } else if (given.resType == CU_RESOURCE_TYPE_PITCH2D) {
        const auto& rows = given.res.pitch2D;
        resource.res.pitch2D = {reinterpret_cast<void*>(rows.devPtr),
                                channels_of(rows.format, rows.numChannels), rows.width, rows.height,
                                rows.pitchInBytes};
    } else {
        resource.res.array.array = reinterpret_cast<cudaArray_t>(given.res.array.hArray);
    }
    return resource;
}

CUDA_RESOURCE_DESC for_driver(const cudaResourceDesc& kept) {
    CUDA_RESOURCE_DESC resource{};
    resource.resType = static_cast<CUresourcetype>(kept.resType);
    if (kept.resType == cudaResourceTypeLinear) {
        const auto& line = kept.res.linear;
        resource.res.linear = {reinterpret_cast<CUdeviceptr>(line.devPtr),
                               driver_format_of(line.desc), count_channels(line.desc),
                               line.sizeInBytes};
    } else if (kept.resType == cudaResourceTypePitch2D) {
        const auto& rows = kept.res.pitch2D;
        resource.res.pitch2D = {reinterpret_cast<CUdeviceptr>(rows.devPtr),
                                driver_format_of(rows.desc),
                                count_channels(rows.desc),
                                rows.width,
                                rows.height,
                                rows.pitchInBytes};
    } else {
        resource.res.array.hArray = reinterpret_cast<CUarray>(kept.res.array.array);
    }
    return resource;
}

/// Copies what both APIs' descriptions have under one name.
template <class To, class From>
To with_modes_of(const From& from) {
    To to{};
    const auto convert = []<class Mode>(Mode& mode, auto given) {
        mode = static_cast<Mode>(given);
    };
    for (unsigned axis = 0; axis < 3; ++axis) convert(to.addressMode[axis], from.addressMode[axis]);
    convert(to.filterMode, from.filterMode);
    convert(to.mipmapFilterMode, from.mipmapFilterMode);
    std::ranges::copy(from.borderColor, to.borderColor);
    to.maxAnisotropy = from.maxAnisotropy;
    to.mipmapLevelBias = from.mipmapLevelBias;
    to.minMipmapLevelClamp = from.minMipmapLevelClamp;
    to.maxMipmapLevelClamp = from.maxMipmapLevelClamp;
    return to;
}

cudaTextureDesc for_runtime(const CUDA_TEXTURE_DESC& given) {
    auto how = with_modes_of<cudaTextureDesc>(given);
    if ((given.flags & CU_TRSF_READ_AS_INTEGER) == 0) how.readMode = cudaReadModeNormalizedFloat;
    for (const auto& [flag, member] : kTextureFlags)
        how.*member = (given.flags & flag) != 0 ? 1 : 0;
    return how;
}

CUDA_TEXTURE_DESC for_driver(const cudaTextureDesc& kept) {
    auto how = with_modes_of<CUDA_TEXTURE_DESC>(kept);
    if (kept.readMode == cudaReadModeElementType) how.flags = CU_TRSF_READ_AS_INTEGER;
    for (const auto& [flag, member] : kTextureFlags) how.flags |= kept.*member != 0 ? flag : 0;
    return how;
}

template <CallName Name>
CUresult describe_resource(CUDA_RESOURCE_DESC* resource, std::uint64_t handle) {
    return driver_call<Name>([=](Runtime& runtime) {
        give(resource, for_driver(request_behind(runtime, handle).resource));
    });
}

}  // namespace

WARPSCHOOL_EXPORT CUresult cuTexObjectCreate(CUtexObject* handle,
                                             const CUDA_RESOURCE_DESC* resource,
                                             const CUDA_TEXTURE_DESC* how,
                                             const CUDA_RESOURCE_VIEW_DESC* view) {
    return driver_call<__func__>([=](Runtime& runtime) {
        require(handle != nullptr);
        const std::uint64_t texture =
            make_texture(runtime, {for_runtime(take(resource)), for_runtime(take(how))});
        if (view != nullptr) throw Refusal{phrase("feature.resource-views")};
        give(handle, texture);
    });
}

WARPSCHOOL_EXPORT CUresult cuSurfObjectCreate(CUsurfObject* handle,
                                              const CUDA_RESOURCE_DESC* resource) {
    return driver_call<__func__>([=](Runtime& runtime) {
        require(handle != nullptr);
        give(handle, make_surface(runtime, for_runtime(take(resource))));
    });
}

WARPSCHOOL_EXPORT CUresult cuTexObjectDestroy(CUtexObject handle) {
    return driver_call<__func__>([=](Runtime& runtime) { destroy_texture(runtime, handle); });
}

WARPSCHOOL_EXPORT CUresult cuSurfObjectDestroy(CUsurfObject handle) {
    return driver_call<__func__>([=](Runtime& runtime) { destroy_texture(runtime, handle); });
}

WARPSCHOOL_EXPORT CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC* resource,
                                                      CUtexObject handle) {
    return describe_resource<__func__>(resource, handle);
}

WARPSCHOOL_EXPORT CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC* resource,
                                                       CUsurfObject handle) {
    return describe_resource<__func__>(resource, handle);
}

WARPSCHOOL_EXPORT CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC* how, CUtexObject handle) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { give(how, for_driver(request_behind(runtime, handle).how)); });
}
