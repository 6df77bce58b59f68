#include "simulator/libraries/cufft/spread.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace warpschool::libraries::cufft {
namespace {

using std::int64_t;

/// Without the axes of one element, which change nothing.
Transform squeezed(Transform transform) {
    Sizes& sizes = transform.sizes;
    sizes.erase(std::remove(sizes.begin(), sizes.end() - 1, 1), sizes.end() - 1);
    if (sizes.size() > 1 && sizes.back() == 1 && !transform.is_real()) sizes.pop_back();
    return transform;
}

Spread::Kind kind_of(const Transform& transform) {
    if (transform.batch > 1) return Spread::Kind::Batch;
    return transform.sizes.size() == 1 ? Spread::Kind::Line : Spread::Kind::Slabs;
}

int log_of(int64_t power) { return std::countr_zero(static_cast<std::uint64_t>(power)); }

bool is_power_of_two(int64_t number) {
    return std::has_single_bit(static_cast<std::uint64_t>(number));
}

/// One device's share of `count` things of `bytes` each. The first devices take what is left over.
Piece share_of(int64_t count, int64_t bytes, int64_t index, int64_t devices) {
    const auto start = [&](int64_t k) {
        return k * (count / devices) + std::min(k, count % devices);
    };
    const int64_t width = (start(index + 1) - start(index)) * bytes;
    return {start(index) * bytes, width, 1, width};
}

bool is_packed(const Transform& transform, const Layout& layout, int64_t elements) {
    return layout.embed.empty() ||
           (!transform.is_real() && layout.stride == 1 &&
            (transform.batch == 1 || layout.distance == elements) &&
            std::equal(layout.embed.begin() + 1, layout.embed.end(), transform.sizes.begin() + 1));
}

}  // namespace

void require_spreadable(const Transform& transform, int64_t devices) {
    const Sizes sizes = squeezed(transform).sizes;
    if (bytes_of(part_of(transform.from)) == 2)
        reject(CUFFT_SETUP_FAILED, phrase("cufft.spread-short", call_name()));
    constexpr int64_t kMostElements = int64_t{1} << 40;
    int64_t elements = 1;
    for (const int64_t size : sizes) {
        if (size > kMostElements / elements / transform.batch)
            reject(CUFFT_ALLOC_FAILED, phrase("cufft.spread-size", call_name(), devices));
        elements *= size;
    }
    if (!is_packed(transform, transform.input, elements) ||
        !is_packed(transform, transform.output, elements)) {
        port().refuse(phrase("feature.cufft-spread-layout"));
    }
    const int64_t shortest = devices == 8 ? 128 : 64;
    const Spread::Kind kind = kind_of(squeezed(transform));
    if (kind == Spread::Kind::Batch) return;
    if (kind == Spread::Kind::Slabs ? std::min(sizes[0], sizes[1]) >= 32
                                    : !transform.is_real() && is_power_of_two(devices) &&
                                          is_power_of_two(elements) && elements >= shortest) {
        return;
    }
    reject(CUFFT_INVALID_SIZE, phrase("cufft.spread-size", call_name(), devices),
           phrase("cufft.spread-size.advice"));
}

int64_t bytes_in(const Part& part) {
    int64_t bytes = 0;
    for (const Piece& piece : part) bytes += piece.width * piece.height;
    return bytes;
}

Spread::Spread(const Transform& transform, int64_t devices)
    : transform_(squeezed(transform)),
      devices_(devices),
      kind_(kind_of(transform_)),
      rows_(transform_.batch) {
    for (std::size_t axis = 0; axis + 1 < transform_.sizes.size(); ++axis)
        rows_ *= transform_.sizes[axis];
}

bool Spread::has_format(int format) const {
    switch (format) {
        case CUFFT_XT_FORMAT_INPUT:
        case CUFFT_XT_FORMAT_OUTPUT: return kind_ == Kind::Batch;
        case CUFFT_XT_FORMAT_INPLACE: return true;
        case CUFFT_XT_FORMAT_INPLACE_SHUFFLED: return kind_ != Kind::Batch;
        case CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED:
            return kind_ == Kind::Line && factors().stringCount <= factors().factor2;
        default: return false;
    }
}

bool Spread::can_start_in(int format) const {
    const bool is_shuffled = format == CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
    if (is_real_plane() && is_shuffled != is_complex(transform_.from)) return false;
    return has_format(format) && !(kind_ == Kind::Line && is_shuffled);
}

int Spread::format_after(int format) {
    return format == CUFFT_XT_FORMAT_INPLACE_SHUFFLED ? CUFFT_XT_FORMAT_INPLACE
                                                      : CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
}

Part Spread::part(int format, int64_t index) const {
    const int64_t whole = bytes(format);
    const Sizes& sizes = transform_.sizes;
    const auto element = static_cast<int64_t>(bytes_of(transform_.complex_type()));
    if (kind_ == Kind::Batch || format == CUFFT_XT_FORMAT_INPLACE) {
        const int64_t count = kind_ == Kind::Batch ? transform_.batch : sizes[0];
        return {share_of(count, whole / count, index, devices_)};
    }
    if (kind_ == Kind::Slabs) {
        const int64_t plane = whole / sizes[0];
        const int64_t count = sizes.size() == 2 ? plane / element : sizes[1];
        const Piece first = share_of(count, plane / count, index, devices_);
        return {{first.start, first.width, sizes[0], plane}};
    }
    const cufftXt1dFactors split = factors();
    const int64_t pitch =
        (format == CUFFT_XT_FORMAT_INPLACE_SHUFFLED ? split.factor1 : split.factor2) * element;
    const int64_t width = pitch / split.stringCount;
    const int64_t each = split.stringCount / devices_;
    Part strings;
    for (int64_t string = index * each; string < (index + 1) * each; ++string)
        strings.push_back({string * width, width, whole / pitch, pitch});
    return strings;
}

int64_t Spread::room(int format, int64_t index) const {
    const int64_t own = bytes_in(part(format, index));
    return kind_ == Kind::Slabs ? std::max(own, bytes_in(part(format_after(format), index))) : own;
}

cufftXt1dFactors Spread::factors() const {
    // What NVIDIA's planner picks, for 2^6 elements and on.
    constexpr std::array kLogOfSecond{2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 7, 8, 9, 9, 9, 8, 9};
    const int64_t size = transform_.sizes[0];
    const int64_t second =
        int64_t{1}
        << kLogOfSecond[std::min<std::size_t>(log_of(size) - 6, kLogOfSecond.size() - 1)];
    const int64_t first = size / second;
    const int64_t strings = 4 * devices_ <= second ? 4 * devices_ : devices_;
    const int64_t length = size / strings;
    const int64_t run = first / strings;
    return {size,           strings,     length,        run,           first,
            second,         length - 1,  run - 1,       first - 1,     second - 1,
            log_of(length), log_of(run), log_of(first), log_of(second)};
}

int64_t Spread::row_bytes(int format) const {
    const cudaDataType type = format == CUFFT_XT_FORMAT_INPUT    ? transform_.from
                              : format == CUFFT_XT_FORMAT_OUTPUT ? transform_.to
                                                                 : transform_.complex_type();
    return transform_.width(type) * static_cast<int64_t>(bytes_of(type));
}

}  // namespace warpschool::libraries::cufft
