#include "simulator/runtime/captures.hpp"

#include <algorithm>

namespace warpschool::runtime {
namespace {

[[noreturn]] void invalidate(Capture& capture, cudaError_t code, trace::Phrase message) {
    capture.is_invalidated = true;
    fail(code, trace::FindingKind::Api, std::move(message), phrase("capture.advice"));
}

/// Whether every node comes before the end of the capture's own stream.
bool is_joined(const Graph& graph, const Dependencies& last) {
    std::vector<bool> is_reached(graph.nodes.size());
    for (const std::size_t node : last) is_reached[node] = true;
    for (std::size_t node = graph.nodes.size(); node-- > 0;) {
        if (!is_reached[node]) return false;
        for (const std::size_t earlier : graph.nodes[node].after) is_reached[earlier] = true;
    }
    return true;
}

}  // namespace

void Captures::begin(Stream& stream, cudaStreamCaptureMode mode) {
    require(static_cast<unsigned>(mode) <= cudaStreamCaptureModeRelaxed);
    if (stream.timeline.role == order::Role::Legacy) {
        fail(cudaErrorStreamCaptureUnsupported, trace::FindingKind::Api,
             phrase("capture.of-default-stream"), phrase("capture.of-default-stream.advice"));
    }
    require(stream.captured.capture.expired(), cudaErrorIllegalState);
    active_.push_back(
        std::make_shared<Capture>(Capture{++last_id_, &stream, this_thread().id, mode,
                                          stream.timeline.role == order::Role::Blocking}));
    stream.captured = {active_.back(), {}};
}

Graph Captures::end(Stream& stream) {
    const std::shared_ptr<Capture> capture = stream.captured.capture.lock();
    require(capture != nullptr, cudaErrorIllegalState);
    if (capture->origin != &stream) {
        invalidate(*capture, cudaErrorStreamCaptureUnmatched,
                   phrase("capture.other-stream", this_call().name()));
    }
    std::erase(active_, capture);
    require(capture->mode == cudaStreamCaptureModeRelaxed || capture->thread == this_thread().id,
            cudaErrorStreamCaptureWrongThread);
    require(!capture->is_invalidated, cudaErrorStreamCaptureInvalidated);
    if (!is_joined(capture->graph, stream.captured.after)) {
        fail(cudaErrorStreamCaptureUnjoined, trace::FindingKind::Api, phrase("capture.unjoined"),
             phrase("capture.unjoined.advice"));
    }
    capture->graph.device = stream.timeline.device;
    return std::move(capture->graph);
}

std::shared_ptr<Capture> Captures::of(const Stream& stream) {
    for (const auto& capture : active_) {
        if (stream.timeline.role == order::Role::Legacy && capture->holds_blocking_stream) {
            invalidate(*capture, cudaErrorStreamCaptureImplicit,
                       phrase("capture.default-stream", this_call().name()));
        }
    }
    return stream.captured.capture.lock();
}

std::shared_ptr<Capture> Captures::valid_capture(const Stream& stream) {
    std::shared_ptr<Capture> capture = of(stream);
    require(!capture || !capture->is_invalidated, cudaErrorStreamCaptureInvalidated);
    return capture;
}

bool Captures::add(Stream& stream, const Work& work) {
    const std::shared_ptr<Capture> capture = valid_capture(stream);
    if (!capture) return false;
    Graph::Node& node = capture->graph.nodes.emplace_back(Graph::Node{work, stream.captured.after});
    if (const auto* copy = std::get_if<Copy>(&work.action); copy && copy->extent.width != 0) {
        const auto keep = [](const Side& side) {
            return side.allocation ? nullptr : std::make_shared<const WatchedAddress>(side.address);
        };
        node.host_source = keep(copy->from);
        node.host_target = keep(copy->to);
    }
    stream.captured.after.assign(1, capture->graph.nodes.size() - 1);
    return true;
}

bool Captures::record(Event& event, const Stream& stream) {
    event.captured.reset();
    if (valid_capture(stream)) event.captured = stream.captured;
    return event.captured.has_value();
}

bool Captures::wait(Stream& stream, const Event& event) {
    const std::shared_ptr<Capture> own = valid_capture(stream);
    if (!event.captured) {
        if (own && event.time) {
            invalidate(*own, cudaErrorStreamCaptureIsolation,
                       phrase("capture.outside-work", this_call().name()));
        }
        return own != nullptr;
    }
    const std::shared_ptr<Capture> awaited = event.captured->capture.lock();
    require(awaited != nullptr);
    if (own && own != awaited)
        invalidate(*own, cudaErrorStreamCaptureMerge,
                   phrase("capture.two-graphs", this_call().name()));
    if (stream.timeline.role == order::Role::Legacy) {
        invalidate(*awaited, cudaErrorStreamCaptureImplicit,
                   phrase("capture.default-stream", this_call().name()));
    }
    if (!own) stream.captured = {awaited, {}};
    if (stream.timeline.role == order::Role::Blocking) awaited->holds_blocking_stream = true;
    Dependencies& after = stream.captured.after;
    for (const std::size_t node : event.captured->after) {
        if (std::find(after.begin(), after.end(), node) == after.end()) after.push_back(node);
    }
    return true;
}

void Captures::forbid_waiting(const Stream& stream) {
    if (const std::shared_ptr<Capture> capture = of(stream)) {
        invalidate(*capture, cudaErrorStreamCaptureUnsupported,
                   phrase("capture.stream-wait", this_call().name()));
    }
    forbid_unsafe_call();
}

void Captures::forbid_waiting(const Event& event) {
    require_uncaptured(event);
    forbid_unsafe_call();
}

void Captures::require_uncaptured(const Event& event) {
    if (!event.captured) return;
    const std::shared_ptr<Capture> capture = event.captured->capture.lock();
    require(capture != nullptr);
    invalidate(*capture, cudaErrorCapturedEvent, phrase("capture.event-wait", this_call().name()));
}

void Captures::forbid_waiting() {
    if (active_.empty()) return;
    invalidate(*active_.front(), cudaErrorStreamCaptureUnsupported,
               phrase("capture.device-wait", this_call().name()));
}

void Captures::forbid_unsafe_call() {
    const ThreadState& thread = this_thread();
    if (thread.capture_mode == cudaStreamCaptureModeRelaxed) return;
    for (const auto& capture : active_) {
        const bool forbids = capture->thread == thread.id
                                 ? capture->mode != cudaStreamCaptureModeRelaxed
                                 : capture->mode == cudaStreamCaptureModeGlobal &&
                                       thread.capture_mode == cudaStreamCaptureModeGlobal;
        if (forbids)
            invalidate(*capture, cudaErrorStreamCaptureUnsupported,
                       phrase("capture.unsafe-call", this_call().name()));
    }
}

}  // namespace warpschool::runtime
