/// @file
/// Vector clocks over streams.
#pragma once

#include <cstdint>
#include <vector>

#include "simulator/clocks/counts.hpp"

namespace warpschool::order {

/// An operation, and the stream that it is in.
struct Point {
    std::uint32_t stream = 0;
    std::uint32_t operation = 0;  ///< Its index in the stream log.
    std::uint32_t device = 0;     ///< The stream's.
};

/// The last operation of each stream that is known to come before something. Copies are cheap.
class Clock {
public:
    bool empty() const { return ends_.empty(); }

    /// True if the operation is that one of its stream, or an earlier one.
    bool covers(Point point) const { return ends_.at(point.stream) > point.operation; }
    bool covers(const Clock& other) const { return ends_.includes(other.ends_); }

    /// True if it has come as far in that stream as the other has.
    bool is_level_with(const Clock& other, std::uint32_t stream) const {
        return ends_.at(stream) >= other.ends_.at(stream);
    }

    /// Adds an operation, which must be the latest of its stream.
    void add(Point point);
    /// The same for one that comes after all the others.
    void advance(Point point);
    void join(const Clock& other);

    /// Some of its operations, such that each of the others comes before one of them.
    std::vector<Point> heads() const;
    /// Leaves an operation out of heads(), when nothing needs to wait for it any more.
    void drop_head(Point point);

    /// The streams in which it has come further than another.
    std::vector<std::uint32_t> streams_beyond(const Clock& other) const;

private:
    /// @name By stream, one more than an operation.
    /// @{
    clocks::Counts ends_;
    clocks::Counts heads_;
    /// @}
};

}  // namespace warpschool::order
