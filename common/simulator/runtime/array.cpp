#include "simulator/runtime/array.hpp"

#include "simulator/runtime/device_properties.hpp"
#include "simulator/runtime/host_memory.hpp"
#include "simulator/runtime/runtime.hpp"
#include "simulator/runtime/texel_format.hpp"

namespace warpschool::runtime {
namespace {

/// The largest array of the same dimensions. An axis that it cannot have is 0.
cudaExtent largest_array(const profiles::Profile& card, cudaExtent like, unsigned flags) {
    const bool is_layered = (flags & cudaArrayLayered) != 0;
    const cudaDeviceProp most = properties_of(card);
    const auto extent = [](std::size_t width, std::size_t height, std::size_t depth) {
        return cudaExtent{width, height, depth};
    };
    if ((flags & cudaArrayCubemap) != 0) {
        const std::size_t side = most.maxTextureCubemap;
        const std::size_t cubes = is_layered ? most.maxTextureCubemapLayered[1] : 1;
        return extent(side, side, cubes * machine::kCubeFaces);
    }
    if (is_layered && like.height == 0)
        return extent(most.maxTexture1DLayered[0], 0, most.maxTexture1DLayered[1]);
    if (is_layered)
        return extent(most.maxTexture2DLayered[0], most.maxTexture2DLayered[1],
                      most.maxTexture2DLayered[2]);
    if (like.height == 0) return extent(most.maxTexture1D, 0, 0);
    if (like.depth == 0) return extent(most.maxTexture2D[0], most.maxTexture2D[1], 0);
    return extent(most.maxTexture3D[0], most.maxTexture3D[1], most.maxTexture3D[2]);
}

void require_cubes(cudaExtent size, bool is_layered) {
    const bool has_faces = is_layered ? size.depth != 0 && size.depth % machine::kCubeFaces == 0
                                      : size.depth == machine::kCubeFaces;
    if (size.width == size.height && has_faces) return;
    fail(cudaErrorInvalidValue, trace::FindingKind::Api,
         phrase("texture.cube", this_call().name(), size.width, size.height, size.depth),
         phrase("texture.cube.advice"));
}

}  // namespace

void make_array(Runtime& runtime, cudaArray_t* handle, Array array) {
    give(handle, nullptr);
    if ((array.flags & (cudaArraySparse | cudaArrayDeferredMapping)) != 0)
        throw Refusal{phrase("feature.sparse-arrays")};
    require((array.flags & ~unsigned{cudaArrayLayered | cudaArraySurfaceLoadStore |
                                     cudaArrayCubemap | cudaArrayTextureGather}) == 0);
    count_channels(array.format);
    const cudaExtent size = array.extent;
    const bool is_layered = (array.flags & cudaArrayLayered) != 0;
    if ((array.flags & cudaArrayCubemap) != 0) require_cubes(size, is_layered);
    const cudaExtent most = largest_array(runtime.card, size, array.flags);
    require(size.width != 0 && (size.depth != 0 || !is_layered));
    require(size.width <= most.width && size.height <= most.height && size.depth <= most.depth);

    array.allocation = &runtime.allocate(trace::MemoryKind::Array, array.box().bytes());
    give(handle, const_cast<cudaArray_t>(runtime.arrays.add(array)));
}

void free_array(Runtime& runtime, cudaArray_const_t handle) {
    runtime.free(reinterpret_cast<void*>(runtime.arrays[handle].allocation->info.address),
                 Deallocator::Free);
    runtime.arrays.remove(handle);
}

Side Array::side(std::uint64_t x, std::uint64_t y, std::uint64_t z, Extent part) const {
    const Extent whole = box();
    const auto fits = [](std::uint64_t start, std::uint64_t length, std::uint64_t limit) {
        return start <= limit && length <= limit - start;
    };
    if (!fits(x, part.width, whole.width) || !fits(y, part.height, whole.height) ||
        !fits(z, part.depth, whole.depth)) {
        fail(cudaErrorInvalidValue, trace::FindingKind::OutOfBounds,
             phrase("copy.array-edge", this_call().name(), whole.width, whole.height, whole.depth),
             phrase("copy.array-edge.advice"), allocation);
    }
    const std::uint64_t slice = whole.width * whole.height;
    return {allocation->info.address + z * slice + y * whole.width + x, whole.width, slice};
}

}  // namespace warpschool::runtime
