// Handles and statuses.
#include <array>

#include "simulator/libraries/cusparse/cusparse.hpp"

namespace warpschool::libraries {
namespace {

constexpr std::array kStatusTexts{
    WARPSCHOOL_STATUS(CUSPARSE_STATUS_SUCCESS, "success"),
    WARPSCHOOL_STATUS(CUSPARSE_STATUS_NOT_INITIALIZED, "initialization error"),
    WARPSCHOOL_STATUS(CUSPARSE_STATUS_ALLOC_FAILED, "out of memory"),
    WARPSCHOOL_STATUS(CUSPARSE_STATUS_INVALID_VALUE, "invalid value"),
    WARPSCHOOL_STATUS(CUSPARSE_STATUS_ARCH_MISMATCH, "architecture mismatch"),
    WARPSCHOOL_STATUS(CUSPARSE_STATUS_MAPPING_ERROR, "texture memory mapping error"),
    WARPSCHOOL_STATUS(CUSPARSE_STATUS_EXECUTION_FAILED, "kernel launch failure"),
    WARPSCHOOL_STATUS(CUSPARSE_STATUS_INTERNAL_ERROR, "internal error"),
    WARPSCHOOL_STATUS(CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED, "matrix type not supported"),
    WARPSCHOOL_STATUS(CUSPARSE_STATUS_ZERO_PIVOT, "zero pivot"),
    WARPSCHOOL_STATUS(CUSPARSE_STATUS_NOT_SUPPORTED, "operation not supported"),
    WARPSCHOOL_STATUS(CUSPARSE_STATUS_INSUFFICIENT_RESOURCES, "insufficient resources")};

StatusText text_of(int status) {
    return find_text(kStatusTexts, status, "unrecognized error code");
}

}  // namespace

const runtime::Statuses kStatuses{CUSPARSE_STATUS_INVALID_VALUE, CUSPARSE_STATUS_EXECUTION_FAILED,
                                  [](int status) { return text_of(status).name; }};

namespace cusparse {

bool transposes(const char* name, cusparseOperation_t operation, cudaDataType type) {
    if (operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE && is_complex(type)) return true;
    require_among(name, operation,
                  {CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_TRANSPOSE});
    return operation != CUSPARSE_OPERATION_NON_TRANSPOSE;
}

void require_index_type(cusparseIndexType_t type) {
    require_among("index-type", type, {CUSPARSE_INDEX_16U, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_64I});
}

void require_value_type(cudaDataType type) {
    constexpr int kBeyondAllTypes = 64;
    if (static_cast<unsigned>(type) >= kBeyondAllTypes)
        reject(phrase("cusparse.value-type", call_name()));
}

void require_base(cusparseIndexBase_t base) {
    require_among("idxBase", base, {CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE});
}

void require_movable(cudaDataType type) {
    if (bytes_of(type) == 0) port().refuse(phrase("feature.cusparse-types"));
    if (type == CUDA_R_32I)
        reject(CUSPARSE_STATUS_INTERNAL_ERROR, phrase("cusparse.other-type", call_name()));
}

void require_workspace(const void* buffer, std::size_t bytes) {
    if (bytes == 0 || buffer != nullptr) return;
    reject(phrase("cusparse.no-workspace", call_name()), phrase("cusparse.no-workspace.advice"));
}

namespace {

void get_handles_version(cusparseHandle_t handle, int* version) {
    Objects<Context>::at(handle);
    get_version<CUSPARSE_VERSION>(version);
}

void set_pointer_mode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
    Context& context = Objects<Context>::at(handle);
    require_among("mode", mode, {CUSPARSE_POINTER_MODE_HOST, CUSPARSE_POINTER_MODE_DEVICE});
    context.pointer_mode = mode;
}

void get_pointer_mode(cusparseHandle_t handle, cusparsePointerMode_t* mode) {
    give("mode", mode, Objects<Context>::at(handle).pointer_mode);
}

}  // namespace
}  // namespace cusparse
}  // namespace warpschool::libraries

using namespace warpschool::libraries;
using namespace warpschool::libraries::cusparse;

WARPSCHOOL_ROUTINE(cusparseCreate, create_object<Context, cusparseHandle_t>);
WARPSCHOOL_ROUTINE(cusparseDestroy, Objects<Context>::destroy_if_any);
WARPSCHOOL_ROUTINE(cusparseGetVersion, get_handles_version);
WARPSCHOOL_ROUTINE(cusparseGetProperty,
                   get_property<CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH>);
WARPSCHOOL_ROUTINE(cusparseSetStream, set_stream<Context, cusparseHandle_t>);
WARPSCHOOL_ROUTINE(cusparseGetStream, get_stream<Context, cusparseHandle_t>);
WARPSCHOOL_ROUTINE(cusparseSetPointerMode, set_pointer_mode);
WARPSCHOOL_ROUTINE(cusparseGetPointerMode, get_pointer_mode);

WARPSCHOOL_PLAIN_EXPORT const char* cusparseGetErrorName(cusparseStatus_t status) {
    return text_of(status).name;
}

WARPSCHOOL_PLAIN_EXPORT const char* cusparseGetErrorString(cusparseStatus_t status) {
    return text_of(status).meaning;
}
