// Handles, modes, statuses, and the helpers that copy.
#include <cuda_runtime_api.h>

#include <array>

#include "simulator/libraries/cublas/cublas.hpp"

namespace warpschool::libraries {
namespace {

constexpr std::array kStatusTexts{
    WARPSCHOOL_STATUS(CUBLAS_STATUS_SUCCESS, "success"),
    WARPSCHOOL_STATUS(CUBLAS_STATUS_NOT_INITIALIZED, "the library was not initialized"),
    WARPSCHOOL_STATUS(CUBLAS_STATUS_ALLOC_FAILED, "the resource allocation failed"),
    WARPSCHOOL_STATUS(CUBLAS_STATUS_INVALID_VALUE,
                      "an unsupported value or parameter was passed to the function"),
    WARPSCHOOL_STATUS(CUBLAS_STATUS_ARCH_MISMATCH,
                      "the function requires an architectural feature absent from the device"),
    WARPSCHOOL_STATUS(CUBLAS_STATUS_MAPPING_ERROR, "an access to GPU memory space failed"),
    WARPSCHOOL_STATUS(CUBLAS_STATUS_EXECUTION_FAILED, "the function failed to launch on the GPU"),
    WARPSCHOOL_STATUS(CUBLAS_STATUS_INTERNAL_ERROR, "an internal operation failed"),
    WARPSCHOOL_STATUS(CUBLAS_STATUS_NOT_SUPPORTED, "the requested functionality is not supported"),
    WARPSCHOOL_STATUS(CUBLAS_STATUS_LICENSE_ERROR, "the license check failed")};

StatusText text_of(int status) { return find_text(kStatusTexts, status, "unrecognized status"); }

}  // namespace

const runtime::Statuses kStatuses{CUBLAS_STATUS_INVALID_VALUE, CUBLAS_STATUS_EXECUTION_FAILED,
                                  [](int status) { return text_of(status).name; }};

namespace cublas {

CBLAS_TRANSPOSE checked(const char* name, cublasOperation_t operation) {
    require_among(name, operation, {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C});
    if (operation == CUBLAS_OP_N) return CblasNoTrans;
    return operation == CUBLAS_OP_T ? CblasTrans : CblasConjTrans;
}

CBLAS_UPLO checked(cublasFillMode_t uplo) {
    require_among("uplo", uplo, {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER});
    return uplo == CUBLAS_FILL_MODE_LOWER ? CblasLower : CblasUpper;
}

CBLAS_SIDE checked(cublasSideMode_t side) {
    require_among("side", side, {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT});
    return side == CUBLAS_SIDE_LEFT ? CblasLeft : CblasRight;
}

CBLAS_DIAG checked(cublasDiagType_t diag) {
    require_among("diag", diag, {CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT});
    return diag == CUBLAS_DIAG_UNIT ? CblasUnit : CblasNonUnit;
}

Shape stored(CBLAS_TRANSPOSE operation, int rows, int columns, const char* name, int leading) {
    if (operation != CblasNoTrans) std::swap(rows, columns);
    require_leading(name, leading, rows);
    return matrix(rows, columns, leading);
}

namespace {

void destroy_context(cublasHandle_t handle) {
    Objects<Context>::destroy(handle);
    port().wait_for_device();
}

void get_handles_version(cublasHandle_t, int* version) { get_version<CUBLAS_VERSION>(version); }

template <auto Mode, class Value>
void get_mode(cublasHandle_t handle, Value* mode) {
    give("mode", mode, context_of(handle).*Mode);
}

void set_pointer_mode(cublasHandle_t handle, cublasPointerMode_t mode) {
    Context& context = context_of(handle);
    require_among("mode", mode, {CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE});
    context.pointer_mode = mode;
}

// A mode only allows less precision, so full precision serves for all of them.
void set_math_mode(cublasHandle_t handle, cublasMath_t mode) {
    context_of(handle).math_mode = mode;
}

void set_atomics_mode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
    Context& context = context_of(handle);
    require_among("mode", mode, {CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED});
    context.atomics_mode = mode;
}

void set_workspace(cublasHandle_t handle, void* workspace, std::size_t) {
    context_of(handle);
    if (reinterpret_cast<std::uintptr_t>(workspace) % 256 != 0) {
        reject(kUnnoticed, phrase("cublas.workspace", call_name()));
    }
}

/// @param stream Null for a copy that the host waits for.
template <cudaMemcpyKind Direction>
void copy_matrix(int rows, int columns, int element_bytes, const void* from, int lda, void* to,
                 int ldb, const cudaStream_t* stream) {
    require_size("rows", rows);
    require_size("cols", columns);
    require_positive("elemSize", element_bytes);
    require_positive("lda", lda);
    require_positive("ldb", ldb);
    if (rows == 0 || columns == 0) return;
    const auto bytes = [&](int count) { return std::size_t{1} * count * element_bytes; };
    port().copy(to, bytes(ldb), from, bytes(lda), bytes(rows), columns, Direction, stream,
                CUBLAS_STATUS_MAPPING_ERROR);
}

template <cudaMemcpyKind Direction>
void copy_vector(int n, int element_bytes, const void* from, int incx, void* to, int incy,
                 const cudaStream_t* stream) {
    require_positive("incx", incx);
    require_positive("incy", incy);
    require_size("n", n);
    copy_matrix<Direction>(1, n, element_bytes, from, incx, to, incy, stream);
}

template <cudaMemcpyKind Direction>
void move_matrix(int rows, int columns, int bytes, const void* from, int lda, void* to, int ldb) {
    copy_matrix<Direction>(rows, columns, bytes, from, lda, to, ldb, nullptr);
}

template <cudaMemcpyKind Direction>
void move_matrix_async(int rows, int columns, int bytes, const void* from, int lda, void* to,
                       int ldb, cudaStream_t stream) {
    copy_matrix<Direction>(rows, columns, bytes, from, lda, to, ldb, &stream);
}

template <cudaMemcpyKind Direction>
void move_vector(int n, int bytes, const void* from, int incx, void* to, int incy) {
    copy_vector<Direction>(n, bytes, from, incx, to, incy, nullptr);
}

template <cudaMemcpyKind Direction>
void move_vector_async(int n, int bytes, const void* from, int incx, void* to, int incy,
                       cudaStream_t stream) {
    copy_vector<Direction>(n, bytes, from, incx, to, incy, &stream);
}

}  // namespace
}  // namespace cublas
}  // namespace warpschool::libraries

using namespace warpschool::libraries;
using namespace warpschool::libraries::cublas;

WARPSCHOOL_ROUTINE(cublasCreate, create_object<Context, cublasHandle_t>);
WARPSCHOOL_ROUTINE(cublasDestroy, destroy_context);
WARPSCHOOL_ROUTINE(cublasGetVersion, get_handles_version);
WARPSCHOOL_ROUTINE(cublasGetProperty,
                   get_property<CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH>);
WARPSCHOOL_ROUTINE(cublasSetStream, set_stream<Context, cublasHandle_t>);
WARPSCHOOL_ROUTINE(cublasGetStream, get_stream<Context, cublasHandle_t>);
WARPSCHOOL_ROUTINE(cublasSetPointerMode, set_pointer_mode);
WARPSCHOOL_ROUTINE(cublasGetPointerMode, get_mode<&Context::pointer_mode, cublasPointerMode_t>);
WARPSCHOOL_ROUTINE(cublasSetMathMode, set_math_mode);
WARPSCHOOL_ROUTINE(cublasGetMathMode, get_mode<&Context::math_mode, cublasMath_t>);
WARPSCHOOL_ROUTINE(cublasSetAtomicsMode, set_atomics_mode);
WARPSCHOOL_ROUTINE(cublasGetAtomicsMode, get_mode<&Context::atomics_mode, cublasAtomicsMode_t>);
WARPSCHOOL_ROUTINE(cublasSetWorkspace, set_workspace);
WARPSCHOOL_ROUTINE(cublasSetMatrix, move_matrix<cudaMemcpyHostToDevice>);
WARPSCHOOL_ROUTINE(cublasGetMatrix, move_matrix<cudaMemcpyDeviceToHost>);
WARPSCHOOL_ROUTINE(cublasSetMatrixAsync, move_matrix_async<cudaMemcpyHostToDevice>);
WARPSCHOOL_ROUTINE(cublasGetMatrixAsync, move_matrix_async<cudaMemcpyDeviceToHost>);
WARPSCHOOL_ROUTINE(cublasSetVector, move_vector<cudaMemcpyHostToDevice>);
WARPSCHOOL_ROUTINE(cublasGetVector, move_vector<cudaMemcpyDeviceToHost>);
WARPSCHOOL_ROUTINE(cublasSetVectorAsync, move_vector_async<cudaMemcpyHostToDevice>);
WARPSCHOOL_ROUTINE(cublasGetVectorAsync, move_vector_async<cudaMemcpyDeviceToHost>);

WARPSCHOOL_PLAIN_EXPORT const char* cublasGetStatusName(cublasStatus_t status) {
    return text_of(status).name;
}

WARPSCHOOL_PLAIN_EXPORT const char* cublasGetStatusString(cublasStatus_t status) {
    return text_of(status).meaning;
}

WARPSCHOOL_PLAIN_EXPORT std::size_t cublasGetCudartVersion() { return CUDART_VERSION; }
