// The driver API: starting it, the device and contexts.
#include <cstdio>

#include "simulator/api/entry.hpp"
#include "simulator/runtime/device_properties.hpp"
#include "simulator/runtime/error_names.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

CUcontext handle_of(Context* context) { return reinterpret_cast<CUcontext>(context); }

void create_context(Runtime& runtime, CUcontext* handle, unsigned flags, CUdevice device) {
    require(handle != nullptr);
    Context& context = runtime.contexts.create(flags, runtime.devices.checked(device));
    give(handle, handle_of(this_thread().contexts.emplace_back(&context)));
}

CUresult hand_out(const char* found, const char** text) {
    if (text != nullptr) *text = found;
    return text == nullptr || found == nullptr ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

}  // namespace

WARPSCHOOL_EXPORT CUresult cuInit(unsigned flags) {
    // A query of the runtime API starts the driver, where one of the driver API would fail.
    if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
    return static_cast<CUresult>(runtime_query<__func__>([=](Runtime&) {}));
}

WARPSCHOOL_EXPORT CUresult cuDriverGetVersion(int* version) {
    if (version == nullptr) return CUDA_ERROR_INVALID_VALUE;
    *version = CUDA_VERSION;
    return CUDA_SUCCESS;
}

WARPSCHOOL_EXPORT CUresult cuGetErrorName(CUresult error, const char** name) {
    return hand_out(error_name(error, Api::Driver), name);
}

WARPSCHOOL_EXPORT CUresult cuGetErrorString(CUresult error, const char** text) {
    const char* name = error_name(error, Api::Driver);
    return hand_out(name != nullptr && error_text(error) != nullptr ? error_text(error) : name,
                    text);
}

WARPSCHOOL_EXPORT CUresult cuDeviceGetCount(int* count) {
    return driver_query<__func__>(
        [=](Runtime& runtime) { give(count, static_cast<int>(runtime.devices.count())); });
}

WARPSCHOOL_EXPORT CUresult cuDeviceGet(CUdevice* device, int number) {
    return driver_query<__func__>(
        [=](Runtime& runtime) { give(device, static_cast<int>(runtime.devices.checked(number))); });
}

WARPSCHOOL_EXPORT CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
    return driver_query<__func__>([=](Runtime& runtime) {
        runtime.devices.checked(device);
        require(name != nullptr && length > 0);
        give_text(name, length, runtime.card.title);
    });
}

WARPSCHOOL_EXPORT CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
    return driver_query<__func__>([=](Runtime& runtime) {
        give(uuid, properties_of(runtime.card, runtime.devices.checked(device)).uuid);
    });
}

WARPSCHOOL_EXPORT CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
    return driver_query<__func__>([=](Runtime& runtime) {
        runtime.devices.checked(device);
        give(bytes, runtime.card.memory_bytes);
    });
}

WARPSCHOOL_EXPORT CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute,
                                                CUdevice device) {
    return driver_query<__func__>([=](Runtime& runtime) {
        give(value, attribute_of(runtime.card, attribute, runtime.devices.checked(device)));
    });
}

WARPSCHOOL_EXPORT CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
    return driver_query<__func__>([=](Runtime& runtime) {
        runtime.devices.checked(device);
        give(major, runtime.card.major);
        give(minor, runtime.card.minor);
    });
}

WARPSCHOOL_EXPORT CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
    return driver_query<__func__>([=](Runtime& runtime) {
        runtime.devices.checked(device);
        give(context, handle_of(&runtime.contexts.retain_primary(device)));
    });
}

WARPSCHOOL_EXPORT CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    return driver_query<__func__>([=](Runtime& runtime) {
        runtime.devices.checked(device);
        if (runtime.contexts.release_primary(device))
            runtime.destroy(runtime.contexts.primary(device));
    });
}

WARPSCHOOL_EXPORT CUresult cuDevicePrimaryCtxReset(CUdevice device) {
    return driver_query<__func__>([=](Runtime& runtime) {
        runtime.devices.checked(device);
        runtime.destroy(runtime.contexts.primary(device));
    });
}

WARPSCHOOL_EXPORT CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
    return driver_query<__func__>([=](Runtime& runtime) {
        runtime.devices.checked(device);
        runtime.contexts.primary(device).flags = flags;
    });
}

WARPSCHOOL_EXPORT CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags,
                                                      int* is_active) {
    return driver_query<__func__>([=](Runtime& runtime) {
        runtime.devices.checked(device);
        give(flags, runtime.contexts.primary(device).flags);
        give(is_active, runtime.contexts.primary(device).is_alive ? 1 : 0);
    });
}

WARPSCHOOL_EXPORT CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice device) {
    return driver_query<__func__>(
        [=](Runtime& runtime) { create_context(runtime, context, flags, device); });
}

WARPSCHOOL_EXPORT CUresult cuCtxCreate_v3(CUcontext* context, CUexecAffinityParam*, int,
                                          unsigned flags, CUdevice device) {
    return driver_query<__func__>(
        [=](Runtime& runtime) { create_context(runtime, context, flags, device); });
}

#if CUDA_VERSION >= 12050

WARPSCHOOL_EXPORT CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams*, unsigned flags,
                                          CUdevice device) {
    return driver_query<__func__>(
        [=](Runtime& runtime) { create_context(runtime, context, flags, device); });
}

#endif

WARPSCHOOL_EXPORT CUresult cuCtxDestroy(CUcontext handle) {
    return driver_query<__func__>([=](Runtime& runtime) {
        require(handle != nullptr);
        Context& context = runtime.contexts[handle];
        require(!runtime.contexts.is_primary(context), cudaErrorDeviceUninitialized);
        runtime.destroy(context);
        std::vector<Context*>& stack = this_thread().contexts;
        if (!stack.empty() && stack.back() == &context) stack.pop_back();
    });
}

WARPSCHOOL_EXPORT CUresult cuCtxSetCurrent(CUcontext context) {
    return driver_query<__func__>([=](Runtime& runtime) {
        Contexts::make_current(context == nullptr ? nullptr : &runtime.contexts[context]);
    });
}

WARPSCHOOL_EXPORT CUresult cuCtxGetCurrent(CUcontext* context) {
    return driver_query<__func__>([=](Runtime&) {
        const std::vector<Context*>& stack = this_thread().contexts;
        give(context, stack.empty() ? nullptr : handle_of(stack.back()));
    });
}

WARPSCHOOL_EXPORT CUresult cuCtxPushCurrent(CUcontext context) {
    return driver_query<__func__>([=](Runtime& runtime) {
        require(context != nullptr);
        this_thread().contexts.push_back(&runtime.contexts[context]);
    });
}

WARPSCHOOL_EXPORT CUresult cuCtxPopCurrent(CUcontext* context) {
    return driver_query<__func__>([=](Runtime&) {
        std::vector<Context*>& stack = this_thread().contexts;
        require(!stack.empty(), cudaErrorDeviceUninitialized);
        give_if_asked(context, handle_of(stack.back()));
        stack.pop_back();
    });
}

WARPSCHOOL_EXPORT CUresult cuCtxGetDevice(CUdevice* device) {
    // Libraries call it to learn whether the thread has a context, so to have none is no mistake.
    return driver_query<__func__>([=](Runtime&) {
        require(!this_thread().contexts.empty(), cudaErrorDeviceUninitialized);
        give(device, static_cast<int>(Contexts::current().device));
    });
}

WARPSCHOOL_EXPORT CUresult cuCtxGetDevice_v2(CUdevice* device, CUcontext context) {
    return driver_call<__func__>([=](Runtime& runtime) {
        give(device, static_cast<int>(context == nullptr ? current_device()
                                                         : runtime.contexts[context].device));
    });
}

WARPSCHOOL_EXPORT CUresult cuCtxGetFlags(unsigned* flags) {
    return driver_call<__func__>([=](Runtime&) { give(flags, Contexts::current().flags); });
}

WARPSCHOOL_EXPORT CUresult cuCtxSynchronize() {
    return driver_call<__func__>([=](Runtime& runtime) { runtime.queue.synchronise_device(); });
}

WARPSCHOOL_EXPORT CUresult cuCtxSynchronize_v2(CUcontext) {
    return driver_call<__func__>([=](Runtime& runtime) { runtime.queue.synchronise_device(); });
}

WARPSCHOOL_EXPORT CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
    return driver_call<__func__>([=](Runtime& runtime) {
        give(value, runtime.devices.current().limits.get(static_cast<cudaLimit>(limit)));
    });
}

WARPSCHOOL_EXPORT CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.devices.current().limits.set(static_cast<cudaLimit>(limit), value);
    });
}

WARPSCHOOL_EXPORT CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
    return driver_call<__func__>([=](Runtime&) {
        give_if_asked(least, kLeastPriority);
        give_if_asked(greatest, kGreatestPriority);
    });
}
