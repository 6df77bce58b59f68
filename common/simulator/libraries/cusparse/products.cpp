// SpMV and SpMM.
#include "simulator/libraries/cusparse/cusparse.hpp"

namespace warpschool::libraries::cusparse {
namespace {

/// Whether a product takes A, B and C of these types, and scalars of the last.
bool go_together(bool is_spmv, cudaDataType a, cudaDataType b, cudaDataType c,
                 cudaDataType compute) {
    const auto is_full = [](cudaDataType type) {
        return part_of(type) == CUDA_R_32F || part_of(type) == CUDA_R_64F;
    };
    if (is_full(a)) {
        const bool widens = is_spmv && a == CUDA_R_32F && b == CUDA_R_64F;
        return b == c && c == compute && (a == b || a == part_of(b) || widens);
    }
    if (a != b) return false;
    if (a == CUDA_R_8I) return c == compute && (c == CUDA_R_32I || c == CUDA_R_32F);
    if (a == CUDA_C_16F || a == CUDA_C_16BF) return c == a && compute == CUDA_C_32F;
    return (a == CUDA_R_16F || a == CUDA_R_16BF) && compute == CUDA_R_32F &&
           (c == a || c == compute);
}

/// C = alpha op(A) op(B) + beta C, once its arguments have been checked.
struct Product {
    Context context;
    cusparseOperation_t op_a;
    bool conjugates_b;
    const void* alpha;
    SparseMatrix a;
    DenseMatrix b;
    const void* beta;
    DenseMatrix c;
    const char* b_name;
    const char* c_name;
    bool is_spmv;
    cudaDataType compute;

    bool transposes_a() const { return op_a != CUSPARSE_OPERATION_NON_TRANSPOSE; }
    std::int64_t rows() const { return transposes_a() ? a.columns : a.rows; }
    std::int64_t inner() const { return transposes_a() ? a.rows : a.columns; }

    std::int64_t workspace_bytes() const {
        const bool coo_needs_none = a.format == CUSPARSE_FORMAT_COO && (transposes_a() || !is_spmv);
        return a.count == 0 || c.columns == 0 || coo_needs_none ? 0 : kWorkspaceBytes;
    }

    void check() const {
        transposes("opA", op_a, a.type);
        require_pointer("alpha", alpha);
        require_pointer("beta", beta);
        if (b.rows != inner() || c.rows != rows() || b.columns != c.columns) {
            reject(phrase("cusparse.product-sizes", call_name(), rows(), inner(), b_name, b.rows,
                          b.columns, c_name, c.rows, c.columns),
                   phrase("cusparse.product-sizes.advice"));
        }
        if (!go_together(is_spmv, a.type, b.type, c.type, compute)) {
            reject(CUSPARSE_STATUS_NOT_SUPPORTED, phrase("library.mixed-types", call_name()),
                   phrase("cusparse.mixed-types.advice"));
        }
    }

    void run(RoutineMemory& memory, Number scale, Number keep) const {
        Entries entries = read_entries(memory, a);
        apply(op_a, entries);
        const TypedArray from = b.reach(memory, Use::Reads, b_name);
        const TypedArray to = c.reach(memory, keep == 0.0 ? Use::Writes : Use::Updates, c_name);
        memory.forbid_overlap();
        Column column(b.rows);
        for (std::int64_t j = 0; j < c.columns; ++j) {
            for (std::int64_t i = 0; i < b.rows; ++i) {
                column[i] = from.get(b.offset(i, j));
                if (conjugates_b) column[i] = std::conj(column[i]);
            }
            const Column product = multiply(entries, narrow(c.rows), column);
            for (std::int64_t i = 0; i < c.rows; ++i) {
                const std::int64_t at = c.offset(i, j);
                to.set(at, times(scale, product[i]) + (keep == 0.0 ? 0 : times(keep, to.get(at))));
            }
        }
    }

    /// The three functions of a product differ in their last argument.
    void finish(std::size_t* buffer_size) const {
        give("bufferSize", buffer_size, workspace_bytes());
    }

    void finish(void* buffer) const {
        require_workspace(buffer, workspace_bytes());
        if (c.rows == 0 || c.columns == 0) return;
        const TypedScalar scale("alpha", compute, alpha, context.has_device_scalars());
        const TypedScalar keep("beta", compute, beta, context.has_device_scalars());
        context.run([*this, buffer, scale, keep](RoutineMemory& memory) {
            scratch(memory, "externalBuffer", buffer, workspace_bytes());
            run(memory, scale(memory), keep(memory));
        });
    }
};

void require_algorithm(cusparseSpMVAlg_t algorithm, cusparseFormat_t format) {
    if (algorithm == CUSPARSE_SPMV_ALG_DEFAULT) return;
    if (format == CUSPARSE_FORMAT_COO)
        return require_among("alg", algorithm, {CUSPARSE_SPMV_COO_ALG1, CUSPARSE_SPMV_COO_ALG2});
    require_among("alg", algorithm, {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2});
}

void require_algorithm(cusparseSpMMAlg_t algorithm, cusparseFormat_t format) {
    if (algorithm == CUSPARSE_SPMM_ALG_DEFAULT) return;
    if (format == CUSPARSE_FORMAT_COO)
        return require_among("alg", algorithm,
                             {CUSPARSE_SPMM_COO_ALG1, CUSPARSE_SPMM_COO_ALG2,
                              CUSPARSE_SPMM_COO_ALG3, CUSPARSE_SPMM_COO_ALG4});
    if (format == CUSPARSE_FORMAT_CSR && algorithm == CUSPARSE_SPMM_CSR_ALG3) return;
    require_among("alg", algorithm, {CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_CSR_ALG2});
}

template <bool Finishes>
constexpr auto kSpmv = [](cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha,
                          const void* a, const void* x, const void* beta, const void* y,
                          cudaDataType compute, cusparseSpMVAlg_t algorithm, auto* last) {
    const Product product{Objects<Context>::at(handle),
                          operation,
                          false,
                          alpha,
                          Objects<SparseMatrix>::at(a),
                          Objects<DenseVector>::at(x),
                          beta,
                          Objects<DenseVector>::at(y),
                          "vecX",
                          "vecY",
                          true,
                          compute};
    require_algorithm(algorithm, product.a.format);
    product.check();
    if (Finishes) product.finish(last);
};

template <bool Finishes>
constexpr auto kSpmm = [](cusparseHandle_t handle, cusparseOperation_t op_a,
                          cusparseOperation_t op_b, const void* alpha, const void* a, const void* b,
                          const void* beta, const void* c, cudaDataType compute,
                          cusparseSpMMAlg_t algorithm, auto* last) {
    const DenseMatrix& stored = Objects<DenseMatrix>::at(b);
    const Product product{Objects<Context>::at(handle),
                          op_a,
                          op_b == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE,
                          alpha,
                          Objects<SparseMatrix>::at(a),
                          transposes("opB", op_b, stored.type) ? stored.transposed() : stored,
                          beta,
                          Objects<DenseMatrix>::at(c),
                          "matB",
                          "matC",
                          false,
                          compute};
    require_algorithm(algorithm, product.a.format);
    product.check();
    if (Finishes) product.finish(last);
};

}  // namespace
}  // namespace warpschool::libraries::cusparse

namespace sparse = warpschool::libraries::cusparse;

WARPSCHOOL_ROUTINE(cusparseSpMV_bufferSize, sparse::kSpmv<true>);
WARPSCHOOL_ROUTINE(cusparseSpMV, sparse::kSpmv<true>);
WARPSCHOOL_ROUTINE(cusparseSpMM_bufferSize, sparse::kSpmm<true>);
WARPSCHOOL_ROUTINE(cusparseSpMM_preprocess, sparse::kSpmm<false>);
WARPSCHOOL_ROUTINE(cusparseSpMM, sparse::kSpmm<true>);
#if CUSPARSE_VERSION >= 12300
WARPSCHOOL_ROUTINE(cusparseSpMV_preprocess, sparse::kSpmv<false>);
#endif
