// Stream-ordered allocation, and its pools.
#include <cuda_runtime_api.h>

#include "simulator/api/entry.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

bool is_reuse_policy(cudaMemPoolAttr attribute) {
    return attribute >= cudaMemPoolReuseFollowEventDependencies &&
           attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

std::uint64_t& pool_figure(Pool& pool, cudaMemPoolAttr attribute) {
    switch (attribute) {
        case cudaMemPoolAttrReleaseThreshold: return pool.release_threshold;
        case cudaMemPoolAttrUsedMemCurrent:
        case cudaMemPoolAttrReservedMemCurrent: return pool.used;
        case cudaMemPoolAttrUsedMemHigh: return pool.most_used;
        case cudaMemPoolAttrReservedMemHigh: return pool.most_reserved;
        default: fail(cudaErrorInvalidValue);
    }
}

}  // namespace

WARPSCHOOL_EXPORT cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { runtime.allocate_async(pointer, bytes, nullptr, stream); });
}

WARPSCHOOL_EXPORT cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes,
                                                      cudaMemPool_t pool, cudaStream_t stream) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        runtime.pools.share(pool);
        runtime.allocate_async(pointer, bytes, pool, stream);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
    return runtime_call<__func__>([=](Runtime& runtime) { runtime.free_async(pointer, stream); });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        give(pool, runtime.devices[runtime.devices.checked(device)].default_pool);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        give(pool, runtime.devices[runtime.devices.checked(device)].current_pool);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        const std::uint32_t number = runtime.devices.checked(device);
        require(runtime.pools[pool].device == number);
        runtime.devices[number].current_pool = pool;
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool,
                                                const cudaMemPoolProps* properties) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        const cudaMemPoolProps wanted = take(properties);
        const cudaMemLocation location = wanted.location;
        require(wanted.allocType != cudaMemAllocationTypeInvalid &&
                location.type != cudaMemLocationTypeInvalid);
        if (wanted.allocType != cudaMemAllocationTypePinned ||
            location.type != cudaMemLocationTypeDevice) {
            throw Refusal{phrase("feature.host-pools")};
        }
        const auto device = static_cast<std::uint32_t>(location.id);
        require(device < runtime.devices.count());
        require(wanted.handleTypes <= cudaMemHandleTypePosixFileDescriptor, cudaErrorNotSupported);
        give(pool,
             runtime.pools.add(
                 {.device = device, .is_shareable = wanted.handleTypes != cudaMemHandleTypeNone}));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        Device& device = runtime.devices[runtime.pools[pool].device];
        require(pool != device.default_pool);
        runtime.pools.remove(pool);
        if (pool == device.current_pool) device.current_pool = device.default_pool;
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) {
    return runtime_call<__func__>([=](Runtime& runtime) { runtime.pools.share(pool); });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle,
                                                      cudaMemPoolAttr attribute, void* value) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        Pool& pool = runtime.pools[handle];
        if (is_reuse_policy(attribute)) {
            give(static_cast<int*>(value),
                 pool.reuse_policy.try_emplace(attribute, 1).first->second);
        } else {
            give(static_cast<std::uint64_t*>(value), pool_figure(pool, attribute));
        }
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle,
                                                      cudaMemPoolAttr attribute, void* value) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        Pool& pool = runtime.pools[handle];
        if (is_reuse_policy(attribute)) {
            pool.reuse_policy[attribute] = take(static_cast<int*>(value));
            return;
        }
        std::uint64_t& figure = pool_figure(pool, attribute);
        const std::uint64_t given = take(static_cast<std::uint64_t*>(value));
        if (attribute == cudaMemPoolAttrReleaseThreshold) {
            figure = given;
            return;
        }
        // A high-water mark can only be reset.
        require(&figure != &pool.used && given == 0);
        figure = pool.used;
    });
}
