/// @file
/// What a cuFFT plan holds.
#pragma once

#include <cufftXt.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "simulator/libraries/core/objects.hpp"
#include "simulator/libraries/core/typed_array.hpp"
#include "simulator/libraries/cufft/fourier.hpp"

namespace warpschool::libraries::cufft {

using Sizes = std::vector<std::int64_t>;

/// Where a batch's elements are. With no `embed` they are packed.
struct Layout {
    Sizes embed{};
    std::int64_t stride = 1;
    std::int64_t distance = 0;
};

struct Transform {
    cudaDataType from = CUDA_C_32F;
    cudaDataType to = CUDA_C_32F;
    Sizes sizes{};  ///< The last varies fastest.
    std::int64_t batch = 1;
    Layout input{};
    Layout output{};

    bool is_real() const { return from != to; }
    cudaDataType complex_type() const { return is_complex(from) ? from : to; }

    /// The elements of a row of that side's type.
    std::int64_t width(cudaDataType type) const {
        return is_real() && is_complex(type) ? sizes.back() / 2 + 1 : sizes.back();
    }

    /// The same with its padding: in place, a real row has the room of its spectrum.
    std::int64_t room(cudaDataType type, bool is_in_place) const {
        return is_in_place && !is_complex(type) ? 2 * width(complex_type()) : width(type);
    }
};

struct Plan {
    static constexpr const char* kWhat = "cufft-plan";
    static constexpr const char* kDestroyer = "cufftDestroy";
    static constexpr int kBadStatus = CUFFT_INVALID_PLAN;

    std::optional<Transform> transform{};
    cudaStream_t chosen_stream = nullptr;
    std::vector<int> devices{};  ///< From cufftXtSetGPUs, or else the one that it was made on.

    bool is_spread() const { return devices.size() > 1; }
};

/// The transform of a plan. Fails the call if it has none yet.
const Transform& transform_of(cufftHandle plan);

/// Fails the call unless the plan is for those types.
void require_types(cufftHandle plan, cudaDataType from, cudaDataType to);

/// Fails the call unless the transform can go in that direction.
void require_direction(const Transform& transform, int direction);

/// Transforms rows that each have room for `sizes.back()` elements.
void transform_rows(const Transform& transform, Signal& data, int direction);

/// `Execute` for one pair of types. A real transform is given no direction.
template <auto Execute, cudaDataType From, cudaDataType To>
constexpr auto kOfTypes = [](cufftHandle plan, auto* in, auto* out, auto... direction) {
    require_types(plan, From, To);
    if constexpr (From == To) {
        Execute(plan, in, out, direction...);
    } else {
        Execute(plan, in, out, is_complex(To) ? CUFFT_FORWARD : CUFFT_INVERSE);
    }
};

}  // namespace warpschool::libraries::cufft

#define WARPSCHOOL_OF_TYPES(name, body, from, to) \
    WARPSCHOOL_ROUTINE(name, warpschool::libraries::cufft::kOfTypes<body, CUDA_##from, CUDA_##to>)

/// Exports the six forms of a function that runs a plan.
#define WARPSCHOOL_EACH_TYPE(name, body)                \
    WARPSCHOOL_OF_TYPES(name##C2C, body, C_32F, C_32F); \
    WARPSCHOOL_OF_TYPES(name##R2C, body, R_32F, C_32F); \
    WARPSCHOOL_OF_TYPES(name##C2R, body, C_32F, R_32F); \
    WARPSCHOOL_OF_TYPES(name##Z2Z, body, C_64F, C_64F); \
    WARPSCHOOL_OF_TYPES(name##D2Z, body, R_64F, C_64F); \
    WARPSCHOOL_OF_TYPES(name##Z2D, body, C_64F, R_64F)
