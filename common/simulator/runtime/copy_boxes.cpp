#include "simulator/runtime/copy_boxes.hpp"

namespace warpschool::runtime {
namespace {

/// One end of a cudaMemcpy3D: an array, whose positions are in elements, or a pitched pointer.
Side side_of_3d(Runtime& runtime, cudaArray_t handle, cudaPitchedPtr pitched, cudaPos at,
                Extent extent) {
    require((handle == nullptr) != (pitched.ptr == nullptr));
    if (handle != nullptr) {
        const Array& array = runtime.arrays[handle];
        return array.side(at.x * array.element_bytes(), at.y, at.z, extent);
    }
    require(extent.depth <= 1 || at.y + extent.height <= pitched.ysize);
    Side side = side_at(pitched.ptr, pitched.pitch, pitched.ysize);
    side.address += at.x + at.y * side.pitch + at.z * side.slice_pitch;
    return side;
}

}  // namespace

Copy box_of(Runtime& runtime, const cudaMemcpy3DParms& copy) {
    cudaArray_t array = copy.srcArray == nullptr ? copy.dstArray : copy.srcArray;
    const std::uint64_t unit = array == nullptr ? 1 : runtime.arrays[array].element_bytes();
    const Extent extent{copy.extent.width * unit, copy.extent.height, copy.extent.depth};
    return {side_of_3d(runtime, copy.dstArray, copy.dstPtr, copy.dstPos, extent),
            side_of_3d(runtime, copy.srcArray, copy.srcPtr, copy.srcPos, extent), extent};
}

}  // namespace warpschool::runtime
