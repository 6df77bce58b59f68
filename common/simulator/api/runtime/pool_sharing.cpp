// Lets other devices and other processes use the memory of a pool.
#include "simulator/api/entry.hpp"
#include "simulator/api/tickets.hpp"
#include "simulator/host/ticket_files.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

std::uint32_t device_of_location(const Runtime& runtime, cudaMemLocation location) {
    require(location.type == cudaMemLocationTypeDevice);
    return runtime.devices.checked(location.id);
}

/// At first only a pool's own device has access.
machine::PageRights::Page rights_of(const Pool& pool) {
    if (!pool.rights.pages.empty()) return pool.rights.pages.front();
    machine::PageRights::Page page{.is_mapped = true};
    set_access(page, pool.device, cudaMemAccessFlagsProtReadWrite);
    return page;
}

const link::Ticket& ticket_of(Pool* pool) {
    if (pool == nullptr || !pool->is_shareable) {
        fail(cudaErrorInvalidValue, trace::FindingKind::Api,
             phrase("sharing.not-shareable", this_call().name(), "pool"),
             phrase("sharing.not-shareable.advice", "pool"));
    }
    if (pool->ticket.key == 0)
        pool->ticket = OtherProcesses::new_ticket(link::Ticket::kPool, pool->device);
    return pool->ticket;
}

}  // namespace

WARPSCHOOL_EXPORT cudaError_t cudaMemPoolSetAccess(cudaMemPool_t handle,
                                                   const cudaMemAccessDesc* accesses,
                                                   size_t count) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        Pool& pool = runtime.pools[handle];
        for (size_t i = 0; i < count; ++i) {
            const cudaMemAccessDesc access = take(accesses + i);
            const std::uint32_t device = device_of_location(runtime, access.location);
            if (device == pool.device) {
                require(access.flags == cudaMemAccessFlagsProtReadWrite, cudaErrorInvalidDevice);
                continue;
            }
            machine::PageRights::Page page = rights_of(pool);
            set_access(page, device, access.flags);
            pool.rights.pages = {page};
            runtime.allocator.apply_rights(pool);
        }
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t handle,
                                                   cudaMemLocation* location) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        const std::uint32_t device = device_of_location(runtime, take(location));
        give(flags,
             static_cast<cudaMemAccessFlags>(access_of(rights_of(runtime.pools[handle]), device)));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemPoolExportToShareableHandle(void* descriptor,
                                                                 cudaMemPool_t pool,
                                                                 cudaMemAllocationHandleType type,
                                                                 unsigned flags) {
    link::Ticket ticket;
    const cudaError_t status = runtime_call<__func__>([=, result = &ticket](Runtime& runtime) {
        require(descriptor != nullptr && flags == 0 &&
                type == cudaMemHandleTypePosixFileDescriptor);
        give(result, ticket_of(&runtime.pools[pool]));
    });
    return status != cudaSuccess ? status : host::give_as_file(ticket, descriptor);
}

WARPSCHOOL_EXPORT cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t* pool,
                                                                   void* descriptor,
                                                                   cudaMemAllocationHandleType type,
                                                                   unsigned flags) {
    return runtime_call<__func__>([=, ticket = host::ticket_in_file(descriptor)](Runtime& runtime) {
        require(flags == 0 && type == cudaMemHandleTypePosixFileDescriptor);
        OtherProcesses::check(ticket, link::Ticket::kPool);
        give(pool,
             runtime.pools.add({.device = ticket.device, .is_imported = true, .ticket = ticket}));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData* data,
                                                       void* pointer) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        const machine::Allocation* allocation = runtime.allocator.find(pointer);
        Holding* holding = allocation == nullptr ? nullptr : runtime.allocator.holding(*allocation);
        require(holding != nullptr);
        const std::uint64_t pool = ticket_of(holding->pool.get()).key;
        give_ticket(data, runtime.allocator.offer(*holding, link::Ticket::kPooled, pool));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemPoolImportPointer(void** pointer, cudaMemPool_t handle,
                                                       cudaMemPoolPtrExportData* data) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        const link::Ticket ticket = ticket_in(take(data));
        OtherProcesses::check(ticket, link::Ticket::kPooled);
        const std::shared_ptr<Pool> pool = runtime.pools.share(handle);
        require(pointer != nullptr && pool->is_imported && ticket.detail == pool->ticket.key);
        const machine::Allocation& allocation = *runtime.allocator.open(ticket, pool).allocation;
        runtime.queue.log(operation_on(trace::OperationKind::Allocate, allocation));
        give(pointer, reinterpret_cast<void*>(allocation.info.address));
    });
}
