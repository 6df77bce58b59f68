#include "simulator/runtime/runtime.hpp"

#include <pthread.h>
#include <unistd.h>

#include <cstdlib>
#include <limits>
#include <new>

#include "simulator/order/messages.hpp"
#include "simulator/runtime/host/signals.hpp"

namespace warpschool::runtime {
namespace {

constexpr std::uint64_t kPitchUnit = 512;

Runtime* the_runtime = nullptr;
pid_t runtime_process = 0;

void conclude_at_exit(int status, void*) {
    if (runtime_process != getpid()) return;
    const std::lock_guard lock(runtime_mutex());
    the_runtime->conclude(status);
}

/// Exit handlers run newest first, and this one is older than any static object of the program.
[[gnu::constructor]] void await_exit() { on_exit(conclude_at_exit, nullptr); }

/// Clears the result, and notes where it goes.
void begin_allocating(Runtime& runtime, void** pointer) {
    deref(pointer) = nullptr;
    runtime.failures.retry(pointer);
    this_call().result_slot = pointer;
}

void* pointer_to(const machine::Allocation& allocation) {
    return reinterpret_cast<void*>(allocation.info.address);
}

}  // namespace

std::recursive_mutex& runtime_mutex() {
    static auto* const mutex = new std::recursive_mutex;
    return *mutex;
}

Runtime& Runtime::instance() {
    if (the_runtime != nullptr) return *the_runtime;
    try {
        the_runtime = new Runtime;
    } catch (const std::bad_alloc&) {
        end_process(kExitOurFault, "there is no address space for the device. Raise `ulimit -v`.");
    }
    runtime_process = getpid();
    pthread_atfork(nullptr, nullptr, [] { the_runtime->recorder.detach(); });
    install_signal_handlers();
    return *the_runtime;
}

void Runtime::allocate(void** pointer, trace::MemoryKind kind, std::uint64_t bytes,
                       unsigned flags) {
    begin_allocating(*this, pointer);
    if (bytes == 0) return;
    captures.forbid_unsafe_call();
    const machine::Allocation& allocation = *allocator.allocate(kind, bytes, flags).allocation;
    queue.log(operation_on(trace::OperationKind::Allocate, allocation));
    *pointer = pointer_to(allocation);
}

void Runtime::allocate_async(void** pointer, std::uint64_t bytes, cudaMemPool_t pool,
                             cudaStream_t stream) {
    begin_allocating(*this, pointer);
    const std::shared_ptr<Pool> account = pools.share(pool);
    captures.valid_capture(streams[stream]);
    if (bytes == 0) return;
    Holding& holding = allocator.allocate(trace::MemoryKind::Device, bytes);
    Allocator::join_pool(holding, account);
    queue.submit(stream, {Acquire{holding.allocation}});
    *pointer = pointer_to(*holding.allocation);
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
    machine::Allocation& allocation = allocator.to_free(pointer, by);
    captures.forbid_unsafe_call();
    if (allocator.holding(allocation)->pool) {
        const std::span<const order::Access> pending = checker.pending(allocation);
        if (!pending.empty() && pending.back().effect != order::Effect::Allocates)
            recorder.report(
                order::freed_while_in_use(allocation, pending.back(), this_call().location()));
        queue.log(operation_on(trace::OperationKind::Free, allocation));
    } else {
        queue.log_and_drain(operation_on(trace::OperationKind::Free, allocation));
    }
    allocator.release(allocation, this_call().location());
}

void Runtime::free_async(const void* pointer, cudaStream_t stream) {
    if (pointer == nullptr) return;
    Release release{&allocator.to_free(pointer, Deallocator::Free)};
    if (captures.valid_capture(streams[stream])) {
        allocator.holding(*release.allocation)->is_programs = false;
        release.keeper = {release.allocation,
                          [this, location = this_call().location()](machine::Allocation* kept) {
                              allocator.release(*kept, location);
                          }};
    }
    queue.submit(stream, {release});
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

void Runtime::launch(const LaunchRequest& request, cudaStream_t stream) {
    queue.submit(stream, {launcher.plan(request)});
}

void Runtime::wait_for_event(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    if (flags == cudaEventWaitExternal) throw Refusal("external events in a graph");
    require(flags == 0);
    queue.wait(stream, streams.events[event]);
}

void Runtime::add_callback(cudaStream_t stream, std::function<void(cudaError_t)> callback) {
    captures.forbid_waiting(streams[stream]);
    queue.submit(stream, {HostFunction{std::move(callback), true}});
}

void Runtime::destroy(Context& context) {
    try {
        queue.log_and_drain(operation_of(trace::OperationKind::Synchronise));
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the fault stays for the next call.
    }
    const bool is_primary = &context == &contexts.primary();
    queue.end_context();
    context.is_alive = false;
    was_reset = true;
    allocator.release_all(context, this_call().location());
    for (Module& module : Registry::instance().modules()) {
        if (module.context == &context) Registry::instance().remove(module);
        // The host asks only once where a managed variable is, so such a module has to stay.
        const bool starts_afresh = is_primary && module.fatbin && module.managed_pointers.empty();
        if (module.context == &context || starts_afresh) loader.unload(module);
    }
    if (!is_primary) return;
    captures.clear();
    streams.clear();
    arrays.clear();
    limits = Limits(card);
    launcher.textures.reset();
}

void Runtime::settle() {
    guard.refresh();
    recorder.flush();
}

void Runtime::stop(int status) {
    failures.conclude(status != kExitFailed);
    launcher.flush_output();
    recorder.flush();
    end_process(status);
}

void Runtime::refuse(const std::string& message) {
    recorder.report({trace::FindingKind::Unsupported,
                     trace::Severity::Error,
                     message,
                     {this_call().location()},
                     "This is a gap in the simulator, not a fault in your program. The manual's "
                     "page on supported features lists what it has."});
    stop(kExitOurFault);
}

void Runtime::conclude(int status) {
    failures.conclude(status == 0);
    if (const auto lost = launcher.lost_output()) recorder.report(*lost);
    // A program that gives up is not expected to tidy.
    if (status == 0 && !queue.has_fault()) {
        allocator.report_leaks(recorder);
        if (!was_reset) library_leaks.report(recorder);
    }
    recorder.flush();
}

}  // namespace warpschool::runtime
