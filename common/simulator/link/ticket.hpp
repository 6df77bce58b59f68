/// @file
/// What an IPC handle or a shareable descriptor holds.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace warpschool::link {

/// Names something that one process of a program offers to the others. It passes through the
/// program's hands, so a device trusts none of it.
struct Ticket {
    enum Purpose : std::uint32_t { kAllocation = 1, kEvent, kMappable, kPool, kPooled };

    std::uint32_t purpose = 0;
    std::uint32_t device = 0;
    std::int32_t process = 0;   ///< The one that offers it.
    std::int32_t segment = -1;  ///< Of System V shared memory. A pool has none.
    std::uint64_t bytes = 0;
    std::uint64_t key = 0;     ///< Random, as the number of a segment can be used again.
    std::uint64_t detail = 0;  ///< The key of its pool, or its kind of compression.
    std::uint64_t check = 0;   ///< Tells a ticket from any other bytes.

    /// What `check` must be.
    std::uint64_t checksum() const {
        std::uint64_t sum = 0;
        for (const std::uint64_t part :
             {std::uint64_t{purpose}, std::uint64_t{device}, static_cast<std::uint64_t>(process),
              static_cast<std::uint64_t>(segment), bytes, key, detail}) {
            sum = (sum ^ (sum >> 31U) ^ part) * 0x9E3779B97F4A7C15U + 1;
        }
        return sum;
    }
};

}  // namespace warpschool::link
