// Every loop here runs over all lanes and has no branch in it, so that it is vectorised.
#include "simulator/machine/texture/taps.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace warpschool::machine::texture {
namespace {

using Indices = Lanes<std::int32_t>;

constexpr std::int32_t kOutside = -1;
constexpr Indices kFirstTexels{};

/// The two texels on either side of a coordinate, and the share of the second.
struct Span {
    std::array<Indices, 2> index;
    Indices share;
};

/// One direction of a texture.
class Axis {
public:
    Axis(const Texture& texture, unsigned number)
        : texture_(texture),
          length_(static_cast<std::int32_t>(texture.length(number))),
          mode_(texture.address_modes[number]) {
        // Only coordinates from 0 to 1 can repeat.
        if (!texture.has_unit_coordinates && repeats()) mode_ = AddressMode::Clamp;
    }

    Indices nearest(const std::uint32_t* coordinates) const {
        const Lanes<double> places = to_texels(coordinates);
        Indices index;
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            index[lane] = static_cast<std::int32_t>(std::floor(places[lane]));
        bring_inside(index);
        return index;
    }

    Span span(const std::uint32_t* coordinates) const {
        const Lanes<double> places = to_texels(coordinates);
        Span span;
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            const double steps = std::floor((places[lane] - 0.5) * kWholeWeight + 0.5);
            const double first = std::floor(steps / kWholeWeight);
            span.index[0][lane] = static_cast<std::int32_t>(first);
            span.index[1][lane] = span.index[0][lane] + 1;
            span.share[lane] = static_cast<std::int32_t>(steps - first * kWholeWeight);
        }
        for (Indices& index : span.index) bring_inside(index);
        if (mode_ != AddressMode::Clamp) return span;
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            span.share[lane] &= span.index[0][lane] == span.index[1][lane] ? 0 : ~0;
        return span;
    }

private:
    bool repeats() const { return mode_ == AddressMode::Wrap || mode_ == AddressMode::Mirror; }

    /// The steps that the chip tells apart between the coordinates 0 and 1.
    double grain() const {
        const std::uint32_t longest = std::ranges::max(texture_.size);
        if (longest <= 8192) return 0x1p21;
        return longest <= 65536 ? 0x1p22 : 0x1p23;
    }

    /// Coordinates in texels, brought near enough to the texture to be integers.
    Lanes<double> to_texels(const std::uint32_t* coordinates) const {
        using Limits = std::numeric_limits<float>;
        const float largest = repeats() ? Limits::max() : Limits::infinity();
        const double length = length_;
        Lanes<double> places;
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            const auto given = std::bit_cast<float>(coordinates[lane]);
            const float normal = std::fabs(given) >= Limits::min() ? given : 0;
            places[lane] = std::fabs(normal) <= largest ? normal : 0;
        }
        if (repeats()) {
            for (double& place : places) place -= 2 * std::floor(place / 2);
        }
        if (texture_.has_unit_coordinates) {
            const double steps = grain();
            const double step = length / steps;
            for (double& place : places) place = std::floor(place * steps) * step;
        }
        const double farthest = 2 * length + 2;
        for (double& place : places) {
            const double from_below = place > -2 ? place : -2;
            place = from_below < farthest ? from_below : farthest;
        }
        return places;
    }

    void bring_inside(Indices& indices) const {
        const std::int32_t length = length_;
        if (mode_ == AddressMode::Clamp) {
            for (std::int32_t& index : indices) index = std::min(std::max(index, 0), length - 1);
            return;
        }
        if (mode_ == AddressMode::Border) {
            for (std::int32_t& index : indices)
                index = index < length ? std::max(index, kOutside) : kOutside;
            return;
        }
        // An index that repeats lies from -1 to twice the length.
        const std::int32_t period = 2 * length;
        const std::int32_t mirrors = mode_ == AddressMode::Mirror ? ~0 : 0;
        for (std::int32_t& index : indices) {
            const std::int32_t folded =
                index + (index < 0 ? period : 0) - (index >= period ? period : 0);
            const std::int32_t again = ((folded - length) ^ mirrors) + (length & mirrors);
            index = folded < length ? folded : again;
        }
    }

    const Texture& texture_;
    std::int32_t length_;
    AddressMode mode_;
};

/// The slice of each lane's layer, or of its face of a cube.
Indices slices_of(const Texture& texture, const std::uint32_t* layers) {
    Indices slices{};
    if (!texture.is_layered && !texture.is_cubemap) return slices;
    const auto count = static_cast<std::uint32_t>(texture.length(2));
    const std::uint32_t last = count - (texture.is_cubemap ? kCubeFaces : 1);
    const std::uint32_t has_faces = texture.is_cubemap ? ~0U : 0;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const std::uint32_t face = layers[lane] % kCubeFaces & has_faces;
        slices[lane] = static_cast<std::int32_t>(std::min(layers[lane] - face, last) + face);
    }
    return slices;
}

bool has_depth(const Texture& texture, const Coordinates& place) {
    return place.axes == 3 && !texture.is_layered && !texture.is_cubemap;
}

// The chip reads a line as the top edge of a plane, so a border along y has a half share in it.
Span span_of_rows(const Texture& texture, const Coordinates& place) {
    if (place.axes == 1 && texture.is_layered) return {};
    return Axis(texture, 1).span(place.along[1]);
}

/// Finds the texels of a tap that has its weights.
void aim(Tap& tap, const Texture& texture, LaneMask lanes, const Indices& x, const Indices& y,
         const Indices& z) {
    tap.weighed = lanes & ~lanes_holding(tap.weights.data(), 0);
    tap.inside = 0;
    if (tap.weighed == 0) return;
    const std::uint64_t start = texture.address;
    const auto rows = static_cast<std::uint32_t>(texture.length(1));
    const auto pitch = static_cast<std::uint32_t>(texture.pitch);
    const unsigned texel_shift = std::countr_zero(texture.texel_bytes());
    LaneMask outside = 0;
    Lanes<std::uint64_t> addresses;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const std::uint32_t row = z[lane] * rows + y[lane];
        const std::uint32_t within = static_cast<std::uint32_t>(x[lane]) << texel_shift;
        addresses[lane] = start + std::uint64_t{row} * pitch + within;
        outside |= kLaneBits[lane] & ((x[lane] | y[lane] | z[lane]) >> 31);
    }
    tap.addresses = addresses;
    tap.inside = tap.weighed & ~outside;
}

std::int32_t part_of(std::int32_t weight, std::int32_t share) {
    return (weight * share + kWholeWeight / 2) >> kWeightBits;
}

/// Splits a slice's weight among its four corners, so that rounding loses none of it.
void weigh_slice(const Indices& weights, const Span& x, const Span& y, Tap* __restrict corners) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const std::int32_t right = part_of(weights[lane], x.share[lane]);
        const std::int32_t left = weights[lane] - right;
        const std::int32_t upper_left = part_of(left, kWholeWeight - y.share[lane]);
        const std::int32_t lower_right = part_of(right, y.share[lane]);
        corners[0].weights[lane] = upper_left;
        corners[1].weights[lane] = right - lower_right;
        corners[2].weights[lane] = left - upper_left;
        corners[3].weights[lane] = lower_right;
    }
}

Taps one_tap(const Texture& texture, LaneMask lanes, const Indices& x, const Indices& y,
             const Indices& z) {
    Taps taps;
    taps.count = 1;
    taps.corners[0].weights.fill(kWholeWeight);
    aim(taps.corners[0], texture, lanes, x, y, z);
    return taps;
}

Taps nearest_taps(const Texture& texture, const Coordinates& place) {
    return one_tap(texture, place.lanes, Axis(texture, 0).nearest(place.along[0]),
                   place.axes == 1 ? kFirstTexels : Axis(texture, 1).nearest(place.along[1]),
                   has_depth(texture, place) ? Axis(texture, 2).nearest(place.along[2])
                                             : slices_of(texture, place.along[2]));
}

Taps filtered_taps(const Texture& texture, const Coordinates& place) {
    const bool is_deep = has_depth(texture, place);
    const Span x = Axis(texture, 0).span(place.along[0]);
    const Span y = span_of_rows(texture, place);
    const Span z = is_deep ? Axis(texture, 2).span(place.along[2])
                           : Span{{slices_of(texture, place.along[2]), {}}, {}};
    Taps taps;
    taps.count = is_deep ? kMostTaps : kSliceTaps;
    Indices nearer;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) nearer[lane] = kWholeWeight - z.share[lane];
    weigh_slice(nearer, x, y, taps.corners.data());
    if (is_deep) weigh_slice(z.share, x, y, &taps.corners[kSliceTaps]);
    for (unsigned corner = 0; corner < taps.count; ++corner) {
        aim(taps.corners[corner], texture, place.lanes, x.index[corner & 1U],
            y.index[corner >> 1U & 1U], z.index[corner >> 2U]);
    }
    return taps;
}

}  // namespace

Taps taps_to_sample(const Texture& texture, const Coordinates& place) {
    return texture.is_filtered ? filtered_taps(texture, place) : nearest_taps(texture, place);
}

Taps taps_to_gather(const Texture& texture, const Coordinates& place) {
    const Span x = Axis(texture, 0).span(place.along[0]);
    const Span y = span_of_rows(texture, place);
    const Indices z = slices_of(texture, place.along[2]);
    Taps taps;
    taps.count = kSliceTaps;
    for (unsigned corner = 0; corner < kSliceTaps; ++corner) {
        Tap& tap = taps.corners[corner];
        tap.weights.fill(kWholeWeight / kSliceTaps);
        aim(tap, texture, place.lanes, x.index[corner & 1U], y.index[corner >> 1U], z);
    }
    return taps;
}

Taps taps_to_fetch(const Texture& texture, const Coordinates& place) {
    std::array<Indices, 3> indices;
    for (unsigned axis = 0; axis < 3; ++axis) {
        const auto length =
            static_cast<std::uint32_t>(axis == 0 ? texture.size[0] : texture.length(axis));
        const std::uint32_t* __restrict given = place.along[axis];
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            indices[axis][lane] = given[lane] < length ? std::int32_t(given[lane]) : kOutside;
    }
    return one_tap(texture, place.lanes, indices[0], indices[1], indices[2]);
}

}  // namespace warpschool::machine::texture
