#include "simulator/runtime/shared_events.hpp"

#include <unistd.h>

#include "simulator/runtime/runtime.hpp"

namespace warpschool::runtime {
namespace {

/// The device's process, and the event's number in it.
std::uint64_t identity_of(const Event& event) { return std::uint64_t(getpid()) << 32U | event.id; }

bool was_recorded_by_other(const Event& event) {
    const std::uint64_t recorder = event.shared ? event.shared->header().recorder.load() : 0;
    return recorder != 0 && recorder != identity_of(event);
}

/// A process that has ended will reach nothing more, and is not waited for.
bool is_reached(const SharedBlock::Header& header, std::uint64_t record) {
    return header.reached >= record ||
           !is_running(static_cast<std::int32_t>(header.recorder >> 32U));
}

}  // namespace

link::Ticket offer_event(Runtime& runtime, cudaEvent_t handle) {
    const std::shared_ptr<Event> event = runtime.streams.events.share(handle);
    if (!event->is_shareable) {
        fail(cudaErrorInvalidResourceHandle, trace::FindingKind::Api,
             phrase("sharing.not-shareable", this_call().name(), "event"),
             phrase("sharing.not-shareable.advice", "event"));
    }
    if (!event->shared) {
        OtherProcesses& others = runtime.allocator.others();
        event->shared =
            others.offer(OtherProcesses::new_ticket(link::Ticket::kEvent, event->device));
        // A record that it has already is one that the others take to be reached.
        const order::Clock recorded = event->clock;
        runtime.backlog.await(recorded);
        others.announced.join(recorded);
    }
    return event->shared->ticket();
}

cudaEvent_t open_event(Runtime& runtime, const link::Ticket& ticket) {
    OtherProcesses::check(ticket, link::Ticket::kEvent, cudaErrorMapBufferObjectFailed);
    OtherProcesses::require_foreign(ticket);
    std::shared_ptr<SharedBlock> block = runtime.allocator.others().open(ticket);
    cudaEvent_t handle =
        runtime.streams.create_event(cudaEventInterprocess | cudaEventDisableTiming);
    runtime.streams.events[handle].shared = std::move(block);
    return handle;
}

void announce_record(Runtime& runtime, const Event& event, cudaStream_t stream) {
    SharedBlock::Header& header = event.shared->header();
    header.recorder = identity_of(event);
    const auto on_arrival = [&others = runtime.allocator.others(), block = event.shared,
                             clock = event.clock, record = ++header.recorded](void*) {
        others.announced.join(clock);
        std::atomic<std::uint64_t>& reached = block->header().reached;
        for (std::uint64_t last = reached; last < record;)
            reached.compare_exchange_weak(last, record);
    };
    runtime.queue.submit(stream, {Nothing{{nullptr, on_arrival}}});
}

bool is_reached_by_others(const Event& event) {
    return !was_recorded_by_other(event) ||
           is_reached(event.shared->header(), event.shared->header().recorded);
}

Event& awaited_event(Runtime& runtime, cudaEvent_t handle) {
    if (!was_recorded_by_other(runtime.streams.events[handle]))
        return runtime.streams.events[handle];
    const std::shared_ptr<SharedBlock> block = runtime.streams.events[handle].shared;
    for (const std::uint64_t record = block->header().recorded;
         !is_reached(block->header(), record);)
        runtime.lock.rest(std::chrono::milliseconds(1));
    // The other process may have waited for any of our own records before it made this one.
    Event& event = runtime.streams.events[handle];
    event.clock = runtime.allocator.others().announced;
    event.last_work.reset();
    return event;
}

}  // namespace warpschool::runtime
