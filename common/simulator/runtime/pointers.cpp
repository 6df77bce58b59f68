#include "simulator/runtime/pointers.hpp"

namespace warpschool::runtime {

cudaPointerAttributes attributes_of(const Allocator& allocator, const void* pointer) {
    cudaPointerAttributes attributes{};
    void* address = const_cast<void*>(pointer);
    const machine::Allocation* allocation = allocator.find(pointer);
    if (allocation == nullptr) {
        attributes.device = cudaInvalidDeviceId;
        attributes.hostPointer = address;
        return attributes;
    }
    attributes.type = cudaMemoryTypeDevice;
    attributes.device = static_cast<int>(allocation->info.device);
    attributes.devicePointer = address;
    if (is_host_visible(*allocation)) {
        const bool is_pinned = allocation->info.kind == trace::MemoryKind::Pinned;
        attributes.type = is_pinned ? cudaMemoryTypeHost : cudaMemoryTypeManaged;
        attributes.hostPointer = address;
    }
    return attributes;
}

void* mapped_pointer(const Allocator& allocator, void* pointer) {
    const machine::Allocation* allocation = allocator.find(pointer);
    require(allocation != nullptr && is_host_visible(*allocation));
    return pointer;
}

unsigned host_flags(Allocator& allocator, const void* pointer) {
    const machine::Allocation* allocation = allocator.find(pointer);
    require(allocation != nullptr && allocation->info.kind == trace::MemoryKind::Pinned);
    return allocator.holding(*allocation)->flags | cudaHostAllocMapped;
}

Holding& managed_range(Runtime& runtime, const void* pointer, std::uint64_t bytes) {
    require(bytes != 0);
    const Side range = runtime.transfers.resolve(side_at(pointer), {bytes}, "names");
    if (range.allocation == nullptr || range.allocation->info.kind != trace::MemoryKind::Managed) {
        fail(cudaErrorInvalidValue, trace::FindingKind::Api,
             phrase("managed.not-managed", this_call().name()),
             phrase("managed.not-managed.advice"), range.allocation);
    }
    return *runtime.allocator.holding(*range.allocation);
}

void require_processor(const Devices& devices, int processor) {
    if (processor != cudaCpuDeviceId) devices.checked(processor);
}

void prefetch(Runtime& runtime, const void* pointer, std::uint64_t bytes, int processor,
              cudaStream_t stream) {
    require_processor(runtime.devices, processor);
    Holding& holding = managed_range(runtime, pointer, bytes);
    holding.advice.last_prefetch = processor;
    Side range = side_at(pointer);
    range.allocation = holding.allocation;
    runtime.queue.submit(stream, {Prefetch{range, bytes, processor == cudaCpuDeviceId}});
}

}  // namespace warpschool::runtime
