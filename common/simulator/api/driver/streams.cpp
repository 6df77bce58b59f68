// The driver API: streams and events.
#include "simulator/api/entry.hpp"
#include "simulator/runtime/shared_events.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

WARPSCHOOL_EXPORT CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { give(stream, runtime.streams.create(flags)); });
}

WARPSCHOOL_EXPORT CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags,
                                                      int priority) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { give(stream, runtime.streams.create(flags, priority)); });
}

WARPSCHOOL_EXPORT CUresult cuStreamDestroy(CUstream stream) {
    return driver_call<__func__>([=](Runtime& runtime) { runtime.streams.destroy(stream); });
}

WARPSCHOOL_EXPORT CUresult cuStreamGetFlags(CUstream stream, unsigned* flags) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { give(flags, runtime.streams[stream].flags()); });
}

WARPSCHOOL_EXPORT CUresult cuStreamGetPriority(CUstream stream, int* priority) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { give(priority, runtime.streams[stream].priority); });
}

WARPSCHOOL_EXPORT CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.streams[stream];
        give(context, reinterpret_cast<CUcontext>(&Contexts::current()));
    });
}

WARPSCHOOL_EXPORT CUresult cuStreamSynchronize(CUstream stream) {
    return driver_call<__func__>([=](Runtime& runtime) { runtime.queue.synchronise(stream); });
}

WARPSCHOOL_EXPORT CUresult cuStreamQuery(CUstream stream) {
    return driver_call<__func__>([=](Runtime& runtime) { runtime.queue.query(stream); });
}

WARPSCHOOL_EXPORT CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { runtime.wait_for_event(stream, event, flags); });
}

WARPSCHOOL_EXPORT CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.add_host_function(stream, reinterpret_cast<void*>(function), data);
    });
}

WARPSCHOOL_EXPORT CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback,
                                               void* data, unsigned flags) {
    return driver_call<__func__>([=](Runtime& runtime) {
        require(flags == 0);
        runtime.add_callback(stream, reinterpret_cast<void*>(callback), data);
    });
}

WARPSCHOOL_EXPORT CUresult cuEventCreate(CUevent* event, unsigned flags) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { give(event, runtime.streams.create_event(flags)); });
}

WARPSCHOOL_EXPORT CUresult cuEventDestroy(CUevent event) {
    return driver_call<__func__>([=](Runtime& runtime) { runtime.streams.events.remove(event); });
}

WARPSCHOOL_EXPORT CUresult cuEventRecord(CUevent event, CUstream stream) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { runtime.queue.record(runtime.streams.events[event], stream); });
}

WARPSCHOOL_EXPORT CUresult cuEventSynchronize(CUevent event) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { runtime.queue.synchronise(awaited_event(runtime, event)); });
}

WARPSCHOOL_EXPORT CUresult cuEventQuery(CUevent event) {
    return driver_call<__func__>([=](Runtime& runtime) { runtime.queue.query(event); });
}

WARPSCHOOL_EXPORT CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
    return driver_call<__func__>([=](Runtime& runtime) {
        require(milliseconds != nullptr);
        give(milliseconds,
             runtime.queue.elapsed(runtime.streams.events[start], runtime.streams.events[end]));
    });
}
