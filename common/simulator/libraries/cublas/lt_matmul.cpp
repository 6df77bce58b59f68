// cublasLtMatmul, and the search for its algorithm. There is one, and it needs no workspace.
#include "simulator/libraries/cublas/lt_product.hpp"

namespace warpschool::libraries::cublas::lt {
namespace {

constexpr cublasLtMatmulHeuristicResult_t kOnlyResult{
    {{0x5741'5250'4C54}}, 0, CUBLAS_STATUS_SUCCESS, 1, {}};

void require_algorithm(const cublasLtMatmulAlgo_t* algorithm) {
    if (take("algo", algorithm).data[0] == kOnlyResult.algo.data[0]) return;
    reject(CUBLAS_STATUS_NOT_SUPPORTED, phrase("lt.algorithm", call_name()),
           phrase("lt.algorithm.advice"));
}

void find_algorithms(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                     cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
                     cublasLtMatrixLayout_t d, cublasLtMatmulPreference_t preference, int wanted,
                     cublasLtMatmulHeuristicResult_t* results, int* found) {
    require_handle(handle);
    Objects<Preference>::at(preference);
    require_positive("requestedAlgoCount", wanted);
    give("returnAlgoCount", found, 0);
    checked_product(Objects<Operation>::at(operation), a, b, c, d);
    give("heuristicResultsArray", results, kOnlyResult);
    give("returnAlgoCount", found, 1);
}

void check_algorithm(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                     cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
                     cublasLtMatrixLayout_t d, const cublasLtMatmulAlgo_t* algorithm,
                     cublasLtMatmulHeuristicResult_t* result) {
    require_handle(handle);
    checked_product(Objects<Operation>::at(operation), a, b, c, d);
    require_algorithm(algorithm);
    give("result", result, kOnlyResult);
}

void add_scales(Product& product, const Operation& operation, const void* alpha, const void* beta) {
    const auto type = static_cast<cudaDataType>(operation.choice(CUBLASLT_MATMUL_DESC_SCALE_TYPE));
    const int mode = operation.choice(CUBLASLT_MATMUL_DESC_POINTER_MODE);
    const auto scale = [&](const char* name, const void* pointer, bool is_on_host) -> Scale {
        require_pointer(name, pointer);
        if (is_on_host) return {take_number(name, type, pointer)};
        const std::int64_t rows = mode == CUBLASLT_POINTER_MODE_DEVICE ? 1 : product.d.rows;
        return {.on_device = {.name = name, .type = type, .rows = rows, .address = pointer}};
    };
    const bool is_mixed = mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST;
    product.alpha = scale("alpha", alpha, mode == CUBLASLT_POINTER_MODE_HOST);
    if (is_mixed)
        product.alpha.on_device.stride = operation[CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE];
    if (mode != CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO)
        product.beta = scale("beta", beta, mode == CUBLASLT_POINTER_MODE_HOST || is_mixed);
}

void check_addresses(const Product& product) {
    if (product.beta.value != 0) require_pointer("C", product.c.address);
    if (product.has(kAnyBias)) require_pointer("bias", product.bias.address);
    if (product.has(kAux) && product.aux.address == nullptr) {
        reject(CUBLAS_STATUS_NOT_SUPPORTED,
               phrase("library.null", call_name(), phrase("library.thing", "aux")),
               phrase("pointer.unset-advice"));
    }
    if (product.c.address == product.d.address && product.c.leading != product.d.leading)
        reject(phrase("lt.in-place", call_name()));
}

void matmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, const void* alpha,
            const void* a, cublasLtMatrixLayout_t a_layout, const void* b,
            cublasLtMatrixLayout_t b_layout, const void* beta, const void* c,
            cublasLtMatrixLayout_t c_layout, void* d, cublasLtMatrixLayout_t d_layout,
            const cublasLtMatmulAlgo_t* algorithm, void* workspace, std::size_t bytes,
            cudaStream_t stream) {
    require_handle(handle);
    const Operation& operation = Objects<Operation>::at(descriptor);
    Product product = checked_product(operation, a_layout, b_layout, c_layout, d_layout);
    product.a.address = a;
    product.b.address = b;
    product.c.address = c;
    product.d.address = d;
    add_scales(product, operation, alpha, beta);
    check_addresses(product);
    if (algorithm != nullptr) require_algorithm(algorithm);
    if (bytes != 0) require_pointer("workspace", workspace);
    if (bytes != 0 && reinterpret_cast<std::uintptr_t>(workspace) % 16 != 0)
        reject(phrase("cublas.workspace", call_name()));
    const ChangedStatus as_a_launch(CUBLAS_STATUS_EXECUTION_FAILED);
    require_positive("rows", product.d.rows);
    require_positive("cols", product.d.columns);
    const auto routine = [=](RoutineMemory& memory) {
        reach(memory, Use::Spans, "workspace", static_cast<const char*>(workspace),
              vector(static_cast<std::int64_t>(bytes)));
        product.compute(memory);
    };
    port().submit(stream, routine, false);
}

}  // namespace
}  // namespace warpschool::libraries::cublas::lt

namespace blas = warpschool::libraries::cublas;

WARPSCHOOL_ROUTINE(cublasLtMatmulAlgoGetHeuristic, blas::lt::find_algorithms);
WARPSCHOOL_ROUTINE(cublasLtMatmulAlgoCheck, blas::lt::check_algorithm);
WARPSCHOOL_ROUTINE(cublasLtMatmul, blas::lt::matmul);
