// Texture and surface objects.
#include <cuda_runtime_api.h>

#include "simulator/api/entry.hpp"
#include "simulator/runtime/texture_objects.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

WARPSCHOOL_EXPORT cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle,
                                                      const cudaResourceDesc* resource,
                                                      const cudaTextureDesc* how,
                                                      const cudaResourceViewDesc* view) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        require(handle != nullptr);
        const std::uint64_t texture = make_texture(runtime, {take(resource), take(how)});
        if (view != nullptr) throw Refusal{phrase("feature.resource-views")};
        give(handle, texture);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* handle,
                                                      const cudaResourceDesc* resource) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        require(handle != nullptr);
        give(handle, make_surface(runtime, take(resource)));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) {
    return runtime_call<__func__>([=](Runtime& runtime) { destroy_texture(runtime, handle); });
}

WARPSCHOOL_EXPORT cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) {
    return runtime_call<__func__>([=](Runtime& runtime) { destroy_texture(runtime, handle); });
}

WARPSCHOOL_EXPORT cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                                               cudaTextureObject_t handle) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(resource, request_behind(runtime, handle).resource); });
}

WARPSCHOOL_EXPORT cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                                               cudaSurfaceObject_t handle) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(resource, request_behind(runtime, handle).resource); });
}

WARPSCHOOL_EXPORT cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* how,
                                                              cudaTextureObject_t handle) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(how, request_behind(runtime, handle).how); });
}
