// CUDA arrays: making them, and copying to and from them.
#include <cuda_runtime_api.h>

#include "simulator/api/entry.hpp"
#include "simulator/runtime/device_properties.hpp"
#include "simulator/runtime/texel_format.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

/// The largest array of the same dimensions. An axis that it cannot have is 0.
cudaExtent largest_array(const profiles::Profile& card, cudaExtent like, bool is_layered) {
    const cudaDeviceProp most = properties_of(card);
    const auto extent = [](std::size_t width, std::size_t height, std::size_t depth) {
        return cudaExtent{width, height, depth};
    };
    if (is_layered && like.height == 0)
        return extent(most.maxTexture1DLayered[0], 0, most.maxTexture1DLayered[1]);
    if (is_layered)
        return extent(most.maxTexture2DLayered[0], most.maxTexture2DLayered[1],
                      most.maxTexture2DLayered[2]);
    if (like.height == 0) return extent(most.maxTexture1D, 0, 0);
    if (like.depth == 0) return extent(most.maxTexture2D[0], most.maxTexture2D[1], 0);
    return extent(most.maxTexture3D[0], most.maxTexture3D[1], most.maxTexture3D[2]);
}

void make_array(Runtime& runtime, cudaArray_t* handle, Array array) {
    give(handle, nullptr);
    if ((array.flags & cudaArrayCubemap) != 0) throw Refusal{phrase("feature.cubemaps")};
    if ((array.flags & (cudaArraySparse | cudaArrayDeferredMapping)) != 0)
        throw Refusal{phrase("feature.sparse-arrays")};
    require((array.flags & ~unsigned{cudaArrayLayered | cudaArraySurfaceLoadStore |
                                     cudaArrayTextureGather}) == 0);
    count_channels(array.format);
    const cudaExtent size = array.extent;
    const bool is_layered = (array.flags & cudaArrayLayered) != 0;
    const cudaExtent most = largest_array(runtime.card, size, is_layered);
    require(size.width != 0 && (size.depth != 0 || !is_layered));
    require(size.width <= most.width && size.height <= most.height && size.depth <= most.depth);

    array.allocation = &runtime.allocate(trace::MemoryKind::Array, array.box().bytes());
    give(handle, const_cast<cudaArray_t>(runtime.arrays.add(array)));
}

/// A place in an array's first slice.
struct Corner {
    cudaArray_const_t array;
    std::size_t x;  ///< In bytes.
    std::size_t y;

    Side side(Runtime& runtime, Extent part) const {
        return runtime.arrays[array].side(x, y, 0, part);
    }
};

/// Copies between an array and other memory. A copy with no pitch runs on from row to row.
struct ArrayCopy {
    Corner corner;
    Side other;
    Extent extent;
    cudaMemcpyKind direction;
    cudaStream_t stream = nullptr;
    Manner manner = Manner::Sync;
    Flag has_pitch = true;

    Side array_side(Runtime& runtime, cudaMemcpyKind usual) const {
        require(!has_pitch || extent.width <= other.pitch, cudaErrorInvalidPitchValue);
        require_direction(direction, usual);
        return has_pitch ? corner.side(runtime, extent) : Side{corner.side(runtime, {0}).address};
    }
};

template <CallName Name>
cudaError_t copy_to_array(const ArrayCopy& copy) {
    return runtime_call<Name>([=](Runtime& runtime) {
        runtime.copy(copy.array_side(runtime, cudaMemcpyHostToDevice), copy.other, copy.extent,
                     copy.direction, copy.stream, copy.manner);
    });
}

template <CallName Name>
cudaError_t copy_from_array(const ArrayCopy& copy) {
    return runtime_call<Name>([=](Runtime& runtime) {
        runtime.copy(copy.other, copy.array_side(runtime, cudaMemcpyDeviceToHost), copy.extent,
                     copy.direction, copy.stream, copy.manner);
    });
}

}  // namespace

WARPSCHOOL_EXPORT cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                              cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}

WARPSCHOOL_EXPORT cudaError_t cudaMallocArray(cudaArray_t* handle,
                                              const cudaChannelFormatDesc* format, size_t width,
                                              size_t height, unsigned flags) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        make_array(runtime, handle, {nullptr, take(format), {width, height, 0}, flags});
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMalloc3DArray(cudaArray_t* handle,
                                                const cudaChannelFormatDesc* format,
                                                cudaExtent extent, unsigned flags) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        make_array(runtime, handle, {nullptr, take(format), extent, flags});
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaFreeArray(cudaArray_t handle) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        if (handle == nullptr) return;
        runtime.free(reinterpret_cast<void*>(runtime.arrays[handle].allocation->info.address),
                     Deallocator::Free);
        runtime.arrays.remove(handle);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format,
                                                 cudaArray_const_t handle) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(format, runtime.arrays[handle].format); });
}

WARPSCHOOL_EXPORT cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent,
                                               unsigned* flags, cudaArray_t handle) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        const Array& array = runtime.arrays[handle];
        give_if_asked(format, array.format);
        give_if_asked(extent, array.extent);
        give_if_asked(flags, array.flags);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y,
                                                  const void* from, size_t pitch, size_t width,
                                                  size_t height, cudaMemcpyKind direction) {
    return copy_to_array<__func__>({{to, x, y}, side_at(from, pitch), {width, height}, direction});
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y,
                                                       const void* from, size_t pitch, size_t width,
                                                       size_t height, cudaMemcpyKind direction,
                                                       cudaStream_t stream) {
    return copy_to_array<__func__>(
        {{to, x, y}, side_at(from, pitch), {width, height}, direction, stream, Manner::Async});
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from,
                                                    size_t x, size_t y, size_t width, size_t height,
                                                    cudaMemcpyKind direction) {
    return copy_from_array<__func__>(
        {{from, x, y}, side_at(to, pitch), {width, height}, direction});
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch,
                                                         cudaArray_const_t from, size_t x, size_t y,
                                                         size_t width, size_t height,
                                                         cudaMemcpyKind direction,
                                                         cudaStream_t stream) {
    return copy_from_array<__func__>(
        {{from, x, y}, side_at(to, pitch), {width, height}, direction, stream, Manner::Async});
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                                       cudaArray_const_t from, size_t from_x,
                                                       size_t from_y, size_t width, size_t height,
                                                       cudaMemcpyKind direction) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        require_direction(direction, cudaMemcpyDeviceToDevice);
        const Extent extent{width, height};
        runtime.copy(Corner{to, to_x, to_y}.side(runtime, extent),
                     Corner{from, from_x, from_y}.side(runtime, extent), extent, direction, nullptr,
                     Manner::Sync);
    });
}

// These two are deprecated, but every older text uses them.
WARPSCHOOL_EXPORT cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y,
                                                const void* from, size_t bytes,
                                                cudaMemcpyKind direction) {
    return copy_to_array<__func__>(
        {{to, x, y}, side_at(from), {bytes}, direction, nullptr, Manner::Sync, false});
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x,
                                                  size_t y, size_t bytes,
                                                  cudaMemcpyKind direction) {
    return copy_from_array<__func__>(
        {{from, x, y}, side_at(to), {bytes}, direction, nullptr, Manner::Sync, false});
}
