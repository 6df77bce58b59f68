#include "simulator/machine/texture/filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "simulator/machine/arithmetic/floats.hpp"
#include "simulator/machine/arithmetic/half.hpp"

namespace warpschool::machine::texture {
namespace {

/// The bits that the filter keeps below the last one of a slice's largest texel.
constexpr int kGuardBits = 4;

std::int32_t integer_of(const Texture& texture, std::uint32_t stored) {
    const unsigned spare = 32 - 8U * texture.channel_bytes;
    if (texture.kind != ChannelKind::Signed) return static_cast<std::int32_t>(stored);
    return static_cast<std::int32_t>(stored << spare) >> spare;
}

/// The integer that stands for 1.
std::int32_t unit_of(ChannelKind kind, unsigned bytes) {
    return (1 << (8 * bytes - (kind == ChannelKind::Signed ? 1 : 0))) - 1;
}

std::uint32_t fraction_of(std::int32_t value, std::int32_t unit) {
    return std::bit_cast<std::uint32_t>(
        std::max(static_cast<float>(value) / static_cast<float>(unit), -1.0F));
}

/// Integers are blended in 16 bits, to which bytes are stretched.
std::uint32_t blend_integers(const Texture& texture, const Taps& taps, const Channels& stored) {
    std::int32_t sum = 0;
    for (unsigned tap = 0; tap < kMostTaps; ++tap)
        sum += taps[tap].weight * integer_of(texture, stored[tap]);
    if (texture.channel_bytes == 2) {
        sum = (sum + kWholeWeight / 2) >> kWeightBits;
    } else if (texture.kind == ChannelKind::Unsigned) {
        sum += (sum + kWholeWeight / 2) >> kWeightBits;
    } else {
        sum += ((sum >> 4) * 257 + 1024) >> 11;
    }
    return fraction_of(sum, unit_of(texture.kind, 2));
}

int exponent_of(std::uint32_t single) { return static_cast<int>(single >> 23U & 0xFFU); }

/// A weighted sum, in fixed point below the largest exponent of its terms.
struct SliceSum {
    std::int64_t value = 0;
    int exponent = 0;
};

SliceSum sum_slice(const Tap* taps, const std::uint32_t* singles, arithmetic::Format format) {
    SliceSum sum;
    for (unsigned tap = 0; tap < 4; ++tap)
        sum.exponent = std::max(sum.exponent, exponent_of(singles[tap]));
    for (unsigned tap = 0; tap < 4; ++tap) {
        const int exponent = exponent_of(singles[tap]);
        if (exponent == 0) continue;
        const int shift =
            sum.exponent - exponent + arithmetic::kSingle.fraction_bits - format.fraction_bits;
        const std::int64_t significand = (singles[tap] & 0x7FFFFFU) | 0x800000U;
        const std::int64_t term =
            (significand << kGuardBits >> std::min(shift, 63)) * taps[tap].weight;
        sum.value += singles[tap] >> 31U != 0 ? -term : term;
    }
    return sum;
}

std::uint32_t blend_finite(const Taps& taps, const Channels& singles, arithmetic::Format format,
                           bool all_negative) {
    const std::array slices{sum_slice(taps.data(), singles.data(), format),
                            sum_slice(&taps[4], &singles[4], format)};
    // Slices meet at an exponent that moves in steps of four, with three more bits to pay for it.
    const int exponent = (std::max(slices[0].exponent, slices[1].exponent) | 3);
    std::int64_t sum = 0;
    for (const SliceSum& slice : slices)
        sum += (slice.value * 8) >> std::min(exponent - slice.exponent, 63);
    const int scale =
        exponent - arithmetic::kSingle.bias() - format.fraction_bits - kGuardBits - kWeightBits - 3;
    // Ties go away from zero, which a last bit far below the others brings about.
    const auto magnitude = static_cast<std::uint64_t>(std::abs(sum));
    const int spare = std::countl_zero(magnitude) - 2;
    const std::uint64_t nudged = magnitude == 0 ? 0 : magnitude << spare | 1U;
    return static_cast<std::uint32_t>(arithmetic::round_to(
        format, sum < 0 || all_negative, nudged, scale - spare, arithmetic::Rounding::Nearest));
}

std::uint32_t blend_floats(const Texture& texture, const Taps& taps, const Channels& stored) {
    Channels singles{};
    float non_finite = 0;
    bool all_negative = true;
    for (unsigned tap = 0; tap < kMostTaps; ++tap) {
        if (taps[tap].weight == 0) continue;
        singles[tap] = widen(texture, stored[tap]);
        const auto value = std::bit_cast<float>(singles[tap]);
        if (!std::isfinite(value)) non_finite += value;
        all_negative = all_negative && std::signbit(value);
    }
    if (non_finite != 0) return std::bit_cast<std::uint32_t>(arithmetic::with_chip_nan(non_finite));
    if (texture.channel_bytes == 2)
        return widen(texture, blend_finite(taps, singles, arithmetic::kHalf, all_negative));
    return arithmetic::flush(arithmetic::kSingle,
                             blend_finite(taps, singles, arithmetic::kSingle, all_negative));
}

}  // namespace

std::uint32_t stored_border(const Texture& texture, unsigned channel) {
    const std::uint32_t bits = texture.border[channel];
    if (texture.channel_bytes == 4) return bits;
    const auto colour = std::bit_cast<float>(bits);
    if (texture.kind == ChannelKind::Float)
        return static_cast<std::uint32_t>(
            arithmetic::round_to(arithmetic::kHalf, colour, arithmetic::Rounding::Zero));
    const std::uint32_t mask = unit_of(ChannelKind::Unsigned, texture.channel_bytes);
    if (!texture.has_unit_values) return bits & mask;
    const double level =
        std::fmin(std::fmax(colour, texture.kind == ChannelKind::Signed ? -1 : 0), 1);
    const double grain = 1U << (8U * texture.channel_bytes + kGuardBits);
    return static_cast<std::uint32_t>(std::lround(std::trunc(level * grain) / grain *
                                                  unit_of(texture.kind, texture.channel_bytes))) &
           mask;
}

std::uint32_t widen(const Texture& texture, std::uint32_t stored) {
    if (texture.channel_bytes == 4) return stored;
    if (texture.kind == ChannelKind::Float) {
        return std::bit_cast<std::uint32_t>(
            arithmetic::half_to_float(static_cast<std::uint16_t>(stored)));
    }
    const std::int32_t value = integer_of(texture, stored);
    if (!texture.has_unit_values) return static_cast<std::uint32_t>(value);
    return fraction_of(value, unit_of(texture.kind, texture.channel_bytes));
}

std::uint32_t blend(const Texture& texture, const Taps& taps, const Channels& stored) {
    return texture.kind == ChannelKind::Float ? blend_floats(texture, taps, stored)
                                              : blend_integers(texture, taps, stored);
}

}  // namespace warpschool::machine::texture
