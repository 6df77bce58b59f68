#include "simulator/libraries/cusolver/orderings.hpp"

#include <Eigen/OrderingMethods>
#include <algorithm>
#include <numeric>

namespace warpschool::libraries::cusolver {
namespace {

/// For each row, itself and those that share an entry with it, sorted.
std::vector<std::vector<int>> neighbours_in(const Lines& rows) {
    std::vector<std::vector<int>> all(rows.size());
    for (int i = 0; i < std::ssize(rows); ++i) {
        all[i].push_back(i);
        for (const Cell& cell : rows[i]) {
            all[i].push_back(cell.index);
            all[cell.index].push_back(i);
        }
    }
    for (std::vector<int>& some : all) {
        std::ranges::sort(some);
        some.erase(std::unique(some.begin(), some.end()), some.end());
    }
    return all;
}

}  // namespace

Permutation banded_order(const Lines& rows) {
    const std::vector<std::vector<int>> neighbours = neighbours_in(rows);
    const auto by_degree = [&](std::vector<int> nodes) {
        std::ranges::stable_sort(nodes, {}, [&](int node) { return neighbours[node].size(); });
        return nodes;
    };
    Permutation order;
    std::vector<bool> is_placed(rows.size());
    const auto place = [&](int node) {
        if (!is_placed[node]) order.push_back(node);
        is_placed[node] = true;
    };
    std::vector<int> starts(rows.size());
    std::iota(starts.begin(), starts.end(), 0);
    std::size_t next = 0;
    for (const int start : by_degree(starts)) {
        for (place(start); next < order.size(); ++next)
            std::ranges::for_each(by_degree(neighbours[order[next]]), place);
    }
    std::ranges::reverse(order);
    return order;
}

Permutation minimum_degree_order(const Lines& rows) {
    const auto size = std::ssize(rows);
    Eigen::SparseMatrix<float> pattern(size, size);
    int column = 0;
    for (const std::vector<int>& some : neighbours_in(rows)) {
        pattern.startVec(column);
        for (const int row : some) pattern.insertBack(row, column) = 1;
        ++column;
    }
    pattern.finalize();
    Eigen::AMDOrdering<int>::PermutationType order;
    Eigen::AMDOrdering<int>()(pattern.selfadjointView<Eigen::Lower>(), order);
    return {order.indices().data(), order.indices().data() + size};
}

}  // namespace warpschool::libraries::cusolver
