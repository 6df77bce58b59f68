/// @file
/// CUDA arrays, for both APIs.
#pragma once

#include <driver_types.h>

#include <algorithm>

#include "simulator/runtime/work.hpp"

namespace warpschool::runtime {

/// Elements in row-major order with no padding, in an allocation of kind Array.
struct Array {
    machine::Allocation* allocation = nullptr;
    cudaChannelFormatDesc format{};
    cudaExtent extent{};  ///< In elements; a missing dimension is 0.
    unsigned flags = 0;

    std::uint64_t element_bytes() const { return (format.x + format.y + format.z + format.w) / 8; }

    /// Its size in bytes, rows and slices.
    Extent box() const {
        return {extent.width * element_bytes(), std::max<std::uint64_t>(extent.height, 1),
                std::max<std::uint64_t>(extent.depth, 1)};
    }

    /// Where a box lies that starts `x` bytes into row `y` of slice `z`. Fails the call in progress
    /// if it does not fit.
    Side side(std::uint64_t x, std::uint64_t y, std::uint64_t z, Extent part) const;
};

/// Checks an array's shape, allocates it, and gives the program its handle.
void make_array(Runtime& runtime, cudaArray_t* handle, Array array);
void free_array(Runtime& runtime, cudaArray_const_t handle);

}  // namespace warpschool::runtime
