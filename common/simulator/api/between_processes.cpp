// IPC handles of memory and events, in both APIs.
#include "simulator/api/entry.hpp"
#include "simulator/api/tickets.hpp"
#include "simulator/runtime/shared_events.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

link::Ticket offer_memory(Runtime& runtime, const void* pointer) {
    const machine::Allocation* allocation = runtime.allocator.find(pointer);
    Holding* holding = allocation == nullptr ? nullptr : runtime.allocator.holding(*allocation);
    if (holding == nullptr || allocation->info.kind != trace::MemoryKind::Device || holding->pool ||
        holding->is_reservation || holding->openings != 0) {
        fail(cudaErrorInvalidValue, trace::FindingKind::Api,
             phrase("sharing.not-shareable", this_call().name(), "memory"),
             phrase("sharing.not-shareable.advice", "memory"), allocation);
    }
    return runtime.allocator.offer(*holding, link::Ticket::kAllocation);
}

void open_memory(Runtime& runtime, void** pointer, const link::Ticket& ticket, unsigned flags) {
    require(pointer != nullptr && flags <= cudaIpcMemLazyEnablePeerAccess);
    OtherProcesses::check(ticket, link::Ticket::kAllocation);
    OtherProcesses::require_foreign(ticket);
    const Holding& holding = runtime.allocator.open(ticket);
    if (holding.openings == 1)
        runtime.queue.log(operation_on(trace::OperationKind::Allocate, *holding.allocation));
    if (flags != 0 && ticket.device != current_device())
        runtime.devices.current().peers |= 1U << ticket.device;
    give(pointer, reinterpret_cast<void*>(holding.allocation->info.address));
}

void close_memory(Runtime& runtime, const void* pointer) {
    Holding& holding =
        *runtime.allocator.holding(runtime.allocator.to_free(pointer, Deallocator::Close));
    if (holding.openings == 1) return runtime.free(pointer, Deallocator::Close);
    --holding.openings;
}

}  // namespace

WARPSCHOOL_EXPORT cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give_ticket(handle, offer_memory(runtime, pointer)); });
}

WARPSCHOOL_EXPORT cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle,
                                                   unsigned flags) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { open_memory(runtime, pointer, ticket_in(handle), flags); });
}

WARPSCHOOL_EXPORT cudaError_t cudaIpcCloseMemHandle(void* pointer) {
    return runtime_call<__func__>([=](Runtime& runtime) { close_memory(runtime, pointer); });
}

WARPSCHOOL_EXPORT cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle,
                                                    cudaEvent_t event) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give_ticket(handle, offer_event(runtime, event)); });
}

WARPSCHOOL_EXPORT cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event,
                                                     cudaIpcEventHandle_t handle) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(event, open_event(runtime, ticket_in(handle))); });
}

WARPSCHOOL_EXPORT CUresult cuIpcGetMemHandle(CUipcMemHandle* handle, CUdeviceptr pointer) {
    return driver_call<__func__>([=](Runtime& runtime) {
        give_ticket(handle, offer_memory(runtime, reinterpret_cast<void*>(pointer)));
    });
}

WARPSCHOOL_EXPORT CUresult cuIpcOpenMemHandle(CUdeviceptr* pointer, CUipcMemHandle handle,
                                              unsigned flags) {
    return driver_call<__func__>([=](Runtime& runtime) {
        open_memory(runtime, reinterpret_cast<void**>(pointer), ticket_in(handle), flags);
    });
}

WARPSCHOOL_EXPORT CUresult cuIpcCloseMemHandle(CUdeviceptr pointer) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { close_memory(runtime, reinterpret_cast<void*>(pointer)); });
}

WARPSCHOOL_EXPORT CUresult cuIpcGetEventHandle(CUipcEventHandle* handle, CUevent event) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { give_ticket(handle, offer_event(runtime, event)); });
}

WARPSCHOOL_EXPORT CUresult cuIpcOpenEventHandle(CUevent* event, CUipcEventHandle handle) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { give(event, open_event(runtime, ticket_in(handle))); });
}
