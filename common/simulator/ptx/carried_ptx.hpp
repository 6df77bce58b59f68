/// @file
/// Cubins that carry the PTX which they were made of, as the simulator runs no machine code.
///
/// Such a cubin is still a whole ELF image. The padding of its first 16 bytes holds a tag and the
/// image's length, and after the image come a 64-bit length and texts that each end in a null.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpschool::ptx {

/// How many bytes of a cubin carried_ptx_offset() and cubin_architecture() need to see.
inline constexpr std::size_t kCubinHeaderBytes = 64;

/// Whether the bytes begin as an ELF image for a GPU.
bool is_cubin(std::string_view start);

/// 80 for a cubin of sm_80.
int cubin_architecture(std::string_view header);

/// A cubin with no machine code in it.
std::string empty_cubin(int architecture);

/// The cubin with those texts added. With none, it is unchanged.
std::string carrying(std::string cubin, const std::vector<std::string>& texts);

/// Where the ELF image ends and the carried PTX begins, if there is any.
std::optional<std::uint32_t> carried_ptx_offset(std::string_view header);

/// The PTX that a card would take from a linker's input: from text, from a cubin that carries it,
/// or from each fatbin in an object or an archive. @throws Error if the input is damaged.
std::vector<std::string> ptx_in(std::string_view input, int capability);

}  // namespace warpschool::ptx
