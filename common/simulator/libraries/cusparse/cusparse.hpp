/// @file
/// What the files of our cuSPARSE share.
#pragma once

#include <cusparse.h>

#include <cstdint>

#include "simulator/libraries/core/objects.hpp"
#include "simulator/libraries/core/operands.hpp"
#include "simulator/libraries/cusparse/entries.hpp"

namespace warpschool::libraries::cusparse {

/// What a handle stands for.
struct Context {
    static constexpr const char* kWhat = "cusparse-handle";
    static constexpr const char* kDestroyer = "cusparseDestroy";
    static constexpr int kBadStatus = CUSPARSE_STATUS_INVALID_VALUE;

    cudaStream_t stream = nullptr;
    cusparsePointerMode_t pointer_mode = CUSPARSE_POINTER_MODE_HOST;

    void run(runtime::Routine routine) const { port().submit(stream, std::move(routine), false); }
};

/// An array of indices on the device.
struct Indices {
    const void* data = nullptr;
    cusparseIndexType_t type = CUSPARSE_INDEX_32I;
};

struct SparseMatrix {
    static constexpr const char* kWhat = "sparse-matrix";
    static constexpr const char* kDestroyer = "cusparseDestroySpMat";
    static constexpr int kBadStatus = CUSPARSE_STATUS_INVALID_VALUE;

    cusparseFormat_t format = CUSPARSE_FORMAT_CSR;
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t count = 0;
    Indices outer{};  ///< The offsets; for COO, the rows.
    Indices inner{};
    const void* values = nullptr;
    cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
    cudaDataType type = CUDA_R_32F;

    bool is_by_rows() const { return format != CUSPARSE_FORMAT_CSC; }
};

struct DenseMatrix {
    static constexpr const char* kWhat = "dense-matrix";
    static constexpr const char* kDestroyer = "cusparseDestroyDnMat";
    static constexpr int kBadStatus = CUSPARSE_STATUS_INVALID_VALUE;

    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t leading = 0;
    const void* values = nullptr;
    cudaDataType type = CUDA_R_32F;
    cusparseOrder_t order = CUSPARSE_ORDER_COL;

    Shape shape() const {
        return order == CUSPARSE_ORDER_COL ? matrix(rows, columns, leading)
                                           : matrix(columns, rows, leading);
    }

    std::int64_t offset(std::int64_t row, std::int64_t column) const {
        return order == CUSPARSE_ORDER_COL ? column * leading + row : row * leading + column;
    }

    /// The same memory, read the other way.
    DenseMatrix transposed() const {
        const auto other = order == CUSPARSE_ORDER_COL ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL;
        return {columns, rows, leading, values, type, other};
    }
};

/// A matrix of one column.
struct DenseVector : DenseMatrix {
    static constexpr const char* kWhat = "dense-vector";
    static constexpr const char* kDestroyer = "cusparseDestroyDnVec";
};

/// What we ask for where NVIDIA's routine needs a workspace, so that none is no more use here.
inline constexpr std::size_t kWorkspaceBytes = 8;

/// Fails the call if it needs a workspace and has none.
void require_workspace(const void* buffer, std::size_t bytes);

/// Calls `visit(T{})` with float or double. Any other type is refused.
template <class Visit>
void with_type(cudaDataType type, Visit visit) {
    if (type == CUDA_R_32F) return visit(0.0F);
    if (type == CUDA_R_64F) return visit(0.0);
    port().refuse(phrase("feature.cusparse-types"));
}

/// Whether an operation transposes. Checks it.
bool transposes(const char* name, cusparseOperation_t operation);

/// Reads a matrix's arrays. Indices that do not describe a matrix of its size are a fault.
Entries read_entries(RoutineMemory& memory, const SparseMatrix& matrix, bool with_values = true);

/// The same for its first array alone: entries that know only their row.
Entries read_rows(RoutineMemory& memory, const SparseMatrix& matrix);

/// @name Each fills some of a matrix's arrays, from entries that are in its order.
/// @{
void write_outer(RoutineMemory& memory, const SparseMatrix& matrix, const Entries& entries);
void write_inner(RoutineMemory& memory, const SparseMatrix& matrix, const Entries& entries);
void write_values(RoutineMemory& memory, const SparseMatrix& matrix, const Entries& entries);
/// @}

}  // namespace warpschool::libraries::cusparse
