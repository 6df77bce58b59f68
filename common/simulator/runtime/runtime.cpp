#include "simulator/runtime/runtime.hpp"

#include <limits>
#include <new>

#include "simulator/order/messages.hpp"
#include "simulator/runtime/host_memory.hpp"
#include "simulator/runtime/node_parameters.hpp"
#include "simulator/runtime/shared_events.hpp"

namespace warpschool::runtime {
namespace {

constexpr std::uint64_t kPitchUnit = 512;

/// Clears the result, and notes where it goes.
void begin_allocating(Runtime& runtime, void** pointer) {
    give(pointer, nullptr);
    runtime.failures.retry(pointer);
    this_call().result_slot = pointer;
}

std::uint64_t word_of(const void* pointer) { return reinterpret_cast<std::uint64_t>(pointer); }

void* pointer_to(const machine::Allocation& allocation) {
    return reinterpret_cast<void*>(allocation.info.address);
}

}  // namespace

Runtime::Runtime(Settings given, const Sharing& shared)
    : settings(std::move(given)), sharing(shared) {
    for (std::uint32_t device = 0; device < devices.count(); ++device) {
        devices[device].current_pool = devices[device].default_pool = pools.add({.device = device});
    }
}

machine::Allocation& Runtime::allocate(trace::MemoryKind kind, std::uint64_t bytes,
                                       unsigned flags) {
    captures.forbid_unsafe_call();
    machine::Allocation& allocation = *allocator.allocate(kind, bytes, flags).allocation;
    queue.log(operation_on(trace::OperationKind::Allocate, allocation));
    return allocation;
}

void Runtime::allocate(void** pointer, trace::MemoryKind kind, std::uint64_t bytes,
                       unsigned flags) {
    begin_allocating(*this, pointer);
    if (bytes != 0) give(pointer, pointer_to(allocate(kind, bytes, flags)));
}

void Runtime::allocate_async(void** pointer, std::uint64_t bytes, cudaMemPool_t pool,
                             cudaStream_t stream) {
    begin_allocating(*this, pointer);
    const std::shared_ptr<Pool> account =
        pools.share(pool != nullptr ? pool : devices[streams[stream].timeline.device].current_pool);
    const bool is_captured = captures.valid_capture(streams[stream]) != nullptr;
    if (bytes == 0) return;
    if (is_captured) {
        const NodeContent node = graphs.memory.allocation_node(account->device, bytes);
        captures.add_node(streams[stream], node);
        return give(pointer, pointer_to(node.memory->allocation));
    }
    Holding& holding = allocator.allocate_from(account, bytes);
    machine::Allocation& allocation = *holding.allocation;
    queue.submit(stream, {Acquire{&allocation}});
    give(pointer, pointer_to(allocation));
}

std::size_t Runtime::allocate_pitched(void** pointer, Extent extent) {
    const std::uint64_t pitch = (extent.width + kPitchUnit - 1) / kPitchUnit * kPitchUnit;
    std::uint64_t bytes = 0;
    if (pitch < extent.width || __builtin_mul_overflow(pitch, extent.height, &bytes) ||
        __builtin_mul_overflow(bytes, extent.depth, &bytes)) {
        bytes = std::numeric_limits<std::uint64_t>::max();
    }
    allocate(pointer, trace::MemoryKind::Device, bytes);
    return bytes == 0 ? 0 : pitch;
}

void Runtime::register_host(void* pointer, std::uint64_t bytes, unsigned flags) {
    require(flags <= (cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory |
                      cudaHostRegisterReadOnly));
    const Holding& holding = allocator.register_host(pointer, bytes, flags);
    queue.log(operation_on(trace::OperationKind::Allocate, *holding.allocation));
}

void Runtime::free(const void* pointer, Deallocator by) {
    if (pointer == nullptr && by != Deallocator::Unregister) return;
    require(pointer != nullptr);
    graphs.memory.to_free(pointer);
    machine::Allocation& allocation = allocator.to_free(pointer, by);
    captures.forbid_unsafe_call();
    graphs.memory.let_go(allocation);
    if (allocator.holding(allocation)->pool) {
        const std::list<order::Access>& pending = checker.pending(allocation);
        if (!pending.empty() && pending.back().effect != order::Effect::Allocates)
            recorder.report(
                order::freed_while_in_use(allocation, pending.back(), this_call().location()));
        queue.log(operation_on(trace::OperationKind::Free, allocation));
    } else {
        // Any device may be using memory that the host can reach.
        queue.log_and_drain(
            operation_on(trace::OperationKind::Free, allocation),
            is_host_visible(allocation) ? std::nullopt : std::optional(allocation.info.device));
    }
    allocator.release(allocation, this_call().location());
}

void Runtime::free_async(const void* pointer, cudaStream_t stream) {
    if (pointer == nullptr) return;
    if (captures.valid_capture(streams[stream]))
        return captures.add_node(streams[stream], graphs.memory.free_node(pointer));
    machine::Allocation* allocation = graphs.memory.to_free(pointer);
    if (allocation == nullptr) allocation = &allocator.to_free(pointer, Deallocator::Free);
    queue.submit(stream, {Release{allocation}});
    graphs.memory.let_go(*allocation);
}

void Runtime::copy(Side to, Side from, Extent extent, cudaMemcpyKind direction, cudaStream_t stream,
                   Manner manner) {
    const Copy planned = transfers.plan_copy(to, from, extent, direction);
    if (const auto doubt = Transfers::doubt_direction(planned, direction)) recorder.report(*doubt);
    queue.submit(stream, {planned}, manner);
}

void Runtime::fill(Side to, Extent extent, std::uint32_t value, unsigned value_bytes,
                   cudaStream_t stream, Manner manner) {
    queue.submit(stream, {transfers.plan_fill(to, extent, value, value_bytes)}, manner);
}

KernelLimits Runtime::limits_of(const void* function) {
    const Function& found = loader.function(function);
    return {card, found, loader.load(*found.module)};
}

void Runtime::launch(const LaunchRequest& request, cudaStream_t stream,
                     std::span<const std::byte> carried) {
    const trace::Location* waiting = backlog.waiting_kernel(current_device());
    if (waiting != nullptr && loader.is_unloaded(request.function)) {
        recorder.report(
            {trace::FindingKind::Launch,
             trace::Severity::Warning,
             phrase("launch.loads-late"),
             {this_call().location(), noted(*waiting, phrase("launch.loads-late.waiting"))},
             phrase("launch.loads-late.advice")});
    }
    queue.submit(stream, {launcher.plan(request, carried)});
}

void Runtime::record_event(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    if (flags == cudaEventRecordExternal)
        return captures.add_node(streams[stream], event_node(*this, NodeType::Record, event));
    require(flags == 0);
    queue.record(streams.events[event], stream);
}

void Runtime::wait_for_event(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    if (flags == cudaEventWaitExternal)
        return captures.add_node(streams[stream], event_node(*this, NodeType::Wait, event));
    require(flags == 0);
    queue.wait(stream, awaited_event(*this, event));
}

void Runtime::add_callback(cudaStream_t stream, const void* callback, const void* data) {
    require(callback != nullptr);
    captures.forbid_waiting(streams[stream]);
    queue.submit(stream, {HostFunction{word_of(callback), word_of(data), true, word_of(stream)}});
}

void Runtime::add_host_function(cudaStream_t stream, const void* function, const void* data) {
    require(function != nullptr);
    queue.submit(stream, {HostFunction{word_of(function), word_of(data)}});
}

void Runtime::destroy(Context& context) {
    Device& device = devices[context.device];
    try {
        queue.drain(context.device);
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the fault stays for the next call.
    }
    const bool is_primary = contexts.is_primary(context);
    // After a fault the process cannot have another context.
    if (device.has_fault()) device.fault = cudaErrorDevicesUnavailable;
    context.is_alive = false;
    was_reset = true;
    allocator.release_all(context, this_call().location());
    for (Module& module : registry.modules()) {
        if (module.context == &context) registry.remove(module);
        // The host asks only once where a managed variable is, so such a module has to stay.
        const bool starts_afresh = is_primary && !module.context && module.managed_pointers.empty();
        if (module.context == &context || starts_afresh) loader.unload(module, context.device);
    }
    if (!is_primary) return;
    captures.clear();
    graphs.clear(context.device);
    streams.clear(context.device);
    arrays.remove_if([](const Array& array) { return array.allocation->freed; });
    device.limits = Limits(card);
    device.textures = {};
    device.texture_requests.clear();
    device.peers = 0;
    for (std::uint32_t other = 0; other < devices.count(); ++other)
        devices[other].peers &= ~(1U << context.device);
}

void Runtime::wind_down(int status) {
    failures.conclude(status != trace::kExitFailed);
    launcher.flush_output();
    recorder.flush();
    caller().flush();
}

void Runtime::refuse(const trace::Phrase& message) {
    recorder.report({trace::FindingKind::Unsupported,
                     trace::Severity::Error,
                     message,
                     {this_call().location()},
                     phrase("gap.advice")});
    throw Ending{trace::kExitOurFault};
}

void Runtime::conclude(int status) {
    backlog.wind_up();
    failures.conclude(status == 0);
    if (const auto lost = launcher.lost_output()) recorder.report(*lost);
    // A program that gives up is not expected to tidy.
    if (status == 0 && !devices.have_fault()) {
        allocator.report_leaks(recorder);
        virtual_memory.report_leaks(recorder);
        if (!was_reset) library_leaks.report(recorder);
    }
    if (backlog.is_empty()) recorder.log_exit();
}

}  // namespace warpschool::runtime
