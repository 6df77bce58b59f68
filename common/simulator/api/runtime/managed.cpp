// Hints about managed memory. They are checked, logged and remembered, and move nothing.
#include <cuda_runtime_api.h>

#include <algorithm>

#include "simulator/api/entry.hpp"
#include "simulator/runtime/pointers.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

/// The number of the processor that a location names: a device's, or cudaCpuDeviceId.
int processor_at(cudaMemLocation location) {
    require(location.type != cudaMemLocationTypeInvalid);
    return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

void advise(Runtime& runtime, const void* pointer, size_t bytes, cudaMemoryAdvise advice,
            int processor) {
    Advice& noted = managed_range(runtime, pointer, bytes).advice;
    if (advice == cudaMemAdviseSetReadMostly || advice == cudaMemAdviseUnsetReadMostly) {
        noted.is_read_mostly = advice == cudaMemAdviseSetReadMostly;
        return;
    }
    if (advice == cudaMemAdviseUnsetPreferredLocation) {
        noted.preferred = cudaInvalidDeviceId;
        return;
    }
    require_processor(runtime.devices, processor);
    switch (advice) {
        case cudaMemAdviseSetPreferredLocation: noted.preferred = processor; break;
        case cudaMemAdviseSetAccessedBy: noted.accessed_by.insert(processor); break;
        case cudaMemAdviseUnsetAccessedBy: noted.accessed_by.erase(processor); break;
        default: fail(cudaErrorInvalidValue);
    }
}

}  // namespace

// CUDA 13 gave the plain names to the forms that take a location.
#if CUDART_VERSION >= 13000
#define WARPSCHOOL_BY_LOCATION(name) name
#else
#define WARPSCHOOL_BY_LOCATION(name) name##_v2

WARPSCHOOL_EXPORT cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                                   cudaStream_t stream) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { prefetch(runtime, pointer, bytes, device, stream); });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemAdvise(const void* pointer, size_t bytes,
                                            cudaMemoryAdvise advice, int device) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { advise(runtime, pointer, bytes, advice, device); });
}

#endif

WARPSCHOOL_EXPORT cudaError_t WARPSCHOOL_BY_LOCATION(cudaMemPrefetchAsync)(const void* pointer,
                                                                           size_t bytes,
                                                                           cudaMemLocation location,
                                                                           unsigned flags,
                                                                           cudaStream_t stream) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        require(flags == 0);
        prefetch(runtime, pointer, bytes, processor_at(location), stream);
    });
}

WARPSCHOOL_EXPORT cudaError_t WARPSCHOOL_BY_LOCATION(cudaMemAdvise)(const void* pointer,
                                                                    size_t bytes,
                                                                    cudaMemoryAdvise advice,
                                                                    cudaMemLocation location) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        const bool has_location = location.type != cudaMemLocationTypeInvalid;
        advise(runtime, pointer, bytes, advice,
               has_location ? processor_at(location) : cudaInvalidDeviceId);
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaMemRangeGetAttribute(void* data, size_t data_bytes,
                                                       cudaMemRangeAttribute attribute,
                                                       const void* pointer, size_t bytes) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        const Advice& noted = managed_range(runtime, pointer, bytes).advice;
        require(data != nullptr && data_bytes != 0 && data_bytes % sizeof(int) == 0);
        auto* const values = static_cast<int*>(data);
        const std::size_t count = data_bytes / sizeof(int);
        require(count == 1 || attribute == cudaMemRangeAttributeAccessedBy);
        if (attribute == cudaMemRangeAttributeReadMostly) {
            give(values, noted.is_read_mostly ? 1 : 0);
        } else if (attribute == cudaMemRangeAttributePreferredLocation) {
            give(values, noted.preferred);
        } else if (attribute == cudaMemRangeAttributeLastPrefetchLocation) {
            give(values, noted.last_prefetch);
        } else if (attribute == cudaMemRangeAttributeAccessedBy) {
            auto next = noted.accessed_by.begin();
            for (std::size_t index = 0; index < count; ++index) {
                give(values + index,
                     next == noted.accessed_by.end() ? cudaInvalidDeviceId : *next++);
            }
        } else {
            throw Refusal{phrase("feature.range-attribute")};
        }
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer,
                                                       size_t bytes, unsigned flags) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                flags == cudaMemAttachSingle);
        managed_range(runtime, pointer, std::max<size_t>(bytes, 1));
        runtime.queue.submit(stream, {Nothing{}});
    });
}
