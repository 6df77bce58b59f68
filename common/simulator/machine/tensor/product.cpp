#include "simulator/machine/tensor/product.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "simulator/machine/arithmetic/floats.hpp"
#include "simulator/machine/arithmetic/half.hpp"

namespace warpschool::machine::tensor {
namespace {

/// Every term is cut off this many bits below the largest exponent among them.
constexpr int kKeptBits = 25;
constexpr int kLowestAlignment = -133;

/// The exponent of a zero, which takes no part in the alignment.
constexpr int kNoExponent = -1000;

/// A float with the exponent that its bits give it, which for a denormal is not its own.
struct Term {
    double value = 0;
    int exponent = kNoExponent;
};

Term term_of(Element element, std::uint64_t bits) {
    auto single = static_cast<std::uint32_t>(bits);
    if (element == Element::F16) {
        const float value = arithmetic::half_to_float(static_cast<std::uint16_t>(single));
        return {value,
                value == 0 ? kNoExponent : std::max(static_cast<int>(single >> 10U & 31U), 1) - 15};
    }
    if (element == Element::BF16) single <<= 16U;
    if (element == Element::TF32) single &= 0xFFFFE000U;
    const auto value = std::bit_cast<float>(single);
    return {value,
            value == 0 ? kNoExponent : std::max(static_cast<int>(single >> 23U & 255U), 1) - 127};
}

/// The terms of a matrix, kept apart so that loops over them vectorise.
struct Terms {
    Terms(const Fragment& fragment, const Matrix& matrix) {
        for (unsigned index = 0; index < fragment.lines() * fragment.width(); ++index) {
            const Term term = term_of(fragment.element(), matrix[index]);
            values[index] = term.value;
            exponents[index] = term.exponent;
        }
    }

    std::array<double, Matrix::kMostElements> values;
    std::array<int, Matrix::kMostElements> exponents;
};

double power_of_two(int exponent) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
}

/// Adds `count` exact products to `addend` in fixed point, where the sum is exact too.
double fused_sum(const Terms& a, unsigned left, const Terms& b, unsigned right, unsigned count,
                 Term addend) {
    int alignment = std::max(addend.exponent, kLowestAlignment);
    for (unsigned k = 0; k < count; ++k) {
        alignment = std::max(alignment, a.exponents[left + k] + b.exponents[right + k]);
    }
    const double scale = power_of_two(kKeptBits - alignment);
    double sum = 0.0 + std::trunc(addend.value * scale);
    for (unsigned k = 0; k < count; ++k)
        sum += std::trunc(a.values[left + k] * b.values[right + k] * scale);
    return sum * power_of_two(alignment - kKeptBits);
}

std::uint64_t round_sum(Element element, double sum) {
    const bool is_half = element == Element::F16;
    const arithmetic::Format format = is_half ? arithmetic::kHalf : arithmetic::kSingle;
    // A float is cut short, yet it overflows to infinity.
    const bool is_cut = !is_half && std::abs(sum) < 0x1p128;
    const std::uint64_t bits = arithmetic::round_to(
        format, sum, is_cut ? arithmetic::Rounding::Zero : arithmetic::Rounding::Nearest);
    return bits == format.sign() ? 0 : bits;
}

/// Calls visit(index in C, first index of the row in A, first index of the column in B).
template <class Visit>
void each_result(const Product& product, Visit visit) {
    const unsigned depth = product.a.width();
    for (unsigned row = 0; row < product.a.lines(); ++row) {
        for (unsigned column = 0; column < product.b.lines(); ++column) {
            const Position place =
                product.c.is_transposed() ? Position{column, row} : Position{row, column};
            visit(product.c.index_of(place), row * depth, column * depth);
        }
    }
}

void multiply_floats(const Product& product, const Matrix& a, const Matrix& b, Matrix& sums) {
    const Terms rows(product.a, a);
    const Terms columns(product.b, b);
    each_result(product, [&](unsigned index, unsigned left, unsigned right) {
        for (unsigned k = 0; k < product.a.width(); k += product.fused) {
            const Term addend = term_of(product.c.element(), sums[index]);
            const double sum = fused_sum(rows, left + k, columns, right + k, product.fused, addend);
            sums[index] = round_sum(product.c.element(), sum);
        }
    });
}

void multiply_doubles(const Product& product, const Matrix& a, const Matrix& b, Matrix& sums) {
    each_result(product, [&](unsigned index, unsigned left, unsigned right) {
        auto sum = std::bit_cast<double>(sums[index]);
        for (unsigned k = 0; k < product.a.width(); ++k) {
            const auto x = std::bit_cast<double>(a[left + k]);
            const auto y = std::bit_cast<double>(b[right + k]);
            sum = arithmetic::with_chip_nan(std::fma(x, y, sum), x, sum, y);
        }
        sums[index] = std::bit_cast<std::uint64_t>(sum);
    });
}

std::int64_t integer_in(const Fragment& fragment, std::uint64_t bits) {
    const bool is_unsigned = fragment.element() == Element::U4 || fragment.element() == Element::U8;
    const unsigned spare = is_unsigned ? 0 : 64 - fragment.bits();
    return static_cast<std::int64_t>(bits << spare) >> spare;
}

void multiply_integers(const Product& product, const Matrix& a, const Matrix& b, Matrix& sums) {
    using Limits = std::numeric_limits<std::int32_t>;
    each_result(product, [&](unsigned index, unsigned left, unsigned right) {
        std::int64_t sum = integer_in(product.c, sums[index]);
        for (unsigned k = 0; k < product.a.width(); ++k) {
            sum += integer_in(product.a, a[left + k]) * integer_in(product.b, b[right + k]);
        }
        if (product.saturates) sum = std::clamp<std::int64_t>(sum, Limits::min(), Limits::max());
        sums[index] = static_cast<std::uint32_t>(sum);
    });
}

void spoil_results(const Product& product, const Matrix& a, const Matrix& b, Matrix& sums) {
    each_result(product, [&](unsigned index, unsigned left, unsigned right) {
        Taint taint = sums.taint_at(index);
        for (unsigned k = 0; k < product.a.width() && taint.origin == 0; ++k) {
            taint = a.taint_at(left + k).origin != 0 ? a.taint_at(left + k) : b.taint_at(right + k);
        }
        if (taint.origin != 0) sums.spoil(index, {taint.origin, 1});
    });
}

}  // namespace

void accumulate(const Product& product, const Matrix& a, const Matrix& b, Matrix& sums) {
    switch (product.c.element()) {
        case Element::S32: multiply_integers(product, a, b, sums); break;
        case Element::F64: multiply_doubles(product, a, b, sums); break;
        default: multiply_floats(product, a, b, sums);
    }
    if (a.has_taints() || b.has_taints() || sums.has_taints()) spoil_results(product, a, b, sums);
}

}  // namespace warpschool::machine::tensor
