// What one device may do with the memory of another.
#include <fmt/format.h>

#include "simulator/api/entry.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

/// Every card can reach every other.
int can_reach(const Runtime& runtime, int device, int peer) {
    return runtime.devices.checked(device) != runtime.devices.checked(peer) ? 1 : 0;
}

void copy_peer(Runtime& runtime, Side to, Side from, size_t bytes, cudaStream_t stream,
               Manner manner) {
    runtime.copy(to, from, {bytes}, cudaMemcpyDeviceToDevice, stream, manner);
}

/// A GPU goes by the pointer, but a number that contradicts it shows a slip.
Side side_on(Runtime& runtime, const void* pointer, int device) {
    const std::uint32_t named = runtime.devices.checked(device);
    const machine::Allocation* allocation = runtime.allocator.find(pointer);
    if (allocation != nullptr && !is_host_visible(*allocation) &&
        allocation->info.device != named) {
        runtime.recorder.report(
            {trace::FindingKind::Api,
             trace::Severity::Warning,
             phrase("devices.peer-copy", this_call().name(), allocation_name(allocation->info),
                    named, allocation->info.device),
             {this_call().location()},
             phrase("devices.peer-copy.advice")});
    }
    return side_at(pointer);
}

}  // namespace

WARPSCHOOL_EXPORT cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
    return runtime_query<__func__>(
        [=](Runtime& runtime) { give(can_access, can_reach(runtime, device, peer)); });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute,
                                                        int device, int peer) {
    return runtime_query<__func__>([=](Runtime& runtime) {
        require(can_reach(runtime, device, peer) != 0, cudaErrorInvalidDevice);
        require(attribute >= cudaDevP2PAttrPerformanceRank &&
                attribute <= cudaDevP2PAttrCudaArrayAccessSupported);
        give(value, attribute == cudaDevP2PAttrPerformanceRank ? 0 : 1);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        require(flags == 0);
        runtime.devices.enable_peer(peer);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    return runtime_call<__func__>([=](Runtime& runtime) { runtime.devices.disable_peer(peer); });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from,
                                             int from_device, size_t bytes) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        const Side target = side_on(runtime, to, to_device);
        copy_peer(runtime, target, side_on(runtime, from, from_device), bytes, nullptr,
                  Manner::Sync);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from,
                                                  int from_device, size_t bytes,
                                                  cudaStream_t stream) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        const Side target = side_on(runtime, to, to_device);
        copy_peer(runtime, target, side_on(runtime, from, from_device), bytes, stream,
                  Manner::Async);
    });
}

WARPSCHOOL_EXPORT CUresult cuDeviceCanAccessPeer(int* can_access, CUdevice device, CUdevice peer) {
    return driver_query<__func__>(
        [=](Runtime& runtime) { give(can_access, can_reach(runtime, device, peer)); });
}

WARPSCHOOL_EXPORT CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
    return driver_call<__func__>([=](Runtime& runtime) {
        require(flags == 0);
        runtime.devices.enable_peer(static_cast<int>(runtime.contexts[peer].device));
    });
}

WARPSCHOOL_EXPORT CUresult cuCtxDisablePeerAccess(CUcontext peer) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.devices.disable_peer(static_cast<int>(runtime.contexts[peer].device));
    });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext,
                                        size_t bytes) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { copy_peer(runtime, {to}, {from}, bytes, nullptr, Manner::Sync); });
}

WARPSCHOOL_EXPORT CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext,
                                             size_t bytes, CUstream stream) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { copy_peer(runtime, {to}, {from}, bytes, stream, Manner::Async); });
}
