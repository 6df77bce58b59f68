// Every loop here runs over all lanes and has no branch in it, so that it is vectorised.
#include "simulator/machine/texture/filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "simulator/machine/arithmetic/floats.hpp"
#include "simulator/machine/arithmetic/half.hpp"

namespace warpschool::machine::texture {
namespace {

/// The bits that the filter keeps below the last one of a slice's largest texel.
constexpr int kGuardBits = 4;
constexpr std::uint32_t kSignOfSingle = 0x80000000U;
constexpr std::uint32_t kWidenedHalfNan = 0x7FFFE000U;
constexpr std::int32_t kNonFiniteExponent = 0xFF;

Lanes<std::int32_t> integers_of(const Texture& texture, const Words& stored) {
    const unsigned spare =
        texture.kind == ChannelKind::Signed ? 32 - 8U * texture.channel_bytes : 0;
    Lanes<std::int32_t> values;
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
        values[lane] = static_cast<std::int32_t>(stored[lane] << spare) >> spare;
    return values;
}

/// The integer that stands for 1.
std::int32_t unit_of(ChannelKind kind, unsigned bytes) {
    return (1 << (8 * bytes - (kind == ChannelKind::Signed ? 1 : 0))) - 1;
}

Words fractions_of(const Lanes<std::int32_t>& values, std::int32_t unit) {
    Words fractions;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        fractions[lane] = std::bit_cast<std::uint32_t>(
            static_cast<float>(std::max(values[lane], -unit)) / static_cast<float>(unit));
    }
    return fractions;
}

/// Integers are blended in 16 bits, to which bytes are stretched.
Words blend_integers(const Texture& texture, const Taps& taps, const Channels& stored) {
    Lanes<std::int32_t> sums{};
    for (unsigned tap = 0; tap < taps.count; ++tap) {
        const Lanes<std::int32_t> values = integers_of(texture, stored[tap]);
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            sums[lane] += taps.corners[tap].weights[lane] * values[lane];
    }
    if (texture.channel_bytes == 2) {
        for (std::int32_t& sum : sums) sum = (sum + kWholeWeight / 2) >> kWeightBits;
    } else if (texture.kind == ChannelKind::Unsigned) {
        for (std::int32_t& sum : sums) sum += (sum + kWholeWeight / 2) >> kWeightBits;
    } else {
        for (std::int32_t& sum : sums) sum += ((sum >> 4) * 257 + 1024) >> 11;
    }
    return fractions_of(sums, unit_of(texture.kind, 2));
}

/// Only the driver API makes a texture whose integers are filtered and stay integers.
Words blend_whole_numbers(const Texture& texture, const Taps& taps, const Channels& stored) {
    const std::int64_t kept = texture.kind == ChannelKind::Signed ? std::int64_t{-1} : 0xFFFFFFFF;
    const int rounding = texture.channel_bytes == 4 ? 0 : kWholeWeight / 2;
    Lanes<std::int64_t> sums{};
    for (unsigned tap = 0; tap < taps.count; ++tap) {
        const Lanes<std::int32_t> values = integers_of(texture, stored[tap]);
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            sums[lane] += taps.corners[tap].weights[lane] * (values[lane] & kept);
    }
    Words results;
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
        results[lane] = static_cast<std::uint32_t>((sums[lane] + rounding) >> kWeightBits);
    return results;
}

std::int32_t exponent_of(std::uint32_t single) {
    return static_cast<std::int32_t>(single >> 23U & 0xFFU);
}

double two_to_the(std::int32_t power) {
    return std::bit_cast<double>(std::uint64_t{static_cast<std::uint32_t>(power + 1023)} << 52U);
}

/// Blends floats or halves in fixed point. Its whole numbers fit a double exactly.
class FloatBlend {
public:
    FloatBlend(const Texture& texture, const Taps& taps, const Channels& stored)
        : taps_(taps),
          is_half_(texture.channel_bytes == 2),
          fraction_bits_((is_half_ ? arithmetic::kHalf : arithmetic::kSingle).fraction_bits) {
        signs_.fill(kSignOfSingle);
        for (unsigned tap = 0; tap < taps.count; ++tap) take(tap, widen(texture, stored[tap]));
    }

    Words result() const {
        Sum sum = sum_slice(0);
        if (taps_.count > kSliceTaps) sum = join(sum, sum_slice(kSliceTaps));
        const Lanes<float> magnitudes = rounded(sum);
        const std::uint32_t nan = is_half_ ? kWidenedHalfNan : arithmetic::kSingleNan;
        Words results;
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            const auto magnitude = std::bit_cast<std::uint32_t>(magnitudes[lane]);
            const auto upper = std::bit_cast<std::uint64_t>(sum.value[lane]) >> 32U;
            const std::uint32_t sign =
                signs_[lane] | (static_cast<std::uint32_t>(upper) & kSignOfSingle);
            const std::uint32_t finite = sign | (exponent_of(magnitude) == 0 ? 0 : magnitude);
            const std::uint32_t other = std::isnan(non_finite_[lane])
                                            ? nan
                                            : std::bit_cast<std::uint32_t>(non_finite_[lane]);
            results[lane] = other != 0 ? other : finite;
        }
        return results;
    }

private:
    /// A weighted sum, in fixed point below an exponent.
    struct Sum {
        Lanes<double> value;
        Lanes<std::int32_t> exponent;
    };

    void take(unsigned tap, const Words& singles) {
        const Lanes<std::int32_t> weights = taps_.corners[tap].weights;
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            const std::uint32_t counts = weights[lane] != 0 ? ~0U : 0;
            const std::uint32_t single = singles[lane] & counts;
            singles_[tap][lane] = single;
            signs_[lane] &= single | ~counts;
            non_finite_[lane] +=
                std::bit_cast<float>(exponent_of(single) == kNonFiniteExponent ? single : 0);
        }
    }

    Sum sum_slice(unsigned first) const {
        Sum sum{};
        for (unsigned tap = first; tap < first + kSliceTaps; ++tap) {
            for (unsigned lane = 0; lane < kWarpSize; ++lane)
                sum.exponent[lane] = std::max(sum.exponent[lane], exponent_of(singles_[tap][lane]));
        }
        const int dropped = arithmetic::kSingle.fraction_bits - fraction_bits_;
        for (unsigned tap = first; tap < first + kSliceTaps; ++tap) {
            for (unsigned lane = 0; lane < kWarpSize; ++lane) {
                const std::uint32_t single = singles_[tap][lane];
                const std::int32_t exponent = exponent_of(single);
                const auto significand =
                    static_cast<std::int32_t>((single & 0x7FFFFFU) | 0x800000U);
                const std::int32_t shift = std::min(sum.exponent[lane] - exponent + dropped, 31);
                const std::int32_t term = (exponent == 0 ? 0 : significand << kGuardBits) >> shift;
                const std::int32_t negative = static_cast<std::int32_t>(single) >> 31;
                sum.value[lane] += static_cast<double>((term ^ negative) - negative) *
                                   taps_.corners[tap].weights[lane];
            }
        }
        return sum;
    }

    // Slices meet at an exponent that moves in steps of four, with three more bits to pay for it.
    static Sum join(const Sum& near, const Sum& far) {
        Sum both;
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            const std::int32_t exponent = std::max(near.exponent[lane], far.exponent[lane]) & ~3;
            both.exponent[lane] = exponent;
            both.value[lane] =
                std::floor(near.value[lane] * two_to_the(near.exponent[lane] - exponent)) +
                std::floor(far.value[lane] * two_to_the(far.exponent[lane] - exponent));
        }
        return both;
    }

    /// The magnitudes, to the precision of the texels.
    Lanes<float> rounded(const Sum& sum) const {
        const int point = arithmetic::kSingle.bias() + fraction_bits_ + kGuardBits + kWeightBits;
        Lanes<double> exact;
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            // Ties go away from zero, which a last bit far below the others brings about.
            exact[lane] =
                std::fabs(sum.value[lane]) * two_to_the(sum.exponent[lane] - point) * (1 + 0x1p-50);
        }
        if (is_half_) {
            // Adding a number whose last bit is the half's rounds to that bit.
            for (double& value : exact) {
                const auto power =
                    std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) >> 52U << 52U);
                const double shifter = (power > 0x1p-14 ? power : 0x1p-14) * 0x1p42;
                value = value + shifter - shifter;
            }
        }
        Lanes<float> singles;
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            singles[lane] = static_cast<float>(exact[lane]);
        return singles;
    }

    const Taps& taps_;
    bool is_half_;
    int fraction_bits_;
    Channels singles_;           ///< 0 for a tap with no weight.
    Words signs_;                ///< Set if every texel is negative.
    Lanes<float> non_finite_{};  ///< The sum of the texels that are so.
};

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

Words widen(const Texture& texture, const Words& stored) {
    if (texture.channel_bytes == 4) return stored;
    if (texture.kind != ChannelKind::Float) {
        const Lanes<std::int32_t> values = integers_of(texture, stored);
        if (!texture.has_unit_values) return std::bit_cast<Words>(values);
        return fractions_of(values, unit_of(texture.kind, texture.channel_bytes));
    }
    Words singles;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        singles[lane] = std::bit_cast<std::uint32_t>(
            arithmetic::half_to_float(static_cast<std::uint16_t>(stored[lane])));
    }
    return singles;
}

Words blend(const Texture& texture, const Taps& taps, const Channels& stored) {
    if (texture.kind == ChannelKind::Float) return FloatBlend(texture, taps, stored).result();
    return texture.has_unit_values ? blend_integers(texture, taps, stored)
                                   : blend_whole_numbers(texture, taps, stored);
}

}  // namespace warpschool::machine::texture
