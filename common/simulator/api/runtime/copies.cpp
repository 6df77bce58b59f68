// Copies and fills.
#include <cuda_runtime_api.h>

#include "simulator/api/entry.hpp"
#include "simulator/runtime/copy_boxes.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

void copy_3d(Runtime& runtime, const cudaMemcpy3DParms& copy, cudaStream_t stream, Manner manner) {
    if (copy.extent.width == 0 || copy.extent.height == 0 || copy.extent.depth == 0) return;
    const Copy box = box_of(runtime, copy);
    runtime.copy(box.to, box.from, box.extent, copy.kind, stream, manner);
}

/// A place in a device variable.
Side symbol_side(Runtime& runtime, const void* symbol, size_t offset, size_t bytes,
                 cudaMemcpyKind direction, cudaMemcpyKind usual) {
    const Side side = Transfers::inside(runtime.loader.variable(symbol), offset, bytes);
    require_direction(direction, usual);
    return side;
}

}  // namespace

WARPSCHOOL_EXPORT cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes,
                                         cudaMemcpyKind direction) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        runtime.copy(side_at(to), side_at(from), {bytes}, direction, nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from,
                                           size_t from_pitch, size_t width, size_t height,
                                           cudaMemcpyKind direction) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        runtime.copy(side_at(to, to_pitch), side_at(from, from_pitch), {width, height}, direction,
                     nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { copy_3d(runtime, take(copy), nullptr, Manner::Sync); });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes,
                                                 size_t offset, cudaMemcpyKind direction) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        const Side to =
            symbol_side(runtime, symbol, offset, bytes, direction, cudaMemcpyHostToDevice);
        runtime.copy(to, side_at(from), {bytes}, direction, nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes,
                                                   size_t offset, cudaMemcpyKind direction) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        const Side from =
            symbol_side(runtime, symbol, offset, bytes, direction, cudaMemcpyDeviceToHost);
        runtime.copy(side_at(to), from, {bytes}, direction, nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemset(void* to, int value, size_t bytes) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        runtime.fill(side_at(to), {bytes}, value, 1, nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width,
                                           size_t height) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        runtime.fill(side_at(to, pitch), {width, height}, value, 1, nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        runtime.fill(side_at(to.ptr, to.pitch, to.ysize),
                     {extent.width, extent.height, extent.depth}, value, 1, nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes,
                                              cudaMemcpyKind direction, cudaStream_t stream) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        runtime.copy(side_at(to), side_at(from), {bytes}, direction, stream, Manner::Async);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from,
                                                size_t from_pitch, size_t width, size_t height,
                                                cudaMemcpyKind direction, cudaStream_t stream) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        runtime.copy(side_at(to, to_pitch), side_at(from, from_pitch), {width, height}, direction,
                     stream, Manner::Async);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy,
                                                cudaStream_t stream) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { copy_3d(runtime, take(copy), stream, Manner::Async); });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from,
                                                      size_t bytes, size_t offset,
                                                      cudaMemcpyKind direction,
                                                      cudaStream_t stream) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        const Side to =
            symbol_side(runtime, symbol, offset, bytes, direction, cudaMemcpyHostToDevice);
        runtime.copy(to, side_at(from), {bytes}, direction, stream, Manner::Async);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes,
                                                        size_t offset, cudaMemcpyKind direction,
                                                        cudaStream_t stream) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        const Side from =
            symbol_side(runtime, symbol, offset, bytes, direction, cudaMemcpyDeviceToHost);
        runtime.copy(side_at(to), from, {bytes}, direction, stream, Manner::Async);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes,
                                              cudaStream_t stream) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        runtime.fill(side_at(to), {bytes}, value, 1, stream, Manner::Async);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width,
                                                size_t height, cudaStream_t stream) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        runtime.fill(side_at(to, pitch), {width, height}, value, 1, stream, Manner::Async);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                                                cudaStream_t stream) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        runtime.fill(side_at(to.ptr, to.pitch, to.ysize),
                     {extent.width, extent.height, extent.depth}, value, 1, stream, Manner::Async);
    });
}
