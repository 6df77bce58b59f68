// The attributes of streams, in both APIs. Each is a hint about speed.
#include "simulator/api/entry.hpp"
#include "simulator/runtime/persisting_cache.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

static_assert(sizeof(CUstreamAttrValue) == sizeof(cudaStreamAttrValue));

/// A program may pass a pointer to no more than the attribute's own member.
std::size_t bytes_of_hint(int name) {
    switch (name) {
        case cudaLaunchAttributeAccessPolicyWindow: return sizeof(cudaAccessPolicyWindow);
        case cudaLaunchAttributeMemSyncDomainMap: return sizeof(cudaLaunchMemSyncDomainMap);
        case cudaLaunchAttributeSynchronizationPolicy:
        case cudaLaunchAttributePriority:
        case cudaLaunchAttributeMemSyncDomain: return sizeof(int);
        default: fail(cudaErrorInvalidValue);
    }
}

void set_hint(Runtime& runtime, cudaStream_t handle, int name, const void* given) {
    Stream& stream = runtime.streams[handle];
    cudaStreamAttrValue value{};
    read_host(given, &value, bytes_of_hint(name));
    if (name == cudaLaunchAttributeAccessPolicyWindow)
        check_window(runtime.card, value.accessPolicyWindow);
    if (name == cudaLaunchAttributeSynchronizationPolicy)
        require(value.syncPolicy >= cudaSyncPolicyAuto &&
                value.syncPolicy <= cudaSyncPolicyBlockingSync);
    if (name == cudaLaunchAttributePriority) {
        stream.priority = std::clamp(value.priority, kGreatestPriority, kLeastPriority);
    } else {
        stream.hints[name] = value;
    }
}

void get_hint(Runtime& runtime, cudaStream_t handle, int name, void* to) {
    const Stream& stream = runtime.streams[handle];
    cudaStreamAttrValue value{};
    if (const auto kept = stream.hints.find(name); kept != stream.hints.end()) {
        value = kept->second;
    } else if (name == cudaLaunchAttributePriority) {
        value.priority = stream.priority;
    } else if (name == cudaLaunchAttributeSynchronizationPolicy) {
        value.syncPolicy = static_cast<cudaSynchronizationPolicy>(-1);
    }
    write_host(to, &value, bytes_of_hint(name));
}

void copy_hints(Runtime& runtime, cudaStream_t to, cudaStream_t from) {
    runtime.streams[to].hints = runtime.streams[from].hints;
    runtime.streams[to].priority = runtime.streams[from].priority;
}

}  // namespace

WARPSCHOOL_EXPORT cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID name,
                                                     const cudaStreamAttrValue* value) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { set_hint(runtime, stream, name, value); });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID name,
                                                     cudaStreamAttrValue* value) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { get_hint(runtime, stream, name, value); });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
    return runtime_call<__func__>([=](Runtime& runtime) { copy_hints(runtime, to, from); });
}

WARPSCHOOL_EXPORT cudaError_t cudaCtxResetPersistingL2Cache() {
    return runtime_call<__func__>([=](Runtime&) {});
}

WARPSCHOOL_EXPORT CUresult cuStreamSetAttribute(CUstream stream, CUstreamAttrID name,
                                                const CUstreamAttrValue* value) {
    return driver_call<__func__>([=](Runtime& runtime) { set_hint(runtime, stream, name, value); });
}

WARPSCHOOL_EXPORT CUresult cuStreamGetAttribute(CUstream stream, CUstreamAttrID name,
                                                CUstreamAttrValue* value) {
    return driver_call<__func__>([=](Runtime& runtime) { get_hint(runtime, stream, name, value); });
}

WARPSCHOOL_EXPORT CUresult cuStreamCopyAttributes(CUstream to, CUstream from) {
    return driver_call<__func__>([=](Runtime& runtime) { copy_hints(runtime, to, from); });
}

WARPSCHOOL_EXPORT CUresult cuCtxResetPersistingL2Cache() {
    return driver_call<__func__>([=](Runtime&) {});
}
