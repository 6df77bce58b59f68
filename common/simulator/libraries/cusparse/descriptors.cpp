// The descriptors of vectors and matrices. They hold sizes and pointers, and touch no data.
#include "simulator/libraries/cusparse/cusparse.hpp"

namespace warpschool::libraries::cusparse {
namespace {

using std::int64_t;

template <class Handle>
void create_sparse(Handle* descriptor, const SparseMatrix& matrix) {
    require_size("rows", matrix.rows);
    require_size("cols", matrix.columns);
    require_size("nnz", matrix.count);
    if (static_cast<long double>(matrix.rows) * matrix.columns < matrix.count) {
        reject(phrase("cusparse.too-many-entries", call_name(), matrix.count, matrix.rows,
                      matrix.columns));
    }
    require_index_type(matrix.outer.type);
    require_index_type(matrix.inner.type);
    require_base(matrix.base);
    require_value_type(matrix.type);
    if (matrix.outer.type != matrix.inner.type)
        reject(CUSPARSE_STATUS_NOT_SUPPORTED, phrase("cusparse.two-index-types", call_name()));
    Objects<SparseMatrix>::create(descriptor, matrix);
}

template <cusparseFormat_t Format>
constexpr auto kCreateCompressed =
    [](auto* descriptor, int64_t rows, int64_t columns, int64_t count, const void* offsets,
       const void* indices, const void* values, cusparseIndexType_t offset_type,
       cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) {
        const Indices outer{offsets, offset_type};
        const Indices inner{indices, index_type};
        create_sparse(descriptor, {Format, rows, columns, count, outer, inner, values, base, type});
    };

constexpr auto kCreateCoo = [](auto* descriptor, int64_t rows, int64_t columns, int64_t count,
                               const void* row_of, const void* column_of, const void* values,
                               cusparseIndexType_t index_type, cusparseIndexBase_t base,
                               cudaDataType type) {
    kCreateCompressed<CUSPARSE_FORMAT_COO>(descriptor, rows, columns, count, row_of, column_of,
                                           values, index_type, index_type, base, type);
};

SparseMatrix& sparse_in(cusparseFormat_t format, const void* descriptor) {
    SparseMatrix& matrix = Objects<SparseMatrix>::at(descriptor);
    if (matrix.format != format) reject(phrase("cusparse.other-format", call_name()));
    return matrix;
}

template <cusparseFormat_t Format>
void set_pointers(const void* descriptor, const void* outer, const void* inner,
                  const void* values) {
    SparseMatrix& matrix = sparse_in(Format, descriptor);
    matrix.outer.data = outer;
    matrix.inner.data = inner;
    matrix.values = values;
}

void get_size(const void* descriptor, int64_t* rows, int64_t* columns, int64_t* count) {
    const SparseMatrix& matrix = Objects<SparseMatrix>::at(descriptor);
    give("rows", rows, matrix.rows);
    give("cols", columns, matrix.columns);
    give("nnz", count, matrix.count);
}

template <cusparseFormat_t Format>
constexpr auto kGetCompressed = [](const void* descriptor, int64_t* rows, int64_t* columns,
                                   int64_t* count, auto* outer, auto* inner, auto* values,
                                   cusparseIndexType_t* outer_type, cusparseIndexType_t* inner_type,
                                   cusparseIndexBase_t* base, cudaDataType* type) {
    const SparseMatrix& matrix = sparse_in(Format, descriptor);
    get_size(descriptor, rows, columns, count);
    give("offsets", outer, const_cast<void*>(matrix.outer.data));
    give("indices", inner, const_cast<void*>(matrix.inner.data));
    give("values", values, const_cast<void*>(matrix.values));
    give("offset-type", outer_type, matrix.outer.type);
    give("index-type", inner_type, matrix.inner.type);
    give("idxBase", base, matrix.base);
    give("valueType", type, matrix.type);
};

constexpr auto kGetCoo = [](const void* descriptor, int64_t* rows, int64_t* columns, int64_t* count,
                            auto* outer, auto* inner, auto* values, cusparseIndexType_t* index_type,
                            cusparseIndexBase_t* base, cudaDataType* type) {
    kGetCompressed<CUSPARSE_FORMAT_COO>(descriptor, rows, columns, count, outer, inner, values,
                                        index_type, index_type, base, type);
};

template <auto Field>
constexpr auto kGetField = [](const void* descriptor, auto* value) {
    give("result", value, Objects<SparseMatrix>::at(descriptor).*Field);
};

template <class T>
constexpr auto kGetValues = [](const void* descriptor, auto* values) {
    give("values", values, const_cast<void*>(Objects<T>::at(descriptor).values));
};

template <class T>
void set_values(const void* descriptor, const void* values) {
    Objects<T>::at(descriptor).values = values;
}

constexpr auto kCreateVector = [](auto* descriptor, int64_t size, const void* values,
                                  cudaDataType type) {
    require_size("size", size);
    require_value_type(type);
    Objects<DenseVector>::create(descriptor, {{size, 1, size, values, type}});
};

constexpr auto kGetVector = [](const void* descriptor, int64_t* size, auto* values,
                               cudaDataType* type) {
    give("size", size, Objects<DenseVector>::at(descriptor).rows);
    kGetValues<DenseVector>(descriptor, values);
    give("valueType", type, Objects<DenseVector>::at(descriptor).type);
};

constexpr auto kCreateDense = [](auto* descriptor, int64_t rows, int64_t columns, int64_t leading,
                                 const void* values, cudaDataType type, cusparseOrder_t order) {
    require_size("rows", rows);
    require_size("cols", columns);
    require_among("order", order, {CUSPARSE_ORDER_COL, CUSPARSE_ORDER_ROW});
    const DenseMatrix matrix{rows, columns, leading, values, type, order};
    if (leading < matrix.shape().rows) {
        reject(phrase("cusparse.leading", call_name(), leading, matrix.shape().rows),
               phrase("cusparse.leading.advice"));
    }
    require_value_type(type);
    Objects<DenseMatrix>::create(descriptor, matrix);
};

constexpr auto kGetDense = [](const void* descriptor, int64_t* rows, int64_t* columns,
                              int64_t* leading, auto* values, cudaDataType* type,
                              cusparseOrder_t* order) {
    const DenseMatrix& matrix = Objects<DenseMatrix>::at(descriptor);
    give("rows", rows, matrix.rows);
    give("cols", columns, matrix.columns);
    give("ld", leading, matrix.leading);
    kGetValues<DenseMatrix>(descriptor, values);
    give("type", type, matrix.type);
    give("order", order, matrix.order);
};

/// Calls `visit` with the field of a matrix that an attribute names.
template <class Visit>
void with_attribute(const void* descriptor, int attribute, std::size_t bytes, Visit visit) {
    SparseMatrix& matrix = Objects<SparseMatrix>::at(descriptor);
    require_among("attribute", attribute, {CUSPARSE_SPMAT_FILL_MODE, CUSPARSE_SPMAT_DIAG_TYPE});
    if (bytes != sizeof(int)) reject(phrase("cusparse.attribute-size", call_name(), bytes));
    attribute == CUSPARSE_SPMAT_FILL_MODE ? visit(matrix.fill) : visit(matrix.diagonal);
}

void set_attribute(const void* descriptor, int attribute, const void* data, std::size_t bytes) {
    with_attribute(descriptor, attribute, bytes, [&]<class Choice>(Choice& field) {
        const int value = take("data", static_cast<const int*>(data));
        const ChangedStatus unnoticed(kUnnoticed);
        require_among("data", value, {0, 1});
        field = static_cast<Choice>(value);
    });
}

void get_attribute(const void* descriptor, int attribute, void* data, std::size_t bytes) {
    with_attribute(descriptor, attribute, bytes,
                   [&](int field) { give("data", static_cast<int*>(data), field); });
}

}  // namespace
}  // namespace warpschool::libraries::cusparse

using namespace warpschool::libraries;
using namespace warpschool::libraries::cusparse;

/// Exports a function, and its twin for constant data.
#define WARPSCHOOL_TWINS(verb, noun, ...)                  \
    WARPSCHOOL_ROUTINE(cusparse##verb##noun, __VA_ARGS__); \
    WARPSCHOOL_ROUTINE(cusparse##verb##Const##noun, __VA_ARGS__)

WARPSCHOOL_TWINS(Create, Csr, kCreateCompressed<CUSPARSE_FORMAT_CSR>);
WARPSCHOOL_TWINS(Create, Csc, kCreateCompressed<CUSPARSE_FORMAT_CSC>);
WARPSCHOOL_TWINS(Create, Coo, kCreateCoo);
WARPSCHOOL_TWINS(Create, DnVec, kCreateVector);
WARPSCHOOL_TWINS(Create, DnMat, kCreateDense);
WARPSCHOOL_TWINS(, CsrGet, kGetCompressed<CUSPARSE_FORMAT_CSR>);
WARPSCHOOL_TWINS(, CscGet, kGetCompressed<CUSPARSE_FORMAT_CSC>);
WARPSCHOOL_TWINS(, CooGet, kGetCoo);
WARPSCHOOL_TWINS(, DnVecGet, kGetVector);
WARPSCHOOL_TWINS(, DnMatGet, kGetDense);
WARPSCHOOL_TWINS(, SpMatGetValues, kGetValues<SparseMatrix>);
WARPSCHOOL_TWINS(, DnVecGetValues, kGetValues<DenseVector>);
WARPSCHOOL_TWINS(, DnMatGetValues, kGetValues<DenseMatrix>);
WARPSCHOOL_ROUTINE(cusparseCsrSetPointers, set_pointers<CUSPARSE_FORMAT_CSR>);
WARPSCHOOL_ROUTINE(cusparseCscSetPointers, set_pointers<CUSPARSE_FORMAT_CSC>);
WARPSCHOOL_ROUTINE(cusparseCooSetPointers, set_pointers<CUSPARSE_FORMAT_COO>);
WARPSCHOOL_ROUTINE(cusparseSpMatGetSize, get_size);
WARPSCHOOL_ROUTINE(cusparseSpMatGetFormat, kGetField<&SparseMatrix::format>);
WARPSCHOOL_ROUTINE(cusparseSpMatGetIndexBase, kGetField<&SparseMatrix::base>);
WARPSCHOOL_ROUTINE(cusparseSpMatSetValues, set_values<SparseMatrix>);
WARPSCHOOL_ROUTINE(cusparseDnVecSetValues, set_values<DenseVector>);
WARPSCHOOL_ROUTINE(cusparseDnMatSetValues, set_values<DenseMatrix>);
WARPSCHOOL_ROUTINE(cusparseDestroySpMat, Objects<SparseMatrix>::destroy_if_any);
WARPSCHOOL_ROUTINE(cusparseDestroyDnVec, Objects<DenseVector>::destroy_if_any);
WARPSCHOOL_ROUTINE(cusparseDestroyDnMat, Objects<DenseMatrix>::destroy_if_any);
WARPSCHOOL_ROUTINE(cusparseSpMatSetAttribute, set_attribute);
WARPSCHOOL_ROUTINE(cusparseSpMatGetAttribute, get_attribute);
