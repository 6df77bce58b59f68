#include "simulator/runtime/queue.hpp"

#include <fmt/core.h>

#include "simulator/runtime/runtime.hpp"

namespace warpschool::runtime {
namespace {

trace::Operation operation_with(trace::OperationKind kind, const Event& event) {
    trace::Operation operation = operation_of(kind);
    operation.event = event.id;
    return operation;
}

void require_timed(const Event& event) {
    Captures::require_uncaptured(event);
    if (event.has_timing && event.time) return;
    fail(cudaErrorInvalidResourceHandle, trace::FindingKind::Api,
         fmt::format("{} is given an event that {}", this_call().name(),
                     event.has_timing ? "was never recorded" : "was created without timing"),
         "Create both events with cudaEventCreate, and record each with cudaEventRecord.");
}

}  // namespace

trace::Operation operation_of(trace::OperationKind kind) {
    return {kind, std::string(this_call().name()), this_call().location()};
}

trace::Operation operation_on(trace::OperationKind kind, const machine::Allocation& allocation) {
    trace::Operation operation = operation_of(kind);
    operation.destination = {allocation.info.id, allocation.info.address};
    operation.bytes = allocation.info.bytes;
    return operation;
}

void Queue::record(Event& event, cudaStream_t handle) {
    Stream& stream = runtime_.streams[handle];
    if (runtime_.captures.record(event, stream)) return;
    event.record = runtime_.recorder.next_operation();
    enqueue(stream.timeline, operation_with(trace::OperationKind::RecordEvent, event), {});
    if (event.unawaited_at && is_pending(event.last_work) &&
        !stream.timeline.clock.covers(*event.last_work) &&
        event.lost.size() < order::Checker::kMostLostRecords) {
        event.lost.push_back({event.clock, *event.unawaited_at, this_call().location()});
    }
    event.unawaited_at = this_call().location();
    event.clock = stream.timeline.clock;
    event.last_work = stream.last_work;
    event.time = std::chrono::steady_clock::now();
}

void Queue::wait(cudaStream_t handle, Event& event) {
    Stream& stream = runtime_.streams[handle];
    if (runtime_.captures.wait(stream, event)) return;
    note_awaited(event);
    enqueue(stream.timeline, operation_with(trace::OperationKind::WaitEvent, event), event.clock);
}

void Queue::synchronise_device() {
    runtime_.captures.forbid_waiting();
    log_and_drain(operation_of(trace::OperationKind::Synchronise));
}

void Queue::synchronise(cudaStream_t handle) {
    const Stream& stream = runtime_.streams[handle];
    runtime_.captures.forbid_waiting(stream);
    trace::Operation operation = operation_of(trace::OperationKind::Synchronise);
    operation.stream = stream.timeline.stream;
    host_waits(runtime_.schedule.frontier(stream.timeline), std::move(operation));
}

void Queue::synchronise(Event& event) {
    runtime_.captures.forbid_waiting(event);
    note_awaited(event);
    host_waits(event.clock, operation_with(trace::OperationKind::Synchronise, event));
}

void Queue::query(cudaStream_t handle) {
    Stream& stream = runtime_.streams[handle];
    runtime_.captures.forbid_waiting(stream);
    if (this_call().is_status_dropped()) return;
    answer_query(stream.last_work, stream.said_not_ready);
    synchronise(handle);
}

void Queue::query(Event& event) {
    runtime_.captures.forbid_waiting(event);
    if (this_call().is_status_dropped()) return;
    answer_query(event.last_work, event.said_not_ready);
    synchronise(event);
}

float Queue::elapsed(const Event& start, const Event& end) {
    require_timed(start);
    require_timed(end);
    order::Clock both = start.clock;
    both.join(end.clock);
    // Even an idle stream takes a moment to reach an event, but no longer than any other wait.
    const auto is_reached = [&](const Event& event) {
        return !is_pending(event.last_work) && runtime_.schedule.has_waited_since(event.record);
    };
    if (!is_reached(start) || !is_reached(end)) {
        // A GPU would still be at work. A program that asks again gets its answer.
        if (!this_call().is_status_dropped()) {
            host_waits(both, operation_of(trace::OperationKind::Synchronise));
        }
        fail(cudaErrorNotReady, trace::FindingKind::StreamOrder,
             fmt::format("{} is called before the GPU has reached the events", this_call().name()),
             "cudaEventRecord only puts a marker into a stream. Call cudaEventSynchronize on the "
             "later event before you ask for the time.");
    }
    trace::Operation operation = operation_with(trace::OperationKind::ElapsedTime, start);
    const float milliseconds =
        std::chrono::duration<float, std::milli>(*end.time - *start.time).count();
    operation.end_event = end.id;
    operation.milliseconds = milliseconds;
    log(std::move(operation));
    return milliseconds;
}

void Queue::log(trace::Operation operation) {
    operation.after = runtime_.schedule.after_host();
    runtime_.recorder.log(operation);
}

void Queue::log_and_drain(trace::Operation operation) {
    host_waits(runtime_.schedule.everything(), std::move(operation));
}

void Queue::enqueue(order::Timeline& timeline, trace::Operation operation,
                    const order::Clock& awaited) {
    operation.stream = timeline.stream;
    operation.after =
        runtime_.schedule.enqueue(timeline, runtime_.recorder.next_operation(), awaited);
    runtime_.recorder.log(operation);
}

void Queue::host_waits(const order::Clock& awaited, trace::Operation operation) {
    operation.after = runtime_.schedule.host_waits(awaited, runtime_.recorder.next_operation());
    runtime_.recorder.log(operation);
    catch_up();
}

bool Queue::is_pending(const std::optional<order::Point>& work) const {
    return work && !runtime_.schedule.is_finished(*work);
}

// Never twice in a row, so that a loop that adds work between its queries still ends.
void Queue::answer_query(const std::optional<order::Point>& last_work, bool& said_not_ready) const {
    said_not_ready = !said_not_ready && is_pending(last_work);
    require(!said_not_ready, cudaErrorNotReady);
}

void Queue::note_awaited(Event& event) {
    event.unawaited_at.reset();
    for (order::LostRecord& record : std::exchange(event.lost, {}))
        runtime_.checker.note_lost(std::move(record));
}

void Queue::catch_up() {
    runtime_.guard.open_for_simulator();
    runtime_.checker.retire(
        runtime_.schedule, [&](const machine::Allocation& allocation, const order::Access& access) {
            runtime_.guard.retire(allocation);
            if (const auto finding = runtime_.transfers.hand_over(allocation, access)) {
                runtime_.recorder.report(*finding);
            }
        });
    runtime_.launcher.flush_output();
    fault_is_known_ = has_fault();
    require(!has_fault(), fault_);
}

}  // namespace warpschool::runtime
