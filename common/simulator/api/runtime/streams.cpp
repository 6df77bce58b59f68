// Streams, events and host functions.
#include <cuda_runtime_api.h>

#include "simulator/api/entry.hpp"
#include "simulator/runtime/shared_events.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

WARPSCHOOL_EXPORT cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(stream, runtime.streams.create(cudaStreamDefault)); });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(stream, runtime.streams.create(flags)); });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags,
                                                           int priority) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(stream, runtime.streams.create(flags, priority)); });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return runtime_call<__func__>([=](Runtime& runtime) { runtime.streams.destroy(stream); });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(flags, runtime.streams[stream].flags()); });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(priority, runtime.streams[stream].priority); });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(id, runtime.streams[stream].timeline.stream + 1ULL); });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        give(device, static_cast<int>(runtime.streams[stream].timeline.device));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return runtime_call<__func__>([=](Runtime& runtime) { runtime.queue.synchronise(stream); });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return runtime_call<__func__>([=](Runtime& runtime) { runtime.queue.query(stream); });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                                  unsigned flags) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { runtime.wait_for_event(stream, event, flags); });
}

WARPSCHOOL_EXPORT cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function,
                                                 void* data) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        runtime.add_host_function(stream, reinterpret_cast<void*>(function), data);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamAddCallback(cudaStream_t stream,
                                                    cudaStreamCallback_t callback, void* data,
                                                    unsigned flags) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        require(flags == 0);
        runtime.add_callback(stream, reinterpret_cast<void*>(callback), data);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(event, runtime.streams.create_event(cudaEventDefault)); });
}

WARPSCHOOL_EXPORT cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(event, runtime.streams.create_event(flags)); });
}

WARPSCHOOL_EXPORT cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return runtime_call<__func__>([=](Runtime& runtime) { runtime.streams.events.remove(event); });
}

WARPSCHOOL_EXPORT cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { runtime.queue.record(runtime.streams.events[event], stream); });
}

WARPSCHOOL_EXPORT cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream,
                                                       unsigned flags) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { runtime.record_event(event, stream, flags); });
}

WARPSCHOOL_EXPORT cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { runtime.queue.synchronise(awaited_event(runtime, event)); });
}

WARPSCHOOL_EXPORT cudaError_t cudaEventQuery(cudaEvent_t event) {
    return runtime_call<__func__>([=](Runtime& runtime) { runtime.queue.query(event); });
}

WARPSCHOOL_EXPORT cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start,
                                                   cudaEvent_t end) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        require(milliseconds != nullptr);
        give(milliseconds,
             runtime.queue.elapsed(runtime.streams.events[start], runtime.streams.events[end]));
    });
}
