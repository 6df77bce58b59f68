/// @file
/// Orders of a square matrix's rows and columns that keep its factors sparse. Both look at A + A^T.
#pragma once

#include "simulator/libraries/cusolver/factors.hpp"

namespace warpschool::libraries::cusolver {

/// Reverse Cuthill-McKee, which makes a narrow band.
Permutation banded_order(const Lines& rows);

/// Eigen's approximate minimum degree.
Permutation minimum_degree_order(const Lines& rows);

}  // namespace warpschool::libraries::cusolver
