/// @file
/// Where a thread is in its grid. Memory remembers that of the first reader of an unwritten value.
#pragma once

#include <array>
#include <cstdint>

namespace warpschool::machine {

/// Sizes or indices along x, y and z.
using Dim3 = std::array<std::uint32_t, 3>;

/// How many threads a block of that size has, or how many blocks a grid.
constexpr std::uint64_t volume_of(const Dim3& size) {
    return std::uint64_t{size[0]} * size[1] * size[2];
}

/// A thread by its numbers, with the sizes that turn those into coordinates.
struct ThreadPlace {
    std::uint64_t block = 0;
    unsigned thread = 0;
    Dim3 grid_size{1, 1, 1};
    Dim3 block_size{1, 1, 1};
};

}  // namespace warpschool::machine
