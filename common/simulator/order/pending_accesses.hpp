/// @file
/// The accesses to one allocation that the host has not waited for.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "simulator/order/access.hpp"

namespace warpschool::order {

/// Keeps accesses so that they can be found by their stream, and by where their bytes lie.
class PendingAccesses {
public:
    /// One stream keeps this many accesses apart. Older ones are merged, under the earliest of
    /// their times, which can hide a fault but never invent one.
    static constexpr std::size_t kAccessesPerStream = 32;

    /// Oldest first.
    const std::list<Access>& all() const { return all_; }

    /// True if all of them are known to come before an operation. False tells nothing.
    bool all_precede(const Clock& clock) const {
        return all_.empty() || (last_of_all_ && clock.covers(*last_of_all_));
    }

    /// Those that need an order with such an effect, and may touch the range. Latest first.
    std::vector<const Access*> rivals(Effect effect, machine::ByteSet::Range range) const;

    /// @param access It must have some bytes.
    /// @param clock Its operation's.
    void add(Access access, const Clock& clock);

    /// Removes the accesses that `finished` covers in some streams, and returns them, oldest first.
    std::list<Access> take(const std::vector<std::uint32_t>& streams, const Clock& finished);

    bool has_stream(std::uint32_t stream) const { return by_stream_.contains(stream); }

private:
    struct Entry {
        std::list<Access>::iterator access;
        std::uint64_t serial = 0;
        machine::ByteSet::Range range;
    };

    /// The effect and the bit width of the range's length; then the range's start, and the serial.
    /// Among ranges of about one length, those that reach a byte start close before it.
    using Shelf = std::pair<Effect, unsigned>;
    using Place = std::tuple<Shelf, std::uint64_t, std::uint64_t>;

    static Place place_of(const Entry& entry);
    bool merge_oldest(std::vector<Entry>& entries, bool same_lines);

    std::list<Access> all_;
    std::map<std::uint32_t, std::vector<Entry>> by_stream_;  ///< Each oldest first.
    std::map<Place, Entry> by_place_;
    std::uint64_t serials_ = 0;
    std::optional<Point> last_of_all_;  ///< The latest, if all the others come before it.
};

}  // namespace warpschool::order
