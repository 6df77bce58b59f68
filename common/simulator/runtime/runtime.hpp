/// @file
/// The one simulated GPU of a process, behind both the runtime API and the driver API.
#pragma once

#include <mutex>

#include "simulator/runtime/allocator.hpp"
#include "simulator/runtime/array.hpp"
#include "simulator/runtime/captures.hpp"
#include "simulator/runtime/contexts.hpp"
#include "simulator/runtime/failure_log.hpp"
#include "simulator/runtime/kernel_limits.hpp"
#include "simulator/runtime/launcher.hpp"
#include "simulator/runtime/library/leaks.hpp"
#include "simulator/runtime/loader.hpp"
#include "simulator/runtime/queue.hpp"
#include "simulator/runtime/recorder.hpp"
#include "simulator/runtime/settings.hpp"
#include "simulator/runtime/streams.hpp"
#include "simulator/runtime/transfers.hpp"

namespace warpschool::runtime {

/// Guards the Runtime and the Registry. API calls from different threads take turns.
std::recursive_mutex& runtime_mutex();

/// The parts of the simulator, and the operations that need several of them.
struct Runtime {
    /// Is made at the first CUDA call, and never destroyed.
    static Runtime& instance();

    Settings settings = Settings::from_environment();
    const profiles::Profile& card = settings.profile;
    machine::Memory memory{settings.seed};
    Recorder recorder{settings, memory};
    FailureLog failures{recorder};
    order::Schedule schedule;
    order::Checker checker;
    PageGuard guard{checker};
    Allocator allocator{memory, checker, guard, card.memory_bytes};
    Loader loader{card, memory, allocator};
    Transfers transfers{memory};
    Limits limits{card};
    Launcher launcher{settings, limits, memory, loader, recorder};
    Contexts contexts;
    Streams streams;
    Captures captures;
    LibraryLeaks library_leaks;
    Queue queue{*this};
    Handles<cudaArray_const_t, Array> arrays{"array"};
    Handles<cudaMemPool_t, Pool> pools{"memory pool", cudaErrorInvalidValue};
    cudaMemPool_t default_pool = pools.add({});
    cudaMemPool_t current_pool = default_pool;
    bool was_reset = false;

    /// @name Allocation, with its entry in the stream log. A size of 0 gives a null pointer.
    /// @{
    void allocate(void** pointer, trace::MemoryKind kind, std::uint64_t bytes, unsigned flags = 0);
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
    KernelLimits limits_of(const void* function) { return {card, loader.function(function)}; }

    /// Checks a launch, and submits it.
    void launch(const LaunchRequest& request, cudaStream_t stream);

    /// Makes a stream wait for an event.
    void wait_for_event(cudaStream_t stream, cudaEvent_t event, unsigned flags);

    /// Submits a callback. Unlike other host functions, it cannot be captured.
    void add_callback(cudaStream_t stream, std::function<void(cudaError_t fault)> callback);

    /// Waits for the device, and frees all that a context owns.
    void destroy(Context& context);

    /// Gets ready for the program's own code to run again.
    void settle();

    /// Ends the process, with all findings recorded and all output printed.
    [[noreturn]] void stop(int status);

    /// Reports something that the simulator lacks, at the caller's line, and ends the process.
    [[noreturn]] void refuse(const std::string& message);

    /// Reports what can be known only when the program ends.
    void conclude(int status);
};

}  // namespace warpschool::runtime
