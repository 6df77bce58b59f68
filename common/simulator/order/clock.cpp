#include "simulator/order/clock.hpp"

namespace warpschool::order {

void Clock::add(Point point) {
    ends_.set(point.stream, point.operation + 1);
    heads_.set(point.stream, point.operation + 1);
}

void Clock::advance(Point point) {
    heads_ = {};
    add(point);
}

void Clock::join(const Clock& other) {
    ends_.join(other.ends_);
    heads_.join(other.heads_);
}

std::vector<Point> Clock::heads() const {
    std::vector<Point> points;
    heads_.visit_beyond({}, [&](std::uint32_t stream, std::uint32_t end) {
        points.push_back({stream, end - 1});
        return true;
    });
    return points;
}

void Clock::drop_head(Point point) {
    if (heads_.at(point.stream) == point.operation + 1) heads_.set(point.stream, 0);
}

std::vector<std::uint32_t> Clock::streams_beyond(const Clock& other) const {
    std::vector<std::uint32_t> streams;
    ends_.visit_beyond(other.ends_, [&](std::uint32_t stream, std::uint32_t /*end*/) {
        streams.push_back(stream);
        return true;
    });
    return streams;
}

}  // namespace warpschool::order
