/// @file
/// How much memory the machine has left for us.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace warpschool::support {

/// A limit on memory, in bytes.
struct MemoryRoom {
    std::uint64_t total = 0;
    std::uint64_t left = 0;  ///< Without swapping. Cached files give way, and so count as left.

    bool operator==(const MemoryRoom&) const = default;
};

/// Of the machine's memory and the limits of our control groups, the one with the least left.
/// @param root The folder that holds `proc` and `sys`.
/// @return nothing if the system tells of none.
std::optional<MemoryRoom> tightest_memory_room(const std::filesystem::path& root = "/");

}  // namespace warpschool::support
