#include "simulator/runtime/texture_objects.hpp"

#include <cstring>

#include "simulator/runtime/device_properties.hpp"
#include "simulator/runtime/texel_format.hpp"

namespace warpschool::runtime {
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
        fail(cudaErrorInvalidValue, trace::FindingKind::BadPointer,
             phrase("texture.bad-pointer", this_call().name()),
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
    texture.is_cubemap = (array.flags & cudaArrayCubemap) != 0;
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

/// The driver API accepts what these rule out.
void require_usual_modes(const machine::Texture& texture, bool asks_to_scale) {
    const bool is_integer = texture.kind != machine::ChannelKind::Float;
    if (texture.is_filtered && is_integer && !texture.has_unit_values) {
        fail(cudaErrorInvalidFilterSetting, trace::FindingKind::Api, phrase("texture.filter"),
             phrase("texture.filter.advice"));
    }
    if (asks_to_scale && !texture.has_unit_values) {
        fail(cudaErrorInvalidNormSetting, trace::FindingKind::Api, phrase("texture.read-mode"),
             phrase("texture.read-mode.advice"));
    }
}

void set_texture_modes(machine::Texture& texture, const cudaTextureDesc& how) {
    if (how.sRGB != 0) throw Refusal{phrase("feature.srgb")};
    if (texture.is_cubemap && how.seamlessCubemap != 0 && how.filterMode == cudaFilterModeLinear)
        throw Refusal{phrase("feature.seamless-cubemaps")};
    texture.has_unit_coordinates = how.normalizedCoords != 0 || texture.is_cubemap;
    texture.is_filtered = how.filterMode == cudaFilterModeLinear;
    const bool asks_to_scale = how.readMode == cudaReadModeNormalizedFloat;
    texture.has_unit_values =
        asks_to_scale && texture.kind != machine::ChannelKind::Float && texture.channel_bytes < 4;
    if (this_call().api() == Api::Runtime) require_usual_modes(texture, asks_to_scale);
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

}  // namespace

std::uint64_t make_texture(Runtime& runtime, const TextureRequest& request) {
    machine::Texture texture = texture_over(runtime, request.resource);
    set_texture_modes(texture, request.how);
    return add_texture(runtime, texture, request);
}

std::uint64_t make_surface(Runtime& runtime, const cudaResourceDesc& resource) {
    require(resource.resType == cudaResourceTypeArray);
    machine::Texture surface = texture_over(runtime, resource);
    surface.is_surface = true;
    return add_texture(runtime, surface, {resource, {}});
}

void destroy_texture(Runtime& runtime, std::uint64_t handle) {
    runtime.devices.current().textures.remove(handle);
    runtime.devices.current().texture_requests.erase(handle);
}

const TextureRequest& request_behind(Runtime& runtime, std::uint64_t handle) {
    const Device& device = runtime.devices.current();
    require(device.texture_requests.contains(handle));
    return device.texture_requests.at(handle);
}

}  // namespace warpschool::runtime
