#include "simulator/machine/execute/shapes.hpp"

#include <algorithm>
#include <utility>

namespace warpschool::machine {
namespace {

constexpr std::size_t kFirstShapeTable = 16;

// An instruction that keeps missing looks only once in so many accesses.
constexpr unsigned kDoubtOfMiss = 32;
constexpr unsigned kMostDoubt = 128;

constexpr Lanes<std::uint32_t> kLaneFactors = [] {
    Lanes<std::uint32_t> factors{};
    std::uint32_t factor = 1;
    for (std::uint32_t& own : factors) own = factor *= 0x9E3779B1U;
    return factors;
}();

}  // namespace

Shape* Shapes::of(const Access& access, ShapeHabit& habit) {
    if (habit.doubt > kMostDoubt) {
        --habit.doubt;
        return nullptr;
    }
    if (table_.size() <= std::size_t{2} * count_) grow();
    std::unique_ptr<Shape>& shape = table_[place_of(access)];
    if (!shape) {
        if (habit.new_shapes_left == 0 || count_ + 1 == 1U << Shape::kNumberBits) {
            habit.doubt += kDoubtOfMiss;
            return nullptr;
        }
        --habit.new_shapes_left;
        shape = std::make_unique<Shape>(access, ++count_);
    }
    if (habit.doubt != 0) --habit.doubt;
    return shape.get();
}

std::size_t Shapes::place_of(const Access& access) const {
    std::uint32_t sum = access.lanes + access.bytes;
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
        sum += static_cast<std::uint32_t>(access.delta[lane]) * kLaneFactors[lane];
    for (std::size_t place = sum * 0x9E3779B97F4A7C15U >> 40U;; ++place) {
        place &= table_.size() - 1;
        if (!table_[place]) return place;
        const Access& known = table_[place]->access;
        if (known.lanes == access.lanes && known.bytes == access.bytes &&
            known.delta == access.delta)
            return place;
    }
}

void Shapes::grow() {
    std::vector<std::unique_ptr<Shape>> old(std::max(kFirstShapeTable, 2 * table_.size()));
    old.swap(table_);
    for (std::unique_ptr<Shape>& shape : old) {
        if (!shape) continue;
        const std::size_t place = place_of(shape->access);
        table_[place] = std::move(shape);
    }
}

}  // namespace warpschool::machine
