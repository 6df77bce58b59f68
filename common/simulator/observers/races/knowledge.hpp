/// @file
/// What a thread has learnt of other threads through flags, locks and counters.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace warpschool::observers {

/// One release of a flag.
struct Stamp {
    std::uint32_t flag = 0;
    std::uint32_t count = 0;  ///< Of the flag's releases, with this one.
};

/// A vector clock whose components are addresses, not threads: for each flag, how many of its
/// releases have been seen. It stays small, as programs have few flags and very many threads.
/// Copies share their contents.
class Knowledge {
public:
    bool empty() const { return !seen_; }

    /// How many releases of a flag it has seen.
    std::uint32_t seen(std::uint32_t flag) const;

    bool has(Stamp release) const { return seen(release.flag) >= release.count; }

    /// Learns all that another knows.
    void join(const Knowledge& other) {
        if (!other.empty() && other.seen_ != seen_) merge(other);
    }

    /// Learns of one more release of a flag.
    void advance(std::uint32_t flag);

private:
    using Counts = std::vector<std::pair<std::uint32_t, std::uint32_t>>;  ///< Sorted by flag.

    void merge(const Knowledge& other);

    std::shared_ptr<const Counts> seen_;
};

}  // namespace warpschool::observers
