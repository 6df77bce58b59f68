// The driver API: arrays, and the copies that can reach them.
#include "simulator/api/entry.hpp"
#include "simulator/runtime/texel_format.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

const Array& array_of(Runtime& runtime, CUarray handle) {
    return runtime.arrays[reinterpret_cast<cudaArray_const_t>(handle)];
}

void create_array(Runtime& runtime, CUarray* handle, const CUDA_ARRAY3D_DESCRIPTOR& shape) {
    make_array(runtime, reinterpret_cast<cudaArray_t*>(handle),
               {nullptr,
                channels_of(shape.Format, shape.NumChannels),
                {shape.Width, shape.Height, shape.Depth},
                shape.Flags});
}

Side in_line(Runtime& runtime, CUarray handle, std::size_t x, std::size_t bytes) {
    return array_of(runtime, handle).side(x, 0, 0, {bytes});
}

/// One end of a 2D or 3D copy.
struct BoxEnd {
    CUmemorytype type;
    const void* host;
    CUdeviceptr device;
    CUarray array;
    std::size_t pitch;
    cudaPos at;  ///< Along x in bytes.
    std::size_t rows = 0;

    Side side(Runtime& runtime, Extent extent) const {
        require(type >= CU_MEMORYTYPE_HOST && type <= CU_MEMORYTYPE_UNIFIED);
        if (type == CU_MEMORYTYPE_ARRAY)
            return array_of(runtime, array).side(at.x, at.y, at.z, extent);
        require(extent.depth <= 1 || at.y + extent.height <= rows);
        Side start = side_at(type == CU_MEMORYTYPE_HOST ? host : reinterpret_cast<void*>(device),
                             pitch, rows);
        start.address += at.x + at.y * start.pitch + at.z * start.slice_pitch;
        return start;
    }
};

/// @tparam Box CUDA_MEMCPY2D or CUDA_MEMCPY3D.
template <class Box>
void copy_box(Runtime& runtime, const Box& box, CUstream stream, Manner manner) {
    BoxEnd to{box.dstMemoryType, box.dstHost,  box.dstDevice,
              box.dstArray,      box.dstPitch, {box.dstXInBytes, box.dstY, 0}};
    BoxEnd from{box.srcMemoryType, box.srcHost,  box.srcDevice,
                box.srcArray,      box.srcPitch, {box.srcXInBytes, box.srcY, 0}};
    Extent extent{box.WidthInBytes, box.Height};
    if constexpr (std::is_same_v<Box, CUDA_MEMCPY3D>) {
        extent.depth = box.Depth;
        to.at.z = box.dstZ;
        to.rows = box.dstHeight;
        from.at.z = box.srcZ;
        from.rows = box.srcHeight;
    }
    if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return;
    runtime.copy(to.side(runtime, extent), from.side(runtime, extent), extent, cudaMemcpyDefault,
                 stream, manner);
}

}  // namespace

WARPSCHOOL_EXPORT CUresult cuArrayCreate(CUarray* handle, const CUDA_ARRAY_DESCRIPTOR* shape) {
    return driver_call<__func__>([=](Runtime& runtime) {
        const CUDA_ARRAY_DESCRIPTOR flat = take(shape);
        create_array(runtime, handle,
                     {flat.Width, flat.Height, 0, flat.Format, flat.NumChannels, 0});
    });
}

WARPSCHOOL_EXPORT CUresult cuArray3DCreate(CUarray* handle, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { create_array(runtime, handle, take(shape)); });
}

WARPSCHOOL_EXPORT CUresult cuArrayDestroy(CUarray handle) {
    return driver_call<__func__>([=](Runtime& runtime) {
        free_array(runtime, reinterpret_cast<cudaArray_const_t>(handle));
    });
}

WARPSCHOOL_EXPORT CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* shape, CUarray handle) {
    return driver_call<__func__>([=](Runtime& runtime) {
        const Array& array = array_of(runtime, handle);
        give(shape, {array.extent.width, array.extent.height, driver_format_of(array.format),
                     count_channels(array.format)});
    });
}

WARPSCHOOL_EXPORT CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray handle) {
    return driver_call<__func__>([=](Runtime& runtime) {
        const Array& array = array_of(runtime, handle);
        give(shape, {array.extent.width, array.extent.height, array.extent.depth,
                     driver_format_of(array.format), count_channels(array.format), array.flags});
    });
}

WARPSCHOOL_EXPORT CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { copy_box(runtime, take(copy), nullptr, Manner::Sync); });
}

WARPSCHOOL_EXPORT CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* copy) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { copy_box(runtime, take(copy), nullptr, Manner::Sync); });
}

WARPSCHOOL_EXPORT CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { copy_box(runtime, take(copy), stream, Manner::Async); });
}

WARPSCHOOL_EXPORT CUresult cuMemcpy3D(const CUDA_MEMCPY3D* copy) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { copy_box(runtime, take(copy), nullptr, Manner::Sync); });
}

WARPSCHOOL_EXPORT CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { copy_box(runtime, take(copy), stream, Manner::Async); });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyHtoA(CUarray to, size_t to_x, const void* from, size_t bytes) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.copy(in_line(runtime, to, to_x, bytes), side_at(from), {bytes},
                     cudaMemcpyHostToDevice, nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyHtoAAsync(CUarray to, size_t to_x, const void* from,
                                             size_t bytes, CUstream stream) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.copy(in_line(runtime, to, to_x, bytes), side_at(from), {bytes},
                     cudaMemcpyHostToDevice, stream, Manner::Async);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyAtoH(void* to, CUarray from, size_t from_x, size_t bytes) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.copy(side_at(to), in_line(runtime, from, from_x, bytes), {bytes},
                     cudaMemcpyDeviceToHost, nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyAtoHAsync(void* to, CUarray from, size_t from_x, size_t bytes,
                                             CUstream stream) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.copy(side_at(to), in_line(runtime, from, from_x, bytes), {bytes},
                     cudaMemcpyDeviceToHost, stream, Manner::Async);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyDtoA(CUarray to, size_t to_x, CUdeviceptr from, size_t bytes) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.copy(in_line(runtime, to, to_x, bytes), {from}, {bytes}, cudaMemcpyDeviceToDevice,
                     nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t from_x, size_t bytes) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.copy({to}, in_line(runtime, from, from_x, bytes), {bytes}, cudaMemcpyDeviceToDevice,
                     nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyAtoA(CUarray to, size_t to_x, CUarray from, size_t from_x,
                                        size_t bytes) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.copy(in_line(runtime, to, to_x, bytes), in_line(runtime, from, from_x, bytes),
                     {bytes}, cudaMemcpyDeviceToDevice, nullptr, Manner::Sync);
    });
}
