/// @file
/// Sparse matrices as lists of entries, and the arithmetic on them.
#pragma once

#include <optional>
#include <vector>

#include "simulator/libraries/core/typed_array.hpp"

namespace warpschool::libraries::cusparse {

/// One stored value. Indices count from 0.
struct Entry {
    int i = 0;
    int j = 0;
    Number number = 0;
};

using Entries = std::vector<Entry>;
using Column = std::vector<Number>;

Column multiply(const Entries& entries, int rows, const Column& x);

/// One side of a square matrix.
class Triangle {
public:
    Triangle(const Entries& entries, int order, bool is_lower, bool has_unit_diagonal);

    Column solve(Column x) const;

private:
    Entries others_;      ///< Those off the diagonal, in the order in which a solve needs them.
    Column reciprocals_;  ///< Of the diagonal.
};

/// What ILU puts in the place of a pivot that is smaller than `limit`.
struct Boost {
    double limit = 0;
    double value = 0;
};

/// @name For the entries of a real square matrix, sorted by row and then by column. The factors
/// take their place, with no fill. Each returns the first row that has no usable pivot.
/// @{
std::optional<int> missing_diagonal(const Entries& entries, int order);
std::optional<int> incomplete_lu(Entries& entries, int order, const Boost& boost);
std::optional<int> incomplete_cholesky(Entries& entries, int order);
/// @}

}  // namespace warpschool::libraries::cusparse
