// CUDA arrays: making them, and copying to and from them.
#include <cuda_runtime_api.h>

#include "simulator/api/entry.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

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
        if (handle != nullptr) free_array(runtime, handle);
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
