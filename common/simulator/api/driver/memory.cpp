// The driver API: memory.
#include <cstring>

#include "simulator/api/compilers/offloaded_arrays.hpp"
#include "simulator/api/entry.hpp"
#include "simulator/runtime/pointers.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

void* as_pointer(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

void** as_slot(CUdeviceptr* address) { return reinterpret_cast<void**>(address); }

}  // namespace

WARPSCHOOL_EXPORT CUresult cuMemAlloc(CUdeviceptr* pointer, size_t bytes) {
    bytes = without_gcc_padding(bytes);
    return driver_call<__func__>([=](Runtime& runtime) {
        require(bytes != 0);
        runtime.allocate(as_slot(pointer), trace::MemoryKind::Device, bytes);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemAllocPitch(CUdeviceptr* pointer, size_t* pitch, size_t width,
                                           size_t height, unsigned element_bytes) {
    return driver_call<__func__>([=](Runtime& runtime) {
        require(pitch != nullptr && width != 0 && height != 0 &&
                (element_bytes == 4 || element_bytes == 8 || element_bytes == 16));
        give(pitch, runtime.allocate_pitched(as_slot(pointer), {width, height}));
    });
}

WARPSCHOOL_EXPORT CUresult cuMemAllocManaged(CUdeviceptr* pointer, size_t bytes, unsigned flags) {
    return driver_call<__func__>([=](Runtime& runtime) {
        require(bytes != 0 && (flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST));
        runtime.allocate(as_slot(pointer), trace::MemoryKind::Managed, bytes, flags);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemAllocHost(void** pointer, size_t bytes) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { runtime.allocate(pointer, trace::MemoryKind::Pinned, bytes); });
}

WARPSCHOOL_EXPORT CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned flags) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.allocate(pointer, trace::MemoryKind::Pinned, bytes, flags);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemHostRegister(void* pointer, size_t bytes, unsigned flags) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { runtime.register_host(pointer, bytes, flags); });
}

WARPSCHOOL_EXPORT CUresult cuMemAllocAsync(CUdeviceptr* pointer, size_t bytes, CUstream stream) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.allocate_async(as_slot(pointer), bytes, nullptr, stream);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemFree(CUdeviceptr pointer) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { runtime.free(as_pointer(pointer), Deallocator::Free); });
}

WARPSCHOOL_EXPORT CUresult cuMemFreeHost(void* pointer) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { runtime.free(pointer, Deallocator::FreeHost); });
}

WARPSCHOOL_EXPORT CUresult cuMemHostUnregister(void* pointer) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { runtime.free(pointer, Deallocator::Unregister); });
}

WARPSCHOOL_EXPORT CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { runtime.free_async(as_pointer(pointer), stream); });
}

WARPSCHOOL_EXPORT CUresult cuMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
    return driver_call<__func__>([=](Runtime& runtime) {
        give_if_asked(free_bytes, runtime.allocator.free_bytes(current_device()));
        give_if_asked(total_bytes, runtime.card.memory_bytes);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* bytes,
                                                CUdeviceptr pointer) {
    return driver_call<__func__>([=](Runtime& runtime) {
        const machine::Allocation* allocation = runtime.allocator.find(as_pointer(pointer));
        require(allocation != nullptr, cudaErrorSymbolNotFound);
        const auto mapped = runtime.virtual_memory.mapping_at(pointer);
        give_if_asked(start, mapped ? mapped->address : allocation->info.address);
        give_if_asked(bytes, mapped ? mapped->memory->bytes() : allocation->info.bytes);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemHostGetDevicePointer(CUdeviceptr* device_pointer, void* pointer,
                                                     unsigned flags) {
    return driver_call<__func__>([=](Runtime& runtime) {
        require(flags == 0);
        give(as_slot(device_pointer), mapped_pointer(runtime.allocator, pointer));
    });
}

WARPSCHOOL_EXPORT CUresult cuMemHostGetFlags(unsigned* flags, void* pointer) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { give(flags, host_flags(runtime.allocator, pointer)); });
}

WARPSCHOOL_EXPORT CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.copy({to}, {from}, {bytes}, cudaMemcpyDefault, nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.copy({to}, side_at(from), {bytes}, cudaMemcpyHostToDevice, nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.copy(side_at(to), {from}, {bytes}, cudaMemcpyDeviceToHost, nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.copy({to}, {from}, {bytes}, cudaMemcpyDeviceToDevice, nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { runtime.fill({to}, {count}, value, 1, nullptr, Manner::Sync); });
}

WARPSCHOOL_EXPORT CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.fill({to}, {count * 2}, value, 2, nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.fill({to}, {count * 4}, value, 4, nullptr, Manner::Sync);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes,
                                         CUstream stream) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.copy({to}, {from}, {bytes}, cudaMemcpyDefault, stream, Manner::Async);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes,
                                             CUstream stream) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.copy({to}, side_at(from), {bytes}, cudaMemcpyHostToDevice, stream, Manner::Async);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes,
                                             CUstream stream) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.copy(side_at(to), {from}, {bytes}, cudaMemcpyDeviceToHost, stream, Manner::Async);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes,
                                             CUstream stream) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.copy({to}, {from}, {bytes}, cudaMemcpyDeviceToDevice, stream, Manner::Async);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count,
                                           CUstream stream) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { runtime.fill({to}, {count}, value, 1, stream, Manner::Async); });
}

WARPSCHOOL_EXPORT CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count,
                                            CUstream stream) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.fill({to}, {count * 2}, value, 2, stream, Manner::Async);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count,
                                            CUstream stream) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.fill({to}, {count * 4}, value, 4, stream, Manner::Async);
    });
}

WARPSCHOOL_EXPORT CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute,
                                                 CUdeviceptr pointer) {
    return driver_query<__func__>([=](Runtime& runtime) {
        const machine::Allocation* allocation = runtime.allocator.find(as_pointer(pointer));
        require(allocation != nullptr && value != nullptr);
        const trace::Allocation& info = allocation->info;
        const auto answer = [&](auto fact) { write_host(value, &fact, sizeof fact); };
        switch (attribute) {
            case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
                return answer(info.kind == trace::MemoryKind::Pinned ? CU_MEMORYTYPE_HOST
                                                                     : CU_MEMORYTYPE_DEVICE);
            case CU_POINTER_ATTRIBUTE_HOST_POINTER:
                require(is_host_visible(*allocation));
                return answer(pointer);
            case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return answer(pointer);
            case CU_POINTER_ATTRIBUTE_IS_MANAGED:
                return answer(int{info.kind == trace::MemoryKind::Managed});
            case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return answer(info.device);
            case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return answer(info.address);
            case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return answer(info.bytes);
            default: throw Refusal{phrase("feature.pointer-attribute")};
        }
    });
}
