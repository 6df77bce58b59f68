/// @file
/// What a thread has learnt of other threads through flags, locks and counters.
#pragma once

#include <cstdint>

#include "simulator/clocks/counts.hpp"

namespace warpschool::observers {

/// One release of a flag.
struct Stamp {
    std::uint32_t flag = 0;
    std::uint32_t count = 0;  ///< Of the flag's releases, with this one.
};

/// A vector clock whose components are addresses, not threads: for each flag, how many of its
/// releases have been seen. Copies share their contents.
class Knowledge {
public:
    bool empty() const { return seen_.empty(); }

    /// How many releases of a flag it has seen.
    std::uint32_t seen(std::uint32_t flag) const { return seen_.at(flag); }

    bool has(Stamp release) const { return seen(release.flag) >= release.count; }

    /// Learns all that another knows.
    void join(const Knowledge& other) { seen_.join(other.seen_); }

    /// Learns of one more release of a flag.
    void advance(std::uint32_t flag) { seen_.set(flag, seen(flag) + 1); }

private:
    clocks::Counts seen_;
};

}  // namespace warpschool::observers
