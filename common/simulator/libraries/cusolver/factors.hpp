/// @file
/// Factors of sparse matrices. Eigen's do not tell where a pivot was too small, and its QR takes
/// minutes for ten thousand rows.
#pragma once

#include <vector>

namespace warpschool::libraries::cusolver {

/// One stored value of a row or a column.
struct Cell {
    int index = 0;
    double value = 0;
};

/// The rows or the columns of a matrix.
using Lines = std::vector<std::vector<Cell>>;
using Values = std::vector<double>;
using Permutation = std::vector<int>;

/// Rows from columns, or the other way. Each comes out sorted. @param count How many come out.
Lines transposed(const Lines& lines, int count);

Permutation inverse_of(const Permutation& permutation);

/// x(p).
Values picked(const Values& x, const Permutation& p);

/// A(p, q), from and as rows.
Lines permuted(const Lines& rows, const Permutation& p, const Permutation& q);

/// How LU picks and mends its pivots.
struct Pivoting {
    double threshold = 0;  ///< The diagonal is taken if it has this share of the largest candidate.
    double tiny = 0;
    double boost = 0;  ///< Unless it is 0, it replaces a pivot that is no larger than `tiny`.
};

/// A(p, :) = L U, for a square A.
struct Lu {
    Lu(const Lines& rows, const Pivoting& pivoting);

    Values solve(const Values& b) const;

    Permutation p;
    Lines lower;  ///< By columns, without the diagonal of ones.
    Lines upper;  ///< By columns, without the diagonal.
    Values diagonal;
    bool is_boosted = false;
};

/// A = Q R by Givens rotations, for an A with at least as many rows as columns.
class Qr {
public:
    Qr(const Lines& rows, int columns);

    /// In the sense of least squares.
    Values solve(const Values& b) const;

    /// That of R.
    Values diagonal() const;

private:
    struct Rotation {
        int row;  ///< Of R.
        double cosine;
        double sine;
    };

    Lines r_;
    Permutation order_;                             ///< In which A's rows were taken in.
    std::vector<std::vector<Rotation>> rotations_;  ///< For each row of A.
};

}  // namespace warpschool::libraries::cusolver
