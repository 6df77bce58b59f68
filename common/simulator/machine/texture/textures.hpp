/// @file
/// Texture and surface objects: how a kernel's handle leads to texels.
#pragma once

#include <array>
#include <cstdint>
#include <map>

namespace warpschool::machine {

/// What happens beyond an edge. In the order of cudaTextureAddressMode.
enum class AddressMode : std::uint8_t { Wrap, Clamp, Mirror, Border };

/// In the order of cudaChannelFormatKind.
enum class ChannelKind : std::uint8_t { Signed, Unsigned, Float };

/// What a texture object was made over.
enum class TextureSource : std::uint8_t { Linear, Pitched, Array };

inline constexpr unsigned kCubeFaces = 6;

/// Texels in device memory, and the way to read them.
struct Texture {
    TextureSource source = TextureSource::Array;
    std::uint64_t address = 0;
    /// Along x, y and z; 0 for an axis that it lacks. Layers and a cube's faces lie along z.
    std::array<std::uint32_t, 3> size{};
    std::uint64_t pitch = 0;  ///< The bytes from one row to the next.
    bool is_layered = false;
    bool is_cubemap = false;
    bool is_surface = false;

    ChannelKind kind = ChannelKind::Float;
    std::uint8_t channels = 1;
    std::uint8_t channel_bytes = 4;

    std::array<AddressMode, 3> address_modes{};
    std::array<std::uint32_t, 4> border{};  ///< The bits of each channel, as a read returns them.
    bool has_unit_coordinates = false;      ///< They run from 0 to 1, whatever the size.
    bool is_filtered = false;
    bool has_unit_values = false;  ///< Integers are read as floats of magnitude up to 1.

    unsigned texel_bytes() const { return unsigned{channels} * channel_bytes; }

    /// How many texels lie along an axis; 1 if it lacks that axis.
    std::int64_t length(unsigned axis) const { return size[axis] == 0 ? 1 : size[axis]; }

    /// The address of a texel that lies inside it.
    std::uint64_t address_of(std::int64_t x, std::int64_t y, std::int64_t z) const {
        return address + (z * length(1) + y) * pitch + x * texel_bytes();
    }
};

/// The objects that exist, under handles that are never 0 and never reused.
class Textures {
public:
    std::uint64_t add(const Texture& texture) {
        textures_.emplace(++last_handle_, texture);
        return last_handle_;
    }

    void remove(std::uint64_t handle) { textures_.erase(handle); }

    /// The object with this handle, or null.
    const Texture* find(std::uint64_t handle) const {
        const auto entry = textures_.find(handle);
        return entry != textures_.end() ? &entry->second : nullptr;
    }

    /// True if the handle named an object that is now gone.
    bool was_removed(std::uint64_t handle) const {
        return handle != 0 && handle <= last_handle_ && find(handle) == nullptr;
    }

private:
    std::map<std::uint64_t, Texture> textures_;
    std::uint64_t last_handle_ = 0;
};

}  // namespace warpschool::machine
