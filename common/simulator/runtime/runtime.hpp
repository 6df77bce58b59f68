/// @file
/// The simulated GPUs of one run, behind both the runtime API and the driver API.
#pragma once

#include <mutex>

#include "simulator/runtime/allocator.hpp"
#include "simulator/runtime/array.hpp"
#include "simulator/runtime/captures.hpp"
#include "simulator/runtime/contexts.hpp"
#include "simulator/runtime/failure_log.hpp"
#include "simulator/runtime/host_accesses.hpp"
#include "simulator/runtime/kernel_limits.hpp"
#include "simulator/runtime/launcher.hpp"
#include "simulator/runtime/library_leaks.hpp"
#include "simulator/runtime/loader.hpp"
#include "simulator/runtime/queue.hpp"
#include "simulator/runtime/recorder.hpp"
#include "simulator/runtime/settings.hpp"
#include "simulator/runtime/streams.hpp"
#include "simulator/runtime/transfers.hpp"
#include "simulator/runtime/virtual_memory.hpp"

namespace warpschool::runtime {

/// The parts of the simulator, and the operations that need several of them.
struct Runtime {
    Runtime(Settings given, const Sharing& shared);

    TurnLock lock;
    Settings settings;
    Sharing sharing;
    const profiles::Profile& card = settings.profile;
    Devices devices{card, settings.devices};
    machine::Memory memory{settings.seed, sharing.device_addresses};
    Recorder recorder{settings, memory};
    FailureLog failures{recorder};
    order::Checker checker;
    PageGuard guard{checker};
    HostAccesses host_accesses{memory, checker, guard, recorder};
    Allocator allocator{memory, checker, guard, sharing, card.memory_bytes};
    Registry registry;
    Loader loader{settings, registry, memory, allocator};
    Transfers transfers{memory, allocator.registered()};
    Launcher launcher{settings, devices, memory, loader};
    Contexts contexts;
    Streams streams;
    Graphs graphs{allocator};
    Captures captures{graphs};
    LibraryLeaks library_leaks;
    Performer performer{memory, devices, launcher, transfers, allocator, checker, guard, recorder};
    Backlog backlog{performer, devices, recorder, lock};
    Queue queue{streams, captures, devices, performer, backlog, checker, recorder};
    VirtualMemory virtual_memory{allocator, queue, settings.seed};
    Handles<cudaArray_const_t, Array> arrays{"array"};
    Handles<cudaMemPool_t, Pool> pools{"pool", cudaErrorInvalidValue};
    bool was_reset = false;
    bool are_names_fixed = false;  ///< See warpschool_sim_fix_names().

    /// @name Allocation, with its entry in the stream log. A size of 0 gives a null pointer.
    /// `pointer` is the program's.
    /// @{
    /// Makes an allocation of more than 0 bytes.
    machine::Allocation& allocate(trace::MemoryKind kind, std::uint64_t bytes, unsigned flags = 0);
    void allocate(void** pointer, trace::MemoryKind kind, std::uint64_t bytes, unsigned flags = 0);
    /// @param pool Null for the current one of the stream's device.
    void allocate_async(void** pointer, std::uint64_t bytes, cudaMemPool_t pool,
                        cudaStream_t stream);
    /// @return the pitch.
    std::size_t allocate_pitched(void** pointer, Extent extent);
    void register_host(void* pointer, std::uint64_t bytes, unsigned flags);
    void free(const void* pointer, Deallocator by);
    void free_async(const void* pointer, cudaStream_t stream);
    /// @}

    /// @name Checks a transfer, and submits it.
    /// @{
    void copy(Side to, Side from, Extent extent, cudaMemcpyKind direction, cudaStream_t stream,
              Manner manner);
    void fill(Side to, Extent extent, std::uint32_t value, unsigned value_bytes,
              cudaStream_t stream, Manner manner);
    /// @}

    /// What the card allows the kernel with that handle or host stub, which this loads.
    KernelLimits limits_of(const void* function);

    /// Checks a launch, and submits it.
    /// @param carried Its packed arguments, if they came with the call.
    void launch(const LaunchRequest& request, cudaStream_t stream,
                std::span<const std::byte> carried = {});

    void record_event(cudaEvent_t event, cudaStream_t stream, unsigned flags);

    /// Makes a stream wait for an event.
    void wait_for_event(cudaStream_t stream, cudaEvent_t event, unsigned flags);

    /// Submits a callback. Unlike other host functions, it cannot be captured.
    void add_callback(cudaStream_t stream, const void* callback, const void* data);
    void add_host_function(cudaStream_t stream, const void* function, const void* data);

    /// Waits for the device, and frees all that a context owns.
    void destroy(Context& context);

    /// Records all findings and prints all output, as the run is about to be ended.
    void wind_down(int status);

    /// Reports something that the simulator lacks, at the caller's line, and ends the run.
    [[noreturn]] void refuse(const trace::Phrase& message);

    /// Reports what can be known only when the program ends.
    void conclude(int status);
};

}  // namespace warpschool::runtime
