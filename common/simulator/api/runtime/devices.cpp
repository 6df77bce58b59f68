// The device, its properties and its limits.
#include <cuda_runtime_api.h>

#include <fmt/format.h>

#include "simulator/api/entry.hpp"
#include "simulator/runtime/device_properties.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

WARPSCHOOL_EXPORT cudaError_t cudaGetDeviceCount(int* count) {
    return runtime_query<__func__>(
        [=](Runtime& runtime) { give(count, static_cast<int>(runtime.devices.count())); });
}

WARPSCHOOL_EXPORT cudaError_t cudaGetDevice(int* device) {
    return runtime_query<__func__>(
        [=](Runtime&) { give(device, static_cast<int>(current_device())); });
}

WARPSCHOOL_EXPORT cudaError_t cudaSetDevice(int device) {
    return runtime_query<__func__>([=](Runtime& runtime) {
        Contexts::make_current(&runtime.contexts.start_primary(runtime.devices.checked(device)));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaInitDevice(int device, unsigned, unsigned) {
    return runtime_query<__func__>(
        [=](Runtime& runtime) { runtime.contexts.start_primary(runtime.devices.checked(device)); });
}

WARPSCHOOL_EXPORT cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
    return runtime_query<__func__>([=](Runtime&) {
        require(wanted != nullptr);
        give(device, 0);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return runtime_query<__func__>([=](Runtime& runtime) {
        require((flags & ~static_cast<unsigned>(cudaDeviceMask)) == 0);
        runtime.contexts.primary(current_device()).flags = flags;
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return runtime_query<__func__>([=](Runtime& runtime) {
        give(flags, runtime.contexts.primary(current_device()).flags | cudaDeviceMapHost);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return runtime_query<__func__>([=](Runtime& runtime) {
        require(properties != nullptr);
        give(properties, properties_of(runtime.card, runtime.devices.checked(device)));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute,
                                                     int device) {
    return runtime_query<__func__>([=](Runtime& runtime) {
        give(value, attribute_of(runtime.card, attribute, runtime.devices.checked(device)));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
    return runtime_query<__func__>([=](Runtime& runtime) {
        runtime.devices.checked(device);
        require(text != nullptr && length > 0);
        give_text(text, length,
                  fmt::format("0000:{:02X}:00.0",
                              attribute_of(runtime.card, cudaDevAttrPciBusId, device)));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaDriverGetVersion(int* version) {
    return runtime_query<__func__>([=](Runtime&) { give(version, CUDA_VERSION); });
}

WARPSCHOOL_EXPORT cudaError_t cudaRuntimeGetVersion(int* version) {
    return runtime_query<__func__>([=](Runtime&) { give(version, CUDART_VERSION); });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceSynchronize() {
    return runtime_call<__func__>([=](Runtime& runtime) { runtime.queue.synchronise_device(); });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceReset() {
    return runtime_query<__func__>(
        [=](Runtime& runtime) { runtime.destroy(runtime.contexts.primary(current_device())); });
}

// CUDA 13 dropped these two old names.
WARPSCHOOL_EXPORT cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

WARPSCHOOL_EXPORT cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

WARPSCHOOL_EXPORT cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(value, runtime.devices.current().limits.get(limit)); });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { runtime.devices.current().limits.set(limit, value); });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        give(preference, runtime.devices.current().limits.cache_preference);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        require(static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual);
        runtime.devices.current().limits.cache_preference = preference;
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
    return runtime_call<__func__>([=](Runtime&) { give(config, cudaSharedMemBankSizeFourByte); });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
    return runtime_call<__func__>([=](Runtime&) {
        require(static_cast<unsigned>(config) <= cudaSharedMemBankSizeEightByte);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return runtime_call<__func__>([=](Runtime&) {
        give_if_asked(least, kLeastPriority);
        give_if_asked(greatest, kGreatestPriority);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaProfilerStart() {
    return runtime_call<__func__>([=](Runtime&) {});
}

WARPSCHOOL_EXPORT cudaError_t cudaProfilerStop() {
    return runtime_call<__func__>([=](Runtime&) {});
}
