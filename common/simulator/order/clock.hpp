/// @file
/// Vector clocks over streams.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace warpschool::order {

/// An operation, and the stream that it is in.
struct Point {
    std::uint32_t stream = 0;
    std::uint32_t operation = 0;  ///< Its index in the stream log.
    std::uint32_t device = 0;     ///< The stream's.
};

/// The last operation of each stream that is known to come before something.
class Clock {
public:
    /// True if the operation is that one of its stream, or an earlier one.
    bool covers(Point point) const {
        const auto own = std::lower_bound(points_.begin(), points_.end(), point, by_stream);
        return own != points_.end() && own->stream == point.stream &&
               own->operation >= point.operation;
    }

    void add(Point point) {
        const auto own = std::lower_bound(points_.begin(), points_.end(), point, by_stream);
        if (own == points_.end() || own->stream != point.stream) {
            points_.insert(own, point);
        } else {
            own->operation = std::max(own->operation, point.operation);
        }
    }

    void join(const Clock& other) {
        for (const Point point : other.points_) add(point);
    }

    template <class Predicate>
    void drop_if(Predicate predicate) {
        std::erase_if(points_, predicate);
    }

    std::span<const Point> points() const { return points_; }

private:
    static bool by_stream(Point left, Point right) { return left.stream < right.stream; }

    std::vector<Point> points_;
};

}  // namespace warpschool::order
