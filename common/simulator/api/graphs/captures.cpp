// Capturing streams into graphs.
#include <utility>

#include "simulator/api/graphs/both_apis.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

cudaStreamCaptureStatus capture_status(const Stream& stream) {
    const std::shared_ptr<Capture> capture = stream.captured.capture.lock();
    if (!capture) return cudaStreamCaptureStatusNone;
    return capture->is_invalidated ? cudaStreamCaptureStatusInvalidated
                                   : cudaStreamCaptureStatusActive;
}

/// What cudaStreamGetCaptureInfo is asked for, beside the status. Each may be null.
struct CaptureQuestions {
    void* id;
    cudaGraph_t* graph;
    const cudaGraphNode_t** nodes;
    std::size_t* count;
    void* edges = nullptr;
};

cudaStreamCaptureStatus describe_capture(Runtime& runtime, cudaStream_t handle,
                                         const CaptureQuestions& asked) {
    Stream& stream = runtime.streams[handle];
    if (const std::shared_ptr<Capture> capture = stream.captured.capture.lock()) {
        // The data of the edges follows the nodes.
        const std::size_t count = stream.captured.after.size();
        Nodes words = stream.captured.after;
        words.resize(2 * count);
        const cudaGraphNode_t* lent = runtime.graphs.lent.lend(capture->shown[&stream], words);
        give_if_asked(static_cast<std::uint64_t*>(asked.id), capture->id);
        give_if_asked(asked.graph, capture->graph);
        give_if_asked(asked.nodes, lent);
        give_if_asked(static_cast<const void**>(asked.edges), lent + count);
        give_if_asked(asked.count, count);
    }
    return capture_status(stream);
}

void update_capture(Runtime& runtime, cudaStream_t stream, const Nodes& nodes, unsigned flags) {
    require(flags <= cudaStreamSetCaptureDependencies);
    runtime.captures.update_dependencies(runtime.streams[stream], nodes,
                                         flags == cudaStreamSetCaptureDependencies);
}

}  // namespace

WARPSCHOOL_IN_BOTH_APIS(StreamBeginCapture, (cudaStream_t stream, CaptureMode mode),
                        runtime.captures.begin(runtime.streams[stream],
                                               static_cast<cudaStreamCaptureMode>(mode)))

#if CUDART_VERSION >= 12030
WARPSCHOOL_IN_BOTH_APIS(StreamBeginCaptureToGraph,
                        (cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* after,
                         const EdgeData* edges, size_t count, CaptureMode mode),
                        runtime.captures.begin(runtime.streams[stream],
                                               static_cast<cudaStreamCaptureMode>(mode),
                                               &runtime.graphs[graph],
                                               take_nodes(after, count, edges)))
#endif

WARPSCHOOL_IN_BOTH_APIS(StreamEndCapture, (cudaStream_t stream, cudaGraph_t* graph), {
    give_if_asked(graph, nullptr);
    give_if_asked(graph, runtime.captures.end(runtime.streams[stream], graph != nullptr));
})

WARPSCHOOL_IN_BOTH_APIS(StreamIsCapturing, (cudaStream_t stream, CaptureStatus* status),
                        give_as(status, capture_status(runtime.streams[stream])))

WARPSCHOOL_WITHOUT_EDGE_DATA(StreamGetCaptureInfo,
                             (cudaStream_t stream, CaptureStatus* status, CaptureNumber* id,
                              cudaGraph_t* graph, const cudaGraphNode_t** nodes, size_t* count),
                             give_as(status,
                                     describe_capture(runtime, stream, {id, graph, nodes, count})))

WARPSCHOOL_WITH_EDGE_DATA(
    StreamGetCaptureInfo, _v3,
    (cudaStream_t stream, CaptureStatus* status, CaptureNumber* id, cudaGraph_t* graph,
     const cudaGraphNode_t** nodes, const EdgeData** edges, size_t* count),
    give_as(status, describe_capture(runtime, stream, {id, graph, nodes, count, edges})))

WARPSCHOOL_WITHOUT_EDGE_DATA(StreamUpdateCaptureDependencies,
                             (cudaStream_t stream, cudaGraphNode_t* nodes, size_t count,
                              unsigned flags),
                             update_capture(runtime, stream, take_nodes(nodes, count), flags))

WARPSCHOOL_WITH_EDGE_DATA(StreamUpdateCaptureDependencies, _v2,
                          (cudaStream_t stream, cudaGraphNode_t* nodes, const EdgeData* edges,
                           size_t count, unsigned flags),
                          update_capture(runtime, stream, take_nodes(nodes, count, edges), flags))

WARPSCHOOL_IN_DRIVER_API(EventRecordWithFlags, (CUevent event, CUstream stream, unsigned flags),
                         runtime.record_event(event, stream, flags))

WARPSCHOOL_EXPORT cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
    return runtime_query<__func__>(
        [=](Runtime&) { give(mode, std::exchange(this_thread().capture_mode, take(mode))); });
}

WARPSCHOOL_EXPORT CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
    return driver_query<__func__>([=](Runtime&) {
        give_as(mode,
                std::exchange(this_thread().capture_mode, take_as<cudaStreamCaptureMode>(mode)));
    });
}
