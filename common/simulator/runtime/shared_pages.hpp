/// @file
/// The pages behind managed and pinned memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>

#include "simulator/link/arena.hpp"

namespace warpschool::runtime {

/// The size of a page of the host.
std::uint64_t page_bytes();

/// Changes the protection of the program's pages between two addresses, for the call in progress.
/// @return false if the system refuses.
bool protect_pages(std::uint64_t start, std::uint64_t end, int protection);

/// Hands out pages of the arena. The program's view of them can be protected, and the device's
/// never is. Freed pages stay out of reach for a while, so that a late use of them is caught.
class SharedPages {
public:
    /// Whole pages.
    struct Block {
        std::uint64_t address = 0;     ///< The program's view.
        std::byte* backing = nullptr;  ///< The device's.
        std::uint64_t bytes = 0;
    };

    /// @param address Where the program has the arena.
    SharedPages(const link::Arena& arena, std::uint64_t address);

    /// @throws std::bad_alloc if the arena has not that much.
    Block allocate(std::uint64_t bytes);

    /// @param on_expiry Is called before the block's address can come to mean something else.
    void release(const Block& block, std::function<void()> on_expiry);

    /// Whether some of a range of the program's addresses lies in the arena.
    bool overlaps(std::uint64_t start, std::uint64_t bytes) const {
        return start < address_ + arena_.bytes() && address_ < start + bytes;
    }

private:
    struct Freed {
        Block block;
        std::function<void()> on_expiry;
    };

    void expire_oldest();

    link::Arena arena_;
    std::uint64_t address_;
    std::map<std::uint64_t, std::uint64_t> unused_;  ///< The length of each stretch, by its offset.
    std::deque<Freed> quarantine_;
};

}  // namespace warpschool::runtime
