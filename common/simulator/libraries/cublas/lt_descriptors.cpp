#include <cuda_runtime_api.h>

#include "simulator/libraries/cublas/lt.hpp"

namespace warpschool::libraries::cublas::lt {
namespace {

struct LightContext {
    static constexpr const char* kWhat = "lt-handle";
    static constexpr const char* kDestroyer = "cublasLtDestroy";
    static constexpr int kBadStatus = CUBLAS_STATUS_INVALID_VALUE;
    static constexpr bool kIsBoundToDevice = true;
    static constexpr std::uintptr_t kFirstKey = std::uintptr_t{1} << 37U;
};

void destroy_light_context(cublasLtHandle_t handle) {
    Objects<LightContext>::destroy(handle);
    port().wait_for_device();
}

Operation new_operation(cublasComputeType_t compute, cudaDataType scale) {
    Operation operation{{{{CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, {4, compute}},
                          {CUBLASLT_MATMUL_DESC_SCALE_TYPE, {4, scale}},
                          {CUBLASLT_MATMUL_DESC_POINTER_MODE, {4}},
                          {CUBLASLT_MATMUL_DESC_TRANSA, {4}},
                          {CUBLASLT_MATMUL_DESC_TRANSB, {4}},
                          {CUBLASLT_MATMUL_DESC_TRANSC, {4}},
                          {CUBLASLT_MATMUL_DESC_FILL_MODE, {4, CUBLAS_FILL_MODE_FULL}},
                          {CUBLASLT_MATMUL_DESC_EPILOGUE, {4, CUBLASLT_EPILOGUE_DEFAULT}},
                          {CUBLASLT_MATMUL_DESC_BIAS_POINTER, {8}},
                          {CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, {8}},
                          {CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, {4, -1}},
                          {CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, {8}},
                          {CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, {8}},
                          {CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, {8}},
                          {CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, {4, -1}},
                          {CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE, {8}},
                          {CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, {4}},
                          {CUBLASLT_MATMUL_DESC_FAST_ACCUM, {1}}}}};
    for (const int name : Operation::kScalePointers) operation.attributes[name] = {8};
    // The modes of those scales, and the descriptor for emulation. Older toolkits lack their names.
    for (const int name : {31, 32, 33, 34, 35, 37}) operation.attributes[name] = {4};
    operation.attributes[38] = {8};
    return operation;
}

Layout new_layout(cudaDataType type, std::uint64_t rows, std::uint64_t columns,
                  std::int64_t leading) {
    return {{{{CUBLASLT_MATRIX_LAYOUT_TYPE, {4, type}},
              {CUBLASLT_MATRIX_LAYOUT_ORDER, {4}},
              {CUBLASLT_MATRIX_LAYOUT_ROWS, {8, static_cast<std::int64_t>(rows)}},
              {CUBLASLT_MATRIX_LAYOUT_COLS, {8, static_cast<std::int64_t>(columns)}},
              {CUBLASLT_MATRIX_LAYOUT_LD, {8, leading}},
              {CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, {4, 1}},
              {CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, {8}},
              {CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET, {8}},
              {Layout::kBatchMode, {4}}}}};
}

Preference new_preference() {
    return {{{{CUBLASLT_MATMUL_PREF_SEARCH_MODE, {4}},
              {CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, {8}},
              {CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, {4, CUBLASLT_REDUCTION_SCHEME_MASK}},
              {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, {4, 256}},
              {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, {4, 256}},
              {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, {4, 256}},
              {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, {4, 256}},
              {CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT, {4}},
              {CUBLASLT_MATMUL_PREF_IMPL_MASK, {8, -1}}}}};
}

template <auto Make>
constexpr auto kCreate = [](auto* handle, auto... arguments) {
    Objects<decltype(Make(arguments...))>::create(handle, Make(arguments...));
};

template <auto Make>
constexpr auto kPlace = [](const void* address, std::size_t, auto... arguments) {
    Objects<decltype(Make(arguments...))>::place(address, Make(arguments...));
};

Attribute& attribute_of(Descriptor& descriptor, int name) {
    const auto found = descriptor.attributes.find(name);
    if (found != descriptor.attributes.end()) return found->second;
    reject(phrase("library.no-choice", call_name(), name, phrase("library.thing", "attr")));
}

void require_buffer(const Attribute& attribute, const void* buffer, std::size_t bytes) {
    require_on_host("buf", buffer);
    if (bytes == attribute.bytes) return;
    reject(phrase("lt.attribute-size", call_name(), bytes, attribute.bytes),
           phrase("lt.attribute-size.advice"));
}

template <class Kind>
void set_attribute(const void* handle, int name, const void* buffer, std::size_t bytes) {
    Attribute& attribute = attribute_of(Objects<Kind>::at(handle), name);
    require_buffer(attribute, buffer, bytes);
    port().read(buffer, &attribute.value, bytes);
}

template <class Kind>
void get_attribute(const void* handle, int name, void* buffer, std::size_t bytes,
                   std::size_t* written) {
    const Attribute& attribute = attribute_of(Objects<Kind>::at(handle), name);
    if (bytes != 0) {
        require_buffer(attribute, buffer, bytes);
        port().write(buffer, &attribute.value, bytes);
    }
    if (bytes == 0 || written != nullptr) give("sizeWritten", written, attribute.bytes);
}

}  // namespace

void require_handle(cublasLtHandle_t handle) {
    if (Objects<Context>::has(handle)) {
        Objects<Context>::at(handle);
    } else {
        Objects<LightContext>::at(handle, CUBLAS_STATUS_NOT_INITIALIZED);
    }
}

}  // namespace warpschool::libraries::cublas::lt

using namespace warpschool::libraries;
using namespace warpschool::libraries::cublas;

#define WARPSCHOOL_LT_DESCRIPTOR(name, Kind, make)                             \
    WARPSCHOOL_ROUTINE(cublasLt##name##Create, lt::kCreate<make>);             \
    WARPSCHOOL_ROUTINE(cublasLt##name##Init_internal, lt::kPlace<make>);       \
    WARPSCHOOL_ROUTINE(cublasLt##name##SetAttribute, lt::set_attribute<Kind>); \
    WARPSCHOOL_ROUTINE(cublasLt##name##GetAttribute, lt::get_attribute<Kind>); \
    WARPSCHOOL_ROUTINE(cublasLt##name##Destroy, Objects<Kind>::destroy_if_any)

WARPSCHOOL_LT_DESCRIPTOR(MatmulDesc, lt::Operation, lt::new_operation);
WARPSCHOOL_LT_DESCRIPTOR(MatrixLayout, lt::Layout, lt::new_layout);
WARPSCHOOL_LT_DESCRIPTOR(MatmulPreference, lt::Preference, lt::new_preference);
WARPSCHOOL_ROUTINE(cublasLtCreate, create_object<lt::LightContext, cublasLtHandle_t>);
WARPSCHOOL_ROUTINE(cublasLtDestroy, lt::destroy_light_context);
WARPSCHOOL_ROUTINE(cublasLtGetProperty,
                   get_property<CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH>);

WARPSCHOOL_PLAIN_EXPORT const char* cublasLtGetStatusName(cublasStatus_t status) {
    return cublasGetStatusName(status);
}

WARPSCHOOL_PLAIN_EXPORT const char* cublasLtGetStatusString(cublasStatus_t status) {
    return cublasGetStatusString(status);
}

WARPSCHOOL_PLAIN_EXPORT std::size_t cublasLtGetVersion() { return CUBLAS_VERSION; }

WARPSCHOOL_PLAIN_EXPORT std::size_t cublasLtGetCudartVersion() { return CUDART_VERSION; }
