#include "simulator/runtime/captures.hpp"

#include <algorithm>
#include <set>

namespace warpschool::runtime {
namespace {

[[noreturn]] void invalidate(Capture& capture, cudaError_t code, trace::Phrase message) {
    capture.is_invalidated = true;
    fail(code, trace::FindingKind::Api, std::move(message), phrase("capture.advice"));
}

/// Whether every captured node comes before one of `last`.
bool is_joined(const Graph& graph, const Nodes& captured, Nodes last) {
    std::set<cudaGraphNode_t> reached;
    while (!last.empty()) {
        const auto node = graph.nodes.find(last.back());
        last.pop_back();
        if (node == graph.nodes.end() || !reached.insert(node->first).second) continue;
        last.insert(last.end(), node->second.after.begin(), node->second.after.end());
    }
    return std::ranges::all_of(captured, [&](cudaGraphNode_t node) {
        return reached.contains(node) || !graph.nodes.contains(node);
    });
}

void add_dependencies(Nodes& after, const Nodes& more) {
    for (cudaGraphNode_t node : more) {
        if (std::find(after.begin(), after.end(), node) == after.end()) after.push_back(node);
    }
}

}  // namespace

void Captures::begin(Stream& stream, cudaStreamCaptureMode mode, Graph* graph, const Nodes& after) {
    require(static_cast<unsigned>(mode) <= cudaStreamCaptureModeRelaxed);
    if (stream.timeline.role == order::Role::Legacy) {
        fail(cudaErrorStreamCaptureUnsupported, trace::FindingKind::Api,
             phrase("capture.of-default-stream"), phrase("capture.of-default-stream.advice"));
    }
    require(stream.captured.capture.expired(), cudaErrorIllegalState);
    if (graph != nullptr) graph->require_dependencies(after);
    active_.push_back(std::make_shared<Capture>(Capture{
        ++last_id_, &stream, this_thread().id, mode, stream.timeline.role == order::Role::Blocking,
        (graph != nullptr ? *graph : graphs_.create(stream.timeline.device)).handle,
        graph == nullptr}));
    stream.captured = {active_.back(), after};
}

cudaGraph_t Captures::end(Stream& stream, bool is_wanted) {
    const std::shared_ptr<Capture> capture = stream.captured.capture.lock();
    require(capture != nullptr, cudaErrorIllegalState);
    if (capture->origin != &stream) {
        invalidate(*capture, cudaErrorStreamCaptureUnmatched,
                   phrase("capture.other-stream", this_call().name()));
    }
    std::erase(active_, capture);
    Graph& graph = graphs_[capture->graph];
    Nodes last = std::move(capture->set_aside);
    last.insert(last.end(), stream.captured.after.begin(), stream.captured.after.end());
    const bool joins = is_joined(graph, capture->added, std::move(last));
    const bool may_end =
        capture->mode == cudaStreamCaptureModeRelaxed || capture->thread == this_thread().id;
    if (capture->has_made_graph && !(is_wanted && joins && may_end && !capture->is_invalidated))
        graphs_.destroy(graph);
    require(may_end, cudaErrorStreamCaptureWrongThread);
    require(!capture->is_invalidated, cudaErrorStreamCaptureInvalidated);
    if (!joins) {
        fail(cudaErrorStreamCaptureUnjoined, trace::FindingKind::Api, phrase("capture.unjoined"),
             phrase("capture.unjoined.advice"));
    }
    return capture->graph;
}

void Captures::add_node(Stream& stream, NodeContent content) {
    const std::shared_ptr<Capture> capture = valid_capture(stream);
    require(capture != nullptr, cudaErrorIllegalState);
    Nodes& after = stream.captured.after;
    after = {graphs_.add(graphs_[capture->graph], after, std::move(content))};
    capture->added.push_back(after.front());
}

void Captures::update_dependencies(Stream& stream, const Nodes& nodes, bool replaces) {
    const std::shared_ptr<Capture> capture = valid_capture(stream);
    require(capture != nullptr, cudaErrorIllegalState);
    for (cudaGraphNode_t node : nodes) graphs_[capture->graph][node];
    Nodes& after = stream.captured.after;
    if (replaces) {
        capture->set_aside.insert(capture->set_aside.end(), after.begin(), after.end());
        after.clear();
    }
    add_dependencies(after, nodes);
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
    if (!valid_capture(stream)) return false;
    add_node(stream, node_of(work));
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
    add_dependencies(stream.captured.after, event.captured->after);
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

void Captures::forbid_graph(const Stream& stream) {
    if (const std::shared_ptr<Capture> capture = of(stream)) {
        capture->is_invalidated = true;
        fail_on_graph(cudaErrorStreamCaptureUnsupported,
                      phrase("capture.graph", this_call().name()), phrase("capture.graph.advice"));
    }
}

bool Captures::is_building(cudaGraph_t graph) const {
    return std::ranges::any_of(active_,
                               [&](const auto& capture) { return capture->graph == graph; });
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
