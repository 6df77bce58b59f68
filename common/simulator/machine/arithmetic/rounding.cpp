#include "simulator/machine/arithmetic/rounding.hpp"

#include <algorithm>

#include "simulator/machine/arithmetic/half.hpp"
#include "simulator/machine/arithmetic/lanewise.hpp"

namespace warpschool::machine::arithmetic {
namespace {

/// Whether to step away from zero. `rest` is the dropped part, as a fraction of 2^64.
bool rounds_away(Rounding rounding, bool negative, bool odd, U64 rest) {
    constexpr U64 kMidpoint = U64{1} << 63;
    switch (rounding) {
        case Rounding::Nearest: return rest > kMidpoint - (odd ? 1 : 0);
        case Rounding::Down: return negative && rest != 0;
        case Rounding::Up: return !negative && rest != 0;
        case Rounding::Zero: break;
    }
    return false;
}

}  // namespace

U64 round_to(Format format, bool negative, U64 magnitude, int exponent, Rounding rounding) {
    const U64 sign = negative ? format.sign() : 0;
    if (magnitude == 0) return sign;
    const int zeros = std::countl_zero(magnitude);
    magnitude <<= zeros;
    const int biased = exponent + 63 - zeros + format.bias();

    const int dropped = 63 - format.fraction_bits + std::max(0, 1 - biased);
    const U64 kept = dropped < 64 ? magnitude >> dropped : 0;
    const U64 rest = dropped <= 64 ? magnitude << (64 - dropped) : 1;
    // The leading one of `kept` adds the last 1 to the exponent, and so does a carry out of it.
    const U64 bits = (static_cast<U64>(std::max(0, biased - 1)) << format.fraction_bits) + kept +
                     (rounds_away(rounding, negative, (kept & 1) != 0, rest) ? 1 : 0);
    if (bits < format.infinity()) return sign | bits;
    return sign | (format.infinity() - (rounds_away(rounding, negative, true, ~U64{0}) ? 0 : 1));
}

U64 round_to(Format format, double value, Rounding rounding) {
    const U64 bits = to_cell(value) & ~kDouble.sign();
    const bool negative = bits != to_cell(value);
    if (bits > kDouble.infinity()) return format.sign() - 1;
    if (bits == kDouble.infinity()) return (negative ? format.sign() : 0) | format.infinity();

    const int biased = static_cast<int>(bits >> kDouble.fraction_bits);
    const U64 fraction = bits % kDouble.smallest_normal();
    return round_to(format, negative, biased == 0 ? fraction : fraction | kDouble.smallest_normal(),
                    std::max(biased, 1) - kDouble.bias() - kDouble.fraction_bits, rounding);
}

U64 round_and_flush(Format format, double value, Rounding rounding) {
    const U64 bits = round_to(format, value, rounding);
    const U64 magnitude = bits & ~format.sign();
    if (magnitude > format.smallest_normal()) return bits;
    const U64 doubled = round_to(format, 2 * value, rounding) & ~format.sign();
    return doubled < 2 * format.smallest_normal() ? bits - magnitude : bits;
}

[[gnu::flatten]] U16 to_half(double value) {
    return static_cast<U16>(round_to(kHalf, value, Rounding::Nearest));
}

[[gnu::flatten]] U16 to_bfloat(double value) {
    return static_cast<U16>(round_to(kBfloat, value, Rounding::Nearest));
}

}  // namespace warpschool::machine::arithmetic
