/// @file
/// What a cuFFT plan holds.
#pragma once

#include <cufft.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "simulator/libraries/core/objects.hpp"

namespace warpschool::libraries::cufft {

using Sizes = std::vector<std::int64_t>;

/// Where a batch's elements are. With no `embed` they are packed.
struct Layout {
    Sizes embed{};
    std::int64_t stride = 1;
    std::int64_t distance = 0;
};

struct Transform {
    cufftType type = CUFFT_C2C;
    Sizes sizes{};  ///< The last varies fastest.
    std::int64_t batch = 1;
    Layout input{};
    Layout output{};
};

struct Plan {
    static constexpr const char* kWhat = "cufft-plan";
    static constexpr const char* kDestroyer = "cufftDestroy";
    static constexpr int kBadStatus = CUFFT_INVALID_PLAN;

    std::optional<Transform> transform{};
    cudaStream_t stream = nullptr;
};

/// The transform of a plan. Fails the call if it has none yet.
const Transform& transform_of(cufftHandle plan);

}  // namespace warpschool::libraries::cufft
