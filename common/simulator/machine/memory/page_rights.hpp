/// @file
/// Which devices may use each page of an allocation, where the program decides that itself.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace warpschool::machine {

/// The page table of reserved addresses, or of a pool's memory.
struct PageRights {
    static constexpr std::uint64_t kPageBytes = std::uint64_t{2} << 20U;

    /// Each set of devices has a bit for each.
    struct Page {
        bool is_mapped = false;
        std::uint8_t readers = 0;
        std::uint8_t writers = 0;
    };

    struct Denial {
        std::uint64_t offset;
        std::string_view why;  ///< A key of the sentence `mapping.denied`.
    };

    /// The first byte of a range that none of `devices` may use in that way.
    std::optional<Denial> deny(std::uint64_t offset, std::uint64_t bytes, std::uint32_t devices,
                               bool writes) const {
        for (std::uint64_t at = offset; at - offset < bytes; at = (at | (kPageBytes - 1)) + 1) {
            const Page& page = page_at(at);
            if (!page.is_mapped) return Denial{at, "unmapped"};
            if ((page.readers & devices) == 0) return Denial{at, "closed"};
            if (writes && (page.writers & devices) == 0) return Denial{at, "read-only"};
        }
        return std::nullopt;
    }

    const Page& page_at(std::uint64_t offset) const {
        return pages[std::min<std::uint64_t>(offset / kPageBytes, pages.size() - 1)];
    }

    std::vector<Page> pages;  ///< Never empty. The last stands for all that follow it.
};

}  // namespace warpschool::machine
