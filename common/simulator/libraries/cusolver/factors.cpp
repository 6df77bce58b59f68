#include "simulator/libraries/cusolver/factors.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <queue>
#include <utility>

namespace warpschool::libraries::cusolver {
namespace {

constexpr int kNoStep = -1;

/// The column that LU is working on. Its rows are A's.
struct Column {
    explicit Column(std::size_t size) : values(size), step_of(size, kNoStep), is_held(size) {}

    void add(int row, double value) {
        values[row] += value;
        if (is_held[row] != 0) return;
        is_held[row] = 1;
        step_of[row] == kNoStep ? candidates.push_back(row) : steps.push(step_of[row]);
    }

    double take(int row) {
        is_held[row] = 0;
        return std::exchange(values[row], 0);
    }

    int pivot_row(int diagonal, double threshold) {
        const bool is_free = step_of[diagonal] == kNoStep;
        if (is_free && (threshold <= 0 || candidates.empty())) add(diagonal, 0);
        if (candidates.empty())
            add(static_cast<int>(std::ranges::find(step_of, kNoStep) - step_of.begin()), 0);
        const int largest =
            std::ranges::max(candidates, {}, [&](int row) { return std::abs(values[row]); });
        const bool keeps_diagonal =
            is_free && is_held[diagonal] != 0 &&
            !(std::abs(values[diagonal]) < threshold * std::abs(values[largest]));
        return keeps_diagonal ? diagonal : largest;
    }

    Values values;
    std::vector<int> step_of;  ///< In which a row was the pivot.
    std::vector<char> is_held;
    std::vector<int> candidates;  ///< The rows that it holds and that have not been pivots.
    std::priority_queue<int, std::vector<int>, std::greater<>> steps;  ///< Those of the others.
};

/// Rotates two sorted rows, and drops the first element of `row`, which that makes 0.
void rotate(std::vector<Cell>& kept, std::vector<Cell>& row, double cosine, double sine) {
    std::vector<Cell> upper(kept.size() + row.size());
    std::vector<Cell> lower(upper.size());
    std::size_t count = 0;
    for (auto one = kept.begin(), other = row.begin(); one != kept.end() || other != row.end();) {
        const bool has_one =
            one != kept.end() && (other == row.end() || one->index <= other->index);
        const int index = has_one ? one->index : other->index;
        const double x = has_one ? (one++)->value : 0;
        const double y = other != row.end() && other->index == index ? (other++)->value : 0;
        upper[count] = {index, cosine * x + sine * y};
        lower[count++] = {index, cosine * y - sine * x};
    }
    const auto end = static_cast<std::ptrdiff_t>(count);
    kept.assign(upper.begin(), upper.begin() + end);
    row.assign(lower.begin() + 1, lower.begin() + end);
}

}  // namespace

Lines transposed(const Lines& lines, int count) {
    Lines result(count);
    for (int line = 0; line < std::ssize(lines); ++line) {
        for (const Cell& cell : lines[line]) result[cell.index].push_back({line, cell.value});
    }
    return result;
}

Permutation inverse_of(const Permutation& permutation) {
    Permutation inverse(permutation.size());
    for (int k = 0; k < std::ssize(permutation); ++k) inverse[permutation[k]] = k;
    return inverse;
}

Values picked(const Values& x, const Permutation& p) {
    Values result;
    for (const int index : p) result.push_back(x[index]);
    return result;
}

Lines permuted(const Lines& rows, const Permutation& p, const Permutation& q) {
    const Permutation place = inverse_of(q);
    Lines result;
    for (const int row : p) {
        for (Cell& cell : result.emplace_back(rows[row])) cell.index = place[cell.index];
        std::ranges::stable_sort(result.back(), {}, &Cell::index);
    }
    return result;
}

Lu::Lu(const Lines& rows, const Pivoting& pivoting) : lower(rows.size()), upper(rows.size()) {
    const Lines columns = transposed(rows, static_cast<int>(rows.size()));
    Column column(rows.size());
    for (int j = 0; j < std::ssize(rows); ++j) {
        for (const Cell& cell : columns[j]) column.add(cell.index, cell.value);
        while (!column.steps.empty()) {
            const int step = column.steps.top();
            column.steps.pop();
            const double factor = column.take(p[step]);
            upper[j].push_back({step, factor});
            for (const Cell& cell : lower[step]) column.add(cell.index, -cell.value * factor);
        }
        p.push_back(column.pivot_row(j, pivoting.threshold));
        column.step_of[p[j]] = j;
        double pivot = column.take(p[j]);
        if (pivoting.boost != 0 && std::abs(pivot) <= pivoting.tiny) {
            pivot = pivoting.boost;
            is_boosted = true;
        }
        diagonal.push_back(pivot);
        for (const int row : std::exchange(column.candidates, {})) {
            const double value = column.take(row);
            if (row != p[j]) lower[j].push_back({row, value == 0 ? 0 : value / pivot});
        }
    }
    for (std::vector<Cell>& cells : lower) {
        for (Cell& cell : cells) cell.index = column.step_of[cell.index];
    }
}

Values Lu::solve(const Values& b) const {
    Values x = picked(b, p);
    for (std::size_t j = 0; j < x.size(); ++j) {
        for (const Cell& cell : lower[j]) x[cell.index] -= cell.value * x[j];
    }
    for (std::size_t j = x.size(); j-- > 0;) {
        x[j] /= diagonal[j];
        for (const Cell& cell : upper[j]) x[cell.index] -= cell.value * x[j];
    }
    return x;
}

Qr::Qr(const Lines& rows, int columns) : r_(columns), order_(rows.size()), rotations_(rows.size()) {
    const Lines sorted = transposed(transposed(rows, columns), static_cast<int>(rows.size()));
    // A row then meets few rows of R before it finds an empty one.
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, {},
                             [&](int i) { return sorted[i].empty() ? 0 : sorted[i][0].index; });
    for (const int i : order_) {
        for (std::vector<Cell> row = sorted[i]; !row.empty();) {
            const auto [k, y] = row.front();
            if (y == 0) {
                row.erase(row.begin());
                continue;
            }
            const double x = r_[k].empty() ? 0 : r_[k].front().value;
            const double length = std::hypot(x, y);
            rotations_[i].push_back({k, x / length, y / length});
            const bool fills_empty_row = r_[k].empty();
            rotate(r_[k], row, x / length, y / length);
            if (fills_empty_row) break;
        }
    }
}

Values Qr::solve(const Values& b) const {
    Values x(r_.size());
    for (const int i : order_) {
        double rest = b[i];
        for (const auto& [k, cosine, sine] : rotations_[i]) {
            const double kept = std::exchange(x[k], cosine * x[k] + sine * rest);
            rest = cosine * rest - sine * kept;
        }
    }
    const Values pivots = diagonal();
    for (std::size_t k = x.size(); k-- > 0;) {
        for (std::size_t at = 1; at < r_[k].size(); ++at)
            x[k] -= r_[k][at].value * x[r_[k][at].index];
        x[k] /= pivots[k];
    }
    return x;
}

Values Qr::diagonal() const {
    Values all;
    for (const std::vector<Cell>& row : r_) all.push_back(row.empty() ? 0 : row.front().value);
    return all;
}

}  // namespace warpschool::libraries::cusolver
