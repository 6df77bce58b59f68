/// @file
/// How a transform's data is spread over several devices.
#pragma once

#include "simulator/libraries/cufft/plan.hpp"

namespace warpschool::libraries::cufft {

inline constexpr int kMostDevices = 16;

/// Fails the call unless cuFFT can spread the transform over that many devices.
void require_spreadable(const Transform& transform, std::int64_t devices);

/// Runs of bytes that lie `pitch` apart in the whole array, and side by side in a device's part.
struct Piece {
    std::int64_t start = 0;  ///< In the whole array.
    std::int64_t width = 0;
    std::int64_t height = 1;
    std::int64_t pitch = 0;
};

/// What one device holds, in its order.
using Part = std::vector<Piece>;

std::int64_t bytes_in(const Part& part);

/// The layouts of one plan.
class Spread {
public:
    /// What is divided among the devices.
    enum class Kind : std::uint8_t {
        Batch,  ///< Whole transforms.
        Line,   ///< The elements of one transform in 1D.
        Slabs,  ///< The first axis of one transform, or when shuffled its second.
    };

    Spread(const Transform& transform, std::int64_t devices);

    Kind kind() const { return kind_; }
    const Transform& transform() const { return transform_; }

    /// Whether data can be in that cufftXtSubFormat.
    bool has_format(int format) const;

    /// Whether the transform can take its input in it.
    bool can_start_in(int format) const;

    /// The format in which a single transform leaves its result.
    static int format_after(int format);

    /// A single real transform in 2D: its signal is always natural, and its spectrum shuffled.
    bool is_real_plane() const {
        return kind_ == Kind::Slabs && transform_.is_real() && transform_.sizes.size() == 2;
    }

    Part part(int format, std::int64_t index) const;

    /// The bytes to allocate for a part, which has to hold the result too.
    std::int64_t room(int format, std::int64_t index) const;

    /// Of the whole array, in the natural order.
    std::int64_t bytes(int format) const { return rows_ * row_bytes(format); }

    std::int64_t elements() const { return rows_ * transform_.sizes.back(); }

    /// How a Line is shuffled.
    cufftXt1dFactors factors() const;

private:
    std::int64_t row_bytes(int format) const;

    Transform transform_;
    std::int64_t devices_;
    Kind kind_;
    std::int64_t rows_;  ///< Along the last axis.
};

}  // namespace warpschool::libraries::cufft
