/// @file
/// Rounds exact values to any binary floating-point format, in integer arithmetic.
#pragma once

#include <cstdint>

namespace warpschool::machine::arithmetic {

/// In the order of `.rn`, `.rz`, `.rm` and `.rp`.
enum class Rounding : std::uint8_t { Nearest, Zero, Down, Up };

/// A binary floating-point format.
struct Format {
    int exponent_bits;
    int fraction_bits;

    constexpr std::uint64_t sign() const {
        return std::uint64_t{1} << (exponent_bits + fraction_bits);
    }
    constexpr std::uint64_t smallest_normal() const { return std::uint64_t{1} << fraction_bits; }
    constexpr std::uint64_t infinity() const { return sign() - smallest_normal(); }
    constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
};

inline constexpr Format kHalf{5, 10};
inline constexpr Format kBfloat{8, 7};
inline constexpr Format kSingle{8, 23};
inline constexpr Format kDouble{11, 52};

/// The bits of `magnitude` times 2 to the `exponent`, with a sign.
std::uint64_t round_to(Format format, bool negative, std::uint64_t magnitude, int exponent,
                       Rounding rounding);

/// The bits of a value. A NaN gives the chip's own: all ones but the sign.
std::uint64_t round_to(Format format, double value, Rounding rounding);

/// The same, but a zero if the value is below the smallest normal one after rounding it to the
/// format's full precision.
std::uint64_t round_and_flush(Format format, double value, Rounding rounding);

}  // namespace warpschool::machine::arithmetic
