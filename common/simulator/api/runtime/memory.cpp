// Allocating and freeing memory of every kind, and asking about it.
#include <cuda_runtime_api.h>

#include "simulator/api/entry.hpp"
#include "simulator/runtime/pointers.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

WARPSCHOOL_EXPORT cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { runtime.allocate(pointer, trace::MemoryKind::Device, bytes); });
}

WARPSCHOOL_EXPORT cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width,
                                              size_t height) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        require(pitch != nullptr);
        give(pitch, runtime.allocate_pitched(pointer, {width, height}));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMalloc3D(cudaPitchedPtr* pitched, cudaExtent extent) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        give(pitched, {nullptr, 0, extent.width, extent.height});
        // The pointer is the first member.
        const std::size_t pitch = runtime.allocate_pitched(
            reinterpret_cast<void**>(pitched), {extent.width, extent.height, extent.depth});
        const auto start = reinterpret_cast<std::uintptr_t>(pitched);
        give(reinterpret_cast<std::size_t*>(start + offsetof(cudaPitchedPtr, pitch)), pitch);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
        runtime.allocate(pointer, trace::MemoryKind::Managed, bytes, flags);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { runtime.allocate(pointer, trace::MemoryKind::Pinned, bytes); });
}

WARPSCHOOL_EXPORT cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        require(flags <=
                (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined));
        runtime.allocate(pointer, trace::MemoryKind::Pinned, bytes, flags);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { runtime.register_host(pointer, bytes, flags); });
}

WARPSCHOOL_EXPORT cudaError_t cudaFree(void* pointer) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { runtime.free(pointer, Deallocator::Free); });
}

WARPSCHOOL_EXPORT cudaError_t cudaFreeHost(void* pointer) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { runtime.free(pointer, Deallocator::FreeHost); });
}

WARPSCHOOL_EXPORT cudaError_t cudaHostUnregister(void* pointer) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { runtime.free(pointer, Deallocator::Unregister); });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        give_if_asked(free_bytes, runtime.allocator.free_bytes(current_device()));
        give_if_asked(total_bytes, runtime.card.memory_bytes);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* pointer,
                                                       unsigned flags) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        require(flags == 0);
        give(device_pointer, mapped_pointer(runtime.allocator, pointer));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(flags, host_flags(runtime.allocator, pointer)); });
}

WARPSCHOOL_EXPORT cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes,
                                                       const void* pointer) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(attributes, attributes_of(runtime.allocator, pointer)); });
}

WARPSCHOOL_EXPORT cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        give(pointer, reinterpret_cast<void*>(runtime.loader.variable(symbol).info.address));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(bytes, runtime.loader.variable(symbol).info.bytes); });
}
