// The driver API: reserving addresses, and mapping memory there. None of it needs a context.
#include "simulator/api/entry.hpp"
#include "simulator/host/ticket_files.hpp"
#include "simulator/runtime/device_properties.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

std::uint32_t device_at(const Runtime& runtime, CUmemLocation location,
                        cudaError_t no_such_device = cudaErrorInvalidValue) {
    constexpr unsigned kLastKindOfHost = 4;  // Older headers do not name these.
    require(location.type != CU_MEM_LOCATION_TYPE_INVALID && location.type <= kLastKindOfHost);
    if (location.type != CU_MEM_LOCATION_TYPE_DEVICE)
        throw Refusal{phrase("feature.host-mappings")};
    require(static_cast<std::uint32_t>(location.id) < runtime.devices.count(), no_such_device);
    return location.id;
}

/// What the card makes of the properties that a program asks for.
CUmemAllocationProp granted(const Runtime& runtime, CUmemAllocationProp wanted) {
    require(wanted.type == CU_MEM_ALLOCATION_TYPE_PINNED);
    require(wanted.requestedHandleTypes <= CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
            cudaErrorNotSupported);
    device_at(runtime, wanted.location, cudaErrorInvalidDevice);
    if (wanted.allocFlags.usage == CU_MEM_CREATE_USAGE_TILE_POOL)
        throw Refusal{phrase("feature.sparse-arrays")};
    if (attribute_of(runtime.card, CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED) == 0)
        wanted.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE;
    return wanted;
}

}  // namespace

WARPSCHOOL_EXPORT CUresult cuMemGetAllocationGranularity(size_t* bytes,
                                                         const CUmemAllocationProp* properties,
                                                         CUmemAllocationGranularity_flags which) {
    return driver_query<__func__>([=](Runtime& runtime) {
        require(which <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
        granted(runtime, take(properties));
        give(bytes, machine::PageRights::kPageBytes);
    });
}

// The address that a program would like is only a hint, and is not taken.
WARPSCHOOL_EXPORT CUresult cuMemAddressReserve(CUdeviceptr* start, size_t bytes, size_t alignment,
                                               CUdeviceptr, unsigned long long flags) {
    return driver_query<__func__>([=](Runtime& runtime) {
        require(start != nullptr && flags == 0);
        give(start, runtime.virtual_memory.reserve(bytes, alignment));
    });
}

WARPSCHOOL_EXPORT CUresult cuMemAddressFree(CUdeviceptr start, size_t bytes) {
    return driver_query<__func__>(
        [=](Runtime& runtime) { runtime.virtual_memory.free(start, bytes); });
}

WARPSCHOOL_EXPORT CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t bytes,
                                       const CUmemAllocationProp* properties,
                                       unsigned long long flags) {
    return driver_query<__func__>([=](Runtime& runtime) {
        require(handle != nullptr && flags == 0);
        give(handle, runtime.virtual_memory.create(bytes, granted(runtime, take(properties))));
    });
}

WARPSCHOOL_EXPORT CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
    return driver_query<__func__>(
        [=](Runtime& runtime) { runtime.virtual_memory.release(handle); });
}

WARPSCHOOL_EXPORT CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle,
                                                       void* pointer) {
    return driver_query<__func__>([=](Runtime& runtime) {
        require(handle != nullptr);
        give(handle, runtime.virtual_memory.retain(reinterpret_cast<std::uint64_t>(pointer)));
    });
}

WARPSCHOOL_EXPORT CUresult cuMemGetAllocationPropertiesFromHandle(
    CUmemAllocationProp* properties, CUmemGenericAllocationHandle handle) {
    return driver_query<__func__>(
        [=](Runtime& runtime) { give(properties, runtime.virtual_memory[handle]->properties); });
}

WARPSCHOOL_EXPORT CUresult cuMemMap(CUdeviceptr start, size_t bytes, size_t offset,
                                    CUmemGenericAllocationHandle handle, unsigned long long flags) {
    return driver_query<__func__>([=](Runtime& runtime) {
        require(flags == 0);
        runtime.virtual_memory.map(start, bytes, offset, handle);
    });
}

WARPSCHOOL_EXPORT CUresult cuMemUnmap(CUdeviceptr start, size_t bytes) {
    return driver_query<__func__>(
        [=](Runtime& runtime) { runtime.virtual_memory.unmap(start, bytes); });
}

WARPSCHOOL_EXPORT CUresult cuMemSetAccess(CUdeviceptr start, size_t bytes,
                                          const CUmemAccessDesc* accesses, size_t count) {
    return driver_query<__func__>([=](Runtime& runtime) {
        require(count != 0);
        const auto pages = runtime.virtual_memory.mapped_pages(start, bytes);
        for (size_t i = 0; i < count; ++i) {
            const CUmemAccessDesc access = take(accesses + i);
            const std::uint32_t device = device_at(runtime, access.location);
            for (auto& page : pages) set_access(page, device, access.flags);
        }
    });
}

WARPSCHOOL_EXPORT CUresult cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location,
                                          CUdeviceptr pointer) {
    return driver_query<__func__>([=](Runtime& runtime) {
        const auto mapped = runtime.virtual_memory.mapping_at(pointer);
        if (!mapped) fail(cudaErrorInvalidValue);
        const auto pages =
            runtime.virtual_memory.mapped_pages(mapped->address, mapped->memory->bytes());
        give(flags, access_of(pages.front(), device_at(runtime, take(location))));
    });
}

WARPSCHOOL_EXPORT CUresult cuMemExportToShareableHandle(void* descriptor,
                                                        CUmemGenericAllocationHandle handle,
                                                        CUmemAllocationHandleType type,
                                                        unsigned long long flags) {
    link::Ticket ticket;
    const CUresult status = driver_query<__func__>([=, result = &ticket](Runtime& runtime) {
        require(descriptor != nullptr && flags == 0 &&
                type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
        give(result, runtime.virtual_memory.offer(handle));
    });
    if (status != CUDA_SUCCESS) return status;
    return static_cast<CUresult>(host::give_as_file(ticket, descriptor));
}

WARPSCHOOL_EXPORT CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle* handle,
                                                          void* descriptor,
                                                          CUmemAllocationHandleType type) {
    return driver_query<__func__>([=, ticket = host::ticket_in_file(descriptor)](Runtime& runtime) {
        require(handle != nullptr && type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
        give(handle, runtime.virtual_memory.open(ticket));
    });
}
