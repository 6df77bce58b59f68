// Graphs by capture.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <utility>

#include "simulator/api/entry.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

cudaStreamCaptureStatus capture_status(Runtime& runtime, cudaStream_t stream) {
    const std::shared_ptr<Capture> capture = runtime.streams[stream].captured.capture.lock();
    if (!capture) return cudaStreamCaptureStatusNone;
    return capture->is_invalidated ? cudaStreamCaptureStatusInvalidated
                                   : cudaStreamCaptureStatusActive;
}

}  // namespace

WARPSCHOOL_EXPORT cudaError_t cudaStreamBeginCapture(cudaStream_t stream,
                                                     cudaStreamCaptureMode mode) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { runtime.captures.begin(runtime.streams[stream], mode); });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        give(graph, nullptr);
        give(graph, runtime.streams.graphs.add(runtime.captures.end(runtime.streams[stream])));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamIsCapturing(cudaStream_t stream,
                                                    cudaStreamCaptureStatus* status) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(status, capture_status(runtime, stream)); });
}

WARPSCHOOL_EXPORT cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
    return runtime_query<__func__>(
        [=](Runtime&) { give(mode, std::exchange(this_thread().capture_mode, take(mode))); });
}

WARPSCHOOL_EXPORT cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                                   unsigned long long) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        give(executable, runtime.streams.instantiate(runtime.streams.graphs[graph]));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable,
                                                            cudaGraph_t graph, unsigned long long) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        give(executable, runtime.streams.instantiate(runtime.streams.graphs[graph]));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaGraphClone(cudaGraph_t* copy, cudaGraph_t graph) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        give(copy, runtime.streams.graphs.add(runtime.streams.graphs[graph]));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes,
                                                size_t* count) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        std::vector<Graph::Node>& all = runtime.streams.graphs[graph].nodes;
        const size_t room = nodes == nullptr ? 0 : take(count);
        for (size_t i = 0; i < room; ++i) {
            give(nodes + i, i < all.size() ? reinterpret_cast<cudaGraphNode_t>(&all[i]) : nullptr);
        }
        give(count, nodes == nullptr ? all.size() : std::min(room, all.size()));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph,
                                                  cudaGraphExecUpdateResultInfo* result) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        GraphExecutable& executable = runtime.streams.executables[handle];
        const bool fits = executable.has_shape_of(runtime.streams.graphs[graph]);
        give(result, {fits ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged,
                      nullptr, nullptr});
        require(fits, cudaErrorGraphExecUpdateFailure);
        executable.graph = std::make_shared<const Graph>(runtime.streams.graphs[graph]);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        runtime.streams.executables.share(executable);
        runtime.queue.submit(stream, {Nothing{}});
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    const void* const frame = __builtin_frame_address(0);
    return runtime_call<__func__>(
        [=](Runtime& runtime) { runtime.queue.launch(executable, stream, frame); });
}

WARPSCHOOL_EXPORT cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { runtime.streams.executables.remove(executable); });
}

WARPSCHOOL_EXPORT cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return runtime_call<__func__>([=](Runtime& runtime) { runtime.streams.graphs.remove(graph); });
}

/// Of what it can tell, a library needs only the status and the number.
#if CUDART_VERSION >= 13000
WARPSCHOOL_EXPORT cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                                       cudaStreamCaptureStatus* status,
                                                       unsigned long long* id, cudaGraph_t* graph,
                                                       const cudaGraphNode_t** nodes,
                                                       const cudaGraphEdgeData**, size_t* count) {
#else
WARPSCHOOL_EXPORT cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                                       cudaStreamCaptureStatus* status,
                                                       unsigned long long* id, cudaGraph_t* graph,
                                                       const cudaGraphNode_t** nodes,
                                                       size_t* count) {
#endif
    return runtime_call<__func__>([=](Runtime& runtime) {
        give(status, capture_status(runtime, stream));
        const std::shared_ptr<Capture> capture = runtime.streams[stream].captured.capture.lock();
        if (!capture) return;
        if (graph != nullptr || nodes != nullptr || count != nullptr)
            throw Refusal{phrase("feature.capture-insight")};
        give_if_asked(id, capture->id);
    });
}
