// SpMV and SpMM.
#include "simulator/libraries/cusparse/cusparse.hpp"

namespace warpschool::libraries::cusparse {
namespace {

/// C = alpha op(A) B + beta C, once its arguments have been checked.
struct Product {
    Context context;
    bool transposes_a;
    const void* alpha;
    SparseMatrix a;
    DenseMatrix b;
    const void* beta;
    DenseMatrix c;
    const char* b_name;
    const char* c_name;
    bool is_spmv;

    std::int64_t rows() const { return transposes_a ? a.columns : a.rows; }
    std::int64_t inner() const { return transposes_a ? a.rows : a.columns; }

    std::int64_t workspace_bytes() const {
        const bool coo_needs_none = a.format == CUSPARSE_FORMAT_COO && (transposes_a || !is_spmv);
        return a.count == 0 || c.columns == 0 || coo_needs_none ? 0 : kWorkspaceBytes;
    }

    void check(cudaDataType compute) const {
        require_pointer("alpha", alpha);
        require_pointer("beta", beta);
        if (b.rows != inner() || c.rows != rows() || b.columns != c.columns) {
            reject(phrase("cusparse.product-sizes", call_name(), rows(), inner(), b_name, b.rows,
                          b.columns, c_name, c.rows, c.columns),
                   phrase("cusparse.product-sizes.advice"));
        }
        with_type(a.type, [](auto) {});
        if (a.type != compute || b.type != compute || c.type != compute) {
            reject(CUSPARSE_STATUS_NOT_SUPPORTED, phrase("library.mixed-types", call_name()),
                   phrase("cusparse.mixed-types.advice"));
        }
    }

    template <class T>
    void run(RoutineMemory& memory, T scale, T keep) const {
        Entries entries = read_entries(memory, a);
        if (transposes_a) {
            for (Entry& entry : entries) std::swap(entry.i, entry.j);
        }
        const T* from = read(memory, b_name, static_cast<const T*>(b.values), b.shape());
        T* to = accumulate(memory, c_name, static_cast<T*>(const_cast<void*>(c.values)), c.shape(),
                           keep);
        memory.forbid_overlap();
        std::vector<double> dense(b.rows * b.columns);
        for (std::int64_t j = 0; j < b.columns; ++j) {
            for (std::int64_t i = 0; i < b.rows; ++i) dense[j * b.rows + i] = from[b.offset(i, j)];
        }
        dense = multiply(entries, narrow(rows()), narrow(inner()), dense, narrow(b.columns));
        for (std::int64_t j = 0; j < c.columns; ++j) {
            for (std::int64_t i = 0; i < c.rows; ++i) {
                T& result = to[c.offset(i, j)];
                result =
                    static_cast<T>(scale * dense[j * c.rows + i] + (keep == 0 ? 0 : keep * result));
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
        const bool on_device = context.pointer_mode == CUSPARSE_POINTER_MODE_DEVICE;
        with_type(a.type, [&]<class T>(T) {
            context.run([*this, buffer,
                         scale = Scalar("alpha", static_cast<const T*>(alpha), on_device),
                         keep = Scalar("beta", static_cast<const T*>(beta), on_device)](
                            RoutineMemory& memory) {
                scratch(memory, "externalBuffer", buffer, workspace_bytes());
                run(memory, scale(memory), keep(memory));
            });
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
                          transposes("opA", operation),
                          alpha,
                          Objects<SparseMatrix>::at(a),
                          Objects<DenseVector>::at(x),
                          beta,
                          Objects<DenseVector>::at(y),
                          "vecX",
                          "vecY",
                          true};
    require_algorithm(algorithm, product.a.format);
    product.check(compute);
    if (Finishes) product.finish(last);
};

template <bool Finishes>
constexpr auto kSpmm = [](cusparseHandle_t handle, cusparseOperation_t op_a,
                          cusparseOperation_t op_b, const void* alpha, const void* a, const void* b,
                          const void* beta, const void* c, cudaDataType compute,
                          cusparseSpMMAlg_t algorithm, auto* last) {
    const DenseMatrix& stored = Objects<DenseMatrix>::at(b);
    const Product product{Objects<Context>::at(handle),
                          transposes("opA", op_a),
                          alpha,
                          Objects<SparseMatrix>::at(a),
                          transposes("opB", op_b) ? stored.transposed() : stored,
                          beta,
                          Objects<DenseMatrix>::at(c),
                          "matB",
                          "matC",
                          false};
    require_algorithm(algorithm, product.a.format);
    product.check(compute);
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
