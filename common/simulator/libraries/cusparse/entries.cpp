#include "simulator/libraries/cusparse/entries.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace warpschool::libraries::cusparse {
namespace {

using Row = std::span<Entry>;

Row row_of(Entries& entries, int i) {
    return {std::ranges::lower_bound(entries, i, {}, &Entry::i),
            std::ranges::upper_bound(entries, i, {}, &Entry::i)};
}

/// Null if nothing is stored there.
Number* find_in(Row row, int j) {
    const auto found = std::ranges::lower_bound(row, j, {}, &Entry::j);
    return found != row.end() && found->j == j ? &found->number : nullptr;
}

double value_in(Row row, int j) {
    const Number* found = find_in(row, j);
    return found != nullptr ? found->real() : 0;
}

}  // namespace

Column multiply(const Entries& entries, int rows, const Column& x) {
    Column product(rows);
    for (const Entry& entry : entries) product[entry.i] += times(entry.number, x[entry.j]);
    return product;
}

Triangle::Triangle(const Entries& entries, int order, bool is_lower, bool has_unit_diagonal)
    : reciprocals_(order, has_unit_diagonal ? 1 : 0) {
    for (const Entry& entry : entries) {
        if (entry.i == entry.j && !has_unit_diagonal) reciprocals_[entry.i] += entry.number;
        if (is_lower ? entry.i > entry.j : entry.i < entry.j) others_.push_back(entry);
    }
    std::ranges::stable_sort(others_, {},
                             [&](const Entry& one) { return is_lower ? one.i : -one.i; });
    for (Number& pivot : reciprocals_) pivot = pivot.imag() == 0 ? 1 / pivot.real() : 1.0 / pivot;
}

Column Triangle::solve(Column x) const {
    for (const auto& [i, j, number] : others_) x[i] -= times(number, times(x[j], reciprocals_[j]));
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = times(x[i], reciprocals_[i]);
    return x;
}

std::optional<int> missing_diagonal(const Entries& entries, int order) {
    int next = 0;
    for (const Entry& entry : entries) next += entry.i == next && entry.j == next ? 1 : 0;
    return next < order ? std::optional(next) : std::nullopt;
}

std::optional<int> incomplete_lu(Entries& entries, int order, const Boost& boost) {
    std::optional<int> first_zero;
    for (int i = 0; i < order; ++i) {
        const Row row = row_of(entries, i);
        for (Entry& entry : row) {
            if (entry.j >= i) break;
            const Row earlier = row_of(entries, entry.j);
            entry.number /= value_in(earlier, entry.j);
            for (const Entry& above : earlier) {
                Number* const below = above.j > entry.j ? find_in(row, above.j) : nullptr;
                if (below != nullptr) *below -= times(entry.number, above.number);
            }
        }
        Number* const pivot = find_in(row, i);
        if (pivot != nullptr && std::abs(*pivot) < boost.limit) *pivot = boost.value;
        if (!first_zero && value_in(row, i) == 0) first_zero = i;
    }
    return first_zero;
}

std::optional<int> incomplete_cholesky(Entries& entries, int order) {
    std::optional<int> first_zero;
    for (int i = 0; i < order; ++i) {
        const Row row = row_of(entries, i);
        for (Entry& entry : row) {
            if (entry.j > i) break;
            const Row earlier = row_of(entries, entry.j);
            double rest = entry.number.real();
            for (const Entry& left : earlier) {
                if (left.j < entry.j) rest -= left.number.real() * value_in(row, left.j);
            }
            entry.number = entry.j == i ? std::sqrt(rest) : rest / value_in(earlier, entry.j);
        }
        if (!first_zero && !(value_in(row, i) > 0)) first_zero = i;
    }
    return first_zero;
}

}  // namespace warpschool::libraries::cusparse
