/// @file
/// What a device tells of the launch that it is running.
#pragma once

#include <array>
#include <cstdint>

namespace warpschool::trace {

/// The file of kProgressVariable holds these bytes. It changes only while launches run.
struct Progress {
    std::uint64_t launches = 0;  ///< Those that have started. The rest is of the last of them.
    std::uint64_t blocks = 0;
    std::uint64_t blocks_done = 0;
    std::uint64_t milliseconds = 0;  ///< For which it has run.
    std::array<char, 256> kernel{};  ///< The start of its demangled name, and then zeros.

    bool operator==(const Progress&) const = default;
};

}  // namespace warpschool::trace
