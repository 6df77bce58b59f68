/// @file
/// Reads the containers that nvcc embeds in a program. Every function throws ptx::Error if its
/// input is malformed, and none reads outside the span that it is given.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "simulator/ptx/module.hpp"

namespace warpschool::ptx {

using Bytes = std::span<const std::byte>;

/// How many bytes is_fatbin() and fatbin_size() need to see.
inline constexpr std::size_t kFatbinHeaderBytes = 16;

/// One piece of code in a fatbin.
struct FatbinEntry {
    enum class Kind : std::uint8_t { Ptx, Elf };
    enum class Compression : std::uint8_t { None, Lz4, Zstd };

    Kind kind = Kind::Ptx;
    int architecture = 0;  ///< 80 for sm_80 and compute_80.
    Compression compression = Compression::None;
    Bytes stored{};                    ///< Points into the fatbin.
    std::uint64_t unpacked_bytes = 0;  ///< What a compressed entry says that it holds.
};

/// What ptxas gave a kernel.
struct KernelResources {
    std::string name;  ///< Mangled, as in the PTX.
    std::uint32_t registers = 0;
    std::uint32_t stack_bytes = 0;   ///< For each thread: local arrays, spills and calls.
    std::uint64_t shared_bytes = 0;  ///< Static shared memory.
};

/// Whether the bytes begin with a fatbin's magic number, of which they need hold only 4.
bool is_fatbin(Bytes start);

/// The size of a whole fatbin, header included, from its first kFatbinHeaderBytes.
std::size_t fatbin_size(Bytes header);

/// The PTX and machine code in a fatbin, in order. Other kinds of entry are left out.
std::vector<FatbinEntry> fatbin_entries(Bytes image);

/// The newest entry of a kind that is not too new for a card; null if there is none.
const FatbinEntry* newest_for(const std::vector<FatbinEntry>& entries, FatbinEntry::Kind kind,
                              int capability);

/// An entry's PTX text, without its padding, or its ELF image; decompressed if need be.
std::string contents_of(const FatbinEntry& entry);

/// The kernels of a machine-code ELF image, which may be one that is not linked yet.
std::vector<KernelResources> kernel_resources(Bytes elf);

}  // namespace warpschool::ptx
