/// @file
/// Runs work at once, and keeps track of the order that CUDA would have promised.
#pragma once

#include "simulator/runtime/streams.hpp"
#include "simulator/runtime/work.hpp"

namespace warpschool::runtime {

struct Runtime;

/// Whether a call is one of the `Async` kind.
enum class Manner : std::uint8_t { Sync, Async };

/// The one way into the stream log and the stream-order checker.
class Queue {
public:
    explicit Queue(Runtime& runtime) : runtime_(runtime) {}

    /// Runs work, or adds it to the stream's capture. The host waits where CUDA says that it does.
    void submit(cudaStream_t handle, const Work& work, Manner manner = Manner::Async);

    /// @param frame Where the program's own stack ends.
    void launch(cudaGraphExec_t graph_handle, cudaStream_t handle, const void* frame);

    void record(Event& event, cudaStream_t handle);
    void wait(cudaStream_t handle, Event& event);

    /// @name The host waits. A kernel's fault comes out here.
    /// @{
    void synchronise_device();
    void synchronise(cudaStream_t handle);
    void synchronise(Event& event);
    /// @}

    /// @name The host asks whether work is finished. Work that it has not waited for is not, the
    /// first time. When it asks again it is, and the host has then waited, unless it ignores the
    /// answer.
    /// @{
    void query(cudaStream_t handle);
    void query(Event& event);
    /// @}

    /// The host's milliseconds from one event to the other.
    float elapsed(const Event& start, const Event& end);

    /// Logs what the host does by itself, for the call in progress.
    void log(trace::Operation operation);

    /// Logs an operation in which the host waits for all of the device, as cudaFree does.
    void log_and_drain(trace::Operation operation);

    /// The fault that ended a kernel, once the host has learned of it; otherwise cudaSuccess.
    cudaError_t sticky_error() const { return fault_is_known_ ? fault_ : cudaSuccess; }

    /// The context is destroyed. After a fault the process cannot have another.
    void end_context() {
        if (has_fault()) fault_ = cudaErrorDevicesUnavailable;
    }

    /// Whether a kernel has ended in a fault.
    bool has_fault() const { return fault_ != cudaSuccess; }

private:
    /// Where work goes.
    struct Slot {
        order::Timeline& timeline;
        order::Clock awaited{};
        bool blocks_host = false;
        bool is_in_graph = false;
    };

    void run(const Work& work, const Slot& slot);
    Effects perform(const Work& work);
    void check_order(const Work& work, const Slot& slot, order::Point point, Effects& effects);
    void call_host(const HostFunction& function, order::Clock clock);
    void note_stop(machine::Stop stop);
    void host_waits(const order::Clock& awaited, trace::Operation operation);
    bool is_pending(const std::optional<order::Point>& work) const;
    void answer_query(const std::optional<order::Point>& last_work, bool& said_not_ready) const;
    void note_awaited(Event& event);
    void catch_up();
    void enqueue(order::Timeline& timeline, trace::Operation operation,
                 const order::Clock& awaited);

    Runtime& runtime_;
    cudaError_t fault_ = cudaSuccess;
    bool fault_is_known_ = false;
};

/// An operation on a whole allocation.
trace::Operation operation_on(trace::OperationKind kind, const machine::Allocation& allocation);

/// An operation of the call in progress, with no operands.
trace::Operation operation_of(trace::OperationKind kind);

}  // namespace warpschool::runtime
