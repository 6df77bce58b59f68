// The last error, and the names of statuses.
#include <cuda_runtime_api.h>

#include "simulator/api/entry.hpp"
#include "simulator/runtime/error_names.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

constexpr const char* kUnknownStatus = "unrecognized error code";

void tell_last_error(Runtime& runtime) {
    runtime.failures.acknowledge(this_call());
    this_call().status = this_thread().last_error;
}

}  // namespace

WARPSCHOOL_EXPORT cudaError_t cudaGetLastError() {
    return runtime_query<__func__>([](Runtime& runtime) {
        tell_last_error(runtime);
        this_thread().last_error = cudaSuccess;
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaPeekAtLastError() {
    return runtime_query<__func__>([](Runtime& runtime) { tell_last_error(runtime); });
}

WARPSCHOOL_EXPORT const char* cudaGetErrorName(cudaError_t error) {
    const char* name = error_name(error, Api::Runtime);
    return name == nullptr ? kUnknownStatus : name;
}

WARPSCHOOL_EXPORT const char* cudaGetErrorString(cudaError_t error) {
    const char* text = error_text(error);
    return text == nullptr ? kUnknownStatus : text;
}
