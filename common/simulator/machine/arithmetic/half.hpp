/// @file
/// Half precision and bfloat16, kept as their 16 bits.
#pragma once

#include <bit>
#include <cstdint>

namespace warpschool::machine::arithmetic {

/// The exact value of a half.
constexpr float half_to_float(std::uint16_t bits) {
    const std::uint32_t magnitude = (bits & 0x7FFFU) << 13;
    // Scaling corrects the exponent's bias, and denormals with it.
    const auto finite = std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) * 0x1p112F);
    const std::uint32_t special = magnitude >= (0x7C00U << 13) ? 0x7F800000U : 0;
    return std::bit_cast<float>((bits & 0x8000U) << 16 | finite | special);
}

/// The exact value of a bfloat16.
constexpr float bfloat_to_float(std::uint16_t bits) {
    return std::bit_cast<float>(std::uint32_t{bits} << 16);
}

/// The nearest half, ties to even; any NaN gives the chip's own, 0x7FFF.
std::uint16_t to_half(double value);

/// The nearest bfloat16, ties to even; any NaN gives the chip's own, 0x7FFF.
std::uint16_t to_bfloat(double value);

}  // namespace warpschool::machine::arithmetic
