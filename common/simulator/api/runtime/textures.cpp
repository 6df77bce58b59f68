// Texture and surface objects.
#include "simulator/machine/texture/textures.hpp"

#include <cuda_runtime_api.h>
#include <cstring>

#include "simulator/api/entry.hpp"
#include "simulator/runtime/device_properties.hpp"
#include "simulator/runtime/texel_format.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

machine::Texture texture_with(machine::TextureSource source, const cudaChannelFormatDesc& format) {
    machine::Texture texture{.source = source};
    texture.channels = static_cast<std::uint8_t>(count_channels(format));
    texture.channel_bytes = static_cast<std::uint8_t>(format.x / 8);
    texture.kind = static_cast<machine::ChannelKind>(format.f);
    return texture;
}

std::uint64_t texture_start(const Runtime& runtime, const void* pointer, std::size_t alignment) {
    if (runtime.allocator.find(pointer) == nullptr) {
        fail(cudaErrorInvalidValue, trace::FindingKind::BadPointer, phrase("texture.bad-pointer"),
             phrase("texture.bad-pointer.advice"));
    }
    const auto address = reinterpret_cast<std::uint64_t>(pointer);
    if (address % alignment != 0) {
        fail(cudaErrorInvalidValue, trace::FindingKind::Misaligned,
             phrase("texture.start", alignment, address % alignment),
             phrase("texture.start.advice"));
    }
    return address;
}

machine::Texture texture_over_line(const Runtime& runtime, const cudaResourceDesc& resource) {
    const auto& line = resource.res.linear;
    machine::Texture texture = texture_with(machine::TextureSource::Linear, line.desc);
    texture.address =
        texture_start(runtime, line.devPtr, properties_of(runtime.card).textureAlignment);
    const std::size_t width = line.sizeInBytes / texture.texel_bytes();
    require(width <= static_cast<std::size_t>(
                         attribute_of(runtime.card, cudaDevAttrMaxTexture1DLinearWidth)));
    texture.size = {static_cast<std::uint32_t>(width)};
    return texture;
}

machine::Texture texture_over_rows(const Runtime& runtime, const cudaResourceDesc& resource) {
    const auto& rows = resource.res.pitch2D;
    const cudaDeviceProp card = properties_of(runtime.card);
    machine::Texture texture = texture_with(machine::TextureSource::Pitched, rows.desc);
    texture.address = texture_start(runtime, rows.devPtr, card.textureAlignment);
    if (rows.pitchInBytes % card.texturePitchAlignment != 0) {
        fail(cudaErrorInvalidValue, trace::FindingKind::Misaligned,
             phrase("texture.pitch", card.texturePitchAlignment, rows.pitchInBytes),
             phrase("texture.pitch.advice"));
    }
    const auto most = [&](int axis) {
        return static_cast<std::size_t>(card.maxTexture2DLinear[axis]);
    };
    require(rows.width <= most(0) && rows.height <= most(1) && rows.pitchInBytes <= most(2));
    texture.size = {static_cast<std::uint32_t>(rows.width),
                    static_cast<std::uint32_t>(rows.height)};
    texture.pitch = rows.pitchInBytes;
    return texture;
}

machine::Texture texture_over_array(const Array& array) {
    machine::Texture texture = texture_with(machine::TextureSource::Array, array.format);
    texture.address = array.allocation->info.address;
    texture.size = {static_cast<std::uint32_t>(array.extent.width),
                    static_cast<std::uint32_t>(array.extent.height),
                    static_cast<std::uint32_t>(array.extent.depth)};
    texture.pitch = array.box().width;
    texture.is_layered = (array.flags & cudaArrayLayered) != 0;
    return texture;
}

machine::Texture texture_over(const Runtime& runtime, const cudaResourceDesc& resource) {
    switch (resource.resType) {
        case cudaResourceTypeLinear: return texture_over_line(runtime, resource);
        case cudaResourceTypePitch2D: return texture_over_rows(runtime, resource);
        case cudaResourceTypeArray:
            return texture_over_array(runtime.arrays[resource.res.array.array]);
        case cudaResourceTypeMipmappedArray: throw Refusal{phrase("feature.mipmaps")};
        default: fail(cudaErrorInvalidValue);
    }
}

void set_texture_modes(machine::Texture& texture, const cudaTextureDesc& how) {
    if (how.sRGB != 0) throw Refusal{phrase("feature.srgb")};
    const bool is_integer = texture.kind != machine::ChannelKind::Float;
    texture.has_unit_coordinates = how.normalizedCoords != 0;
    texture.is_filtered = how.filterMode == cudaFilterModeLinear;
    texture.has_unit_values = how.readMode == cudaReadModeNormalizedFloat;
    const bool can_scale = is_integer && texture.channel_bytes < 4;
    if (texture.is_filtered && is_integer && !(can_scale && texture.has_unit_values)) {
        fail(cudaErrorInvalidFilterSetting, trace::FindingKind::Api, phrase("texture.filter"),
             phrase("texture.filter.advice"));
    }
    if (texture.has_unit_values && !can_scale) {
        fail(cudaErrorInvalidNormSetting, trace::FindingKind::Api, phrase("texture.read-mode"),
             phrase("texture.read-mode.advice"));
    }
    for (unsigned axis = 0; axis < 3; ++axis) {
        require(static_cast<unsigned>(how.addressMode[axis]) <= cudaAddressModeBorder);
        texture.address_modes[axis] = static_cast<machine::AddressMode>(how.addressMode[axis]);
    }
    if (texture.source != machine::TextureSource::Linear) {
        std::memcpy(texture.border.data(), how.borderColor, sizeof how.borderColor);
    }
}

std::uint64_t add_texture(Runtime& runtime, const machine::Texture& texture,
                          const TextureRequest& request) {
    Device& device = runtime.devices.current();
    const std::uint64_t handle = device.textures.add(texture);
    device.texture_requests[handle] = request;
    return handle;
}

// A handle that names nothing is no error here.
template <CallName Name>
cudaError_t destroy_texture(std::uint64_t handle) {
    return runtime_call<Name>([=](Runtime& runtime) {
        runtime.devices.current().textures.remove(handle);
        runtime.devices.current().texture_requests.erase(handle);
    });
}

const TextureRequest& request_behind(Runtime& runtime, std::uint64_t handle) {
    const Device& device = runtime.devices.current();
    require(device.texture_requests.contains(handle));
    return device.texture_requests.at(handle);
}

}  // namespace

WARPSCHOOL_EXPORT cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle,
                                                      const cudaResourceDesc* resource,
                                                      const cudaTextureDesc* how,
                                                      const cudaResourceViewDesc* view) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        require(handle != nullptr);
        if (view != nullptr) throw Refusal{phrase("feature.resource-views")};
        const cudaResourceDesc over = take(resource);
        machine::Texture texture = texture_over(runtime, over);
        const cudaTextureDesc modes = take(how);
        set_texture_modes(texture, modes);
        give(handle, add_texture(runtime, texture, {over, modes}));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* handle,
                                                      const cudaResourceDesc* resource) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        const cudaResourceDesc over = take(resource);
        require(handle != nullptr && over.resType == cudaResourceTypeArray);
        machine::Texture surface = texture_over(runtime, over);
        surface.is_surface = true;
        give(handle, add_texture(runtime, surface, {over, {}}));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) {
    return destroy_texture<__func__>(handle);
}

WARPSCHOOL_EXPORT cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) {
    return destroy_texture<__func__>(handle);
}

WARPSCHOOL_EXPORT cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                                               cudaTextureObject_t handle) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(resource, request_behind(runtime, handle).resource); });
}

WARPSCHOOL_EXPORT cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                                               cudaSurfaceObject_t handle) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(resource, request_behind(runtime, handle).resource); });
}

WARPSCHOOL_EXPORT cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* how,
                                                              cudaTextureObject_t handle) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(how, request_behind(runtime, handle).how); });
}
