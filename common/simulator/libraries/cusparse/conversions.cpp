// From one format to another.
#include <algorithm>

#include "simulator/libraries/cusparse/cusparse.hpp"

namespace warpschool::libraries::cusparse {
namespace {

/// The arguments of a conversion between sparse and dense, checked.
struct Conversion {
    Conversion(cusparseHandle_t handle, const void* sparse_handle, const void* dense_handle)
        : context(Objects<Context>::at(handle)),
          sparse(Objects<SparseMatrix>::at(sparse_handle)),
          dense(Objects<DenseMatrix>::at(dense_handle)) {
        if (sparse.rows != dense.rows || sparse.columns != dense.columns) {
            reject(phrase("cusparse.two-sizes", call_name(), sparse.rows, sparse.columns,
                          dense.rows, dense.columns));
        }
        if (sparse.type != dense.type) {
            reject(CUSPARSE_STATUS_NOT_SUPPORTED, phrase("cusparse.two-types", call_name()));
        }
        require_movable(dense.type);
    }

    /// What is not zero in the dense matrix, in the order of the sparse one.
    Entries nonzeros(RoutineMemory& memory) const {
        Entries entries;
        const TypedArray values = dense.reach(memory, Use::Reads, "matA");
        const bool by_rows = sparse.is_by_rows();
        const int lines = narrow(by_rows ? dense.rows : dense.columns);
        const int length = narrow(by_rows ? dense.columns : dense.rows);
        for (int line = 0; line < lines; ++line) {
            for (int along = 0; along < length; ++along) {
                Entry entry{by_rows ? line : along, by_rows ? along : line};
                entry.number = values.get(dense.offset(entry.i, entry.j));
                if (entry.number != 0.0) entries.push_back(entry);
            }
        }
        return entries;
    }

    std::int64_t bytes_to_dense() const {
        return sparse.format == CUSPARSE_FORMAT_COO ? 0 : kWorkspaceBytes;
    }

    void fill_dense(RoutineMemory& memory) const {
        const Entries entries = read_entries(memory, sparse);
        const TypedArray to = dense.reach(memory, Use::Writes, "matB");
        for (std::int64_t i = 0; i < dense.rows; ++i) {
            for (std::int64_t j = 0; j < dense.columns; ++j) to.set(dense.offset(i, j), 0);
        }
        for (const Entry& entry : entries) to.set(dense.offset(entry.i, entry.j), entry.number);
    }

    Context context;
    SparseMatrix sparse;
    DenseMatrix dense;
};

void to_dense_size(cusparseHandle_t handle, const void* a, const void* b, int, std::size_t* bytes) {
    const Conversion checked(handle, a, b);
    give("bufferSize", bytes, checked.bytes_to_dense());
}

void to_dense(cusparseHandle_t handle, const void* a, const void* b, int, void* buffer) {
    const Conversion call(handle, a, b);
    require_workspace(buffer, call.bytes_to_dense());
    call.context.run([=](RoutineMemory& memory) {
        scratch(memory, "externalBuffer", buffer, call.bytes_to_dense());
        call.fill_dense(memory);
    });
}

void to_sparse_size(cusparseHandle_t handle, const void* a, const void* b, int,
                    std::size_t* bytes) {
    const Conversion checked(handle, b, a);
    give("bufferSize", bytes, kWorkspaceBytes);
}

// The host waits, as the descriptor has to learn the number of entries.
void to_sparse_analysis(cusparseHandle_t handle, const void* a, const void* b, int, void* buffer) {
    const Conversion call(handle, b, a);
    require_workspace(buffer, kWorkspaceBytes);
    const auto analyse = [=](RoutineMemory& memory) {
        scratch(memory, "externalBuffer", buffer, kWorkspaceBytes);
        const Entries entries = call.nonzeros(memory);
        if (call.sparse.format != CUSPARSE_FORMAT_COO) write_outer(memory, call.sparse, entries);
        Objects<SparseMatrix>::at(b).count = std::ssize(entries);
    };
    port().submit(call.context.stream, analyse, true);
}

void to_sparse(cusparseHandle_t handle, const void* a, const void* b, int, void* buffer) {
    const Conversion call(handle, b, a);
    call.context.run([=](RoutineMemory& memory) {
        scratch(memory, "externalBuffer", buffer, kWorkspaceBytes);
        const Entries entries = call.nonzeros(memory);
        if (std::ssize(entries) != call.sparse.count) {
            memory.fault(FindingKind::Api,
                         phrase("cusparse.other-count", memory.call_name(), entries.size(),
                                call.sparse.count),
                         phrase("cusparse.other-count.advice"));
        }
        if (call.sparse.format == CUSPARSE_FORMAT_COO) write_outer(memory, call.sparse, entries);
        write_inner(memory, call.sparse, entries);
        write_values(memory, call.sparse, entries);
    });
}

/// Xcoo2csr and Xcsr2coo.
template <cusparseFormat_t From, cusparseFormat_t To>
void convert_rows(cusparseHandle_t handle, const int* from, int count, int rows, int* to,
                  cusparseIndexBase_t base) {
    const Context& context = Objects<Context>::at(handle);
    require_size("nnz", count);
    require_size("m", rows);
    require_base(base);
    if (rows == 0) return;
    context.run([=](RoutineMemory& memory) {
        write_outer(memory, {To, rows, 0, count, {to}, {}, nullptr, base},
                    read_rows(memory, {From, rows, 0, count, {from}, {}, nullptr, base}));
    });
}

constexpr auto kCsrToCsc =
    [](cusparseHandle_t handle, int m, int n, int count, const void* values, const int* offsets,
       const int* columns, void* new_values, int* new_offsets, int* rows, cudaDataType type,
       cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t, auto* last) {
        const Context& context = Objects<Context>::at(handle);
        require_size("m", m);
        require_size("n", n);
        require_size("nnz", count);
        require_base(base);
        if constexpr (std::is_same_v<decltype(last), std::size_t*>) {
            give("bufferSize", last, kWorkspaceBytes);
        } else if (m > 0 && n > 0) {
            if (action == CUSPARSE_ACTION_NUMERIC) require_movable(type);
            const SparseMatrix from{CUSPARSE_FORMAT_CSR, m,      n,    count, {offsets},
                                    {columns},           values, base, type};
            const SparseMatrix to{CUSPARSE_FORMAT_CSC, m,    n,   count, {new_offsets}, {rows},
                                  new_values,          base, type};
            context.run([=](RoutineMemory& memory) {
                scratch(memory, "buffer", last, kWorkspaceBytes);
                Entries entries = read_entries(memory, from, action == CUSPARSE_ACTION_NUMERIC);
                std::ranges::stable_sort(entries, {}, &Entry::j);
                write_outer(memory, to, entries);
                write_inner(memory, to, entries);
                if (action == CUSPARSE_ACTION_NUMERIC) write_values(memory, to, entries);
            });
        }
    };

}  // namespace
}  // namespace warpschool::libraries::cusparse

namespace sparse = warpschool::libraries::cusparse;

WARPSCHOOL_ROUTINE(cusparseSparseToDense_bufferSize, sparse::to_dense_size);
WARPSCHOOL_ROUTINE(cusparseSparseToDense, sparse::to_dense);
WARPSCHOOL_ROUTINE(cusparseDenseToSparse_bufferSize, sparse::to_sparse_size);
WARPSCHOOL_ROUTINE(cusparseDenseToSparse_analysis, sparse::to_sparse_analysis);
WARPSCHOOL_ROUTINE(cusparseDenseToSparse_convert, sparse::to_sparse);
WARPSCHOOL_ROUTINE(cusparseXcoo2csr,
                   sparse::convert_rows<CUSPARSE_FORMAT_COO, CUSPARSE_FORMAT_CSR>);
WARPSCHOOL_ROUTINE(cusparseXcsr2coo,
                   sparse::convert_rows<CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_COO>);
WARPSCHOOL_ROUTINE(cusparseCsr2cscEx2_bufferSize, sparse::kCsrToCsc);
WARPSCHOOL_ROUTINE(cusparseCsr2cscEx2, sparse::kCsrToCsc);
