#include "simulator/runtime/streams.hpp"

#include <algorithm>

#include "simulator/runtime/devices.hpp"

namespace warpschool::runtime {

const std::shared_ptr<Stream>& Streams::share(cudaStream_t handle) {
    ThreadState& thread = this_thread();
    if (handle == nullptr) handle = thread.uses_own_stream ? cudaStreamPerThread : cudaStreamLegacy;
    if (handle == cudaStreamLegacy)
        return default_stream(legacy_, current_device(), order::Role::Legacy);
    if (handle != cudaStreamPerThread) return created_.share(handle);
    return default_stream(thread.own_streams, current_device(), order::Role::Blocking);
}

const std::shared_ptr<Stream>& Streams::default_stream(ByDevice& streams, std::uint32_t device,
                                                       order::Role role) {
    std::shared_ptr<Stream>& stream = streams[device];
    if (!stream) stream = std::make_shared<Stream>(Stream{{++last_stream_, role, {}, device}});
    return stream;
}

cudaStream_t Streams::create(unsigned flags, int priority) {
    require(flags == cudaStreamDefault || flags == cudaStreamNonBlocking);
    const auto role = flags == cudaStreamDefault ? order::Role::Blocking : order::Role::NonBlocking;
    return created_.add({{++last_stream_, role, {}, current_device()},
                         std::clamp(priority, kGreatestPriority, kLeastPriority)});
}

cudaEvent_t Streams::create_event(unsigned flags) {
    constexpr unsigned kFlags =
        cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
    const bool has_timing = (flags & cudaEventDisableTiming) == 0;
    require((flags & ~kFlags) == 0 && !(has_timing && (flags & cudaEventInterprocess) != 0));
    Event event{++last_event_, has_timing, current_device()};
    event.is_shareable = (flags & cudaEventInterprocess) != 0;
    return events.add(std::move(event));
}

order::Timeline Streams::hidden_timeline() {
    return {++last_stream_, order::Role::NonBlocking, {}, current_device()};
}

void Streams::clear(std::uint32_t device) {
    created_.remove_if([&](const Stream& stream) { return stream.timeline.device == device; });
    events.remove_if([&](const Event& event) { return event.device == device; });
}

}  // namespace warpschool::runtime
