/// @file
/// What the files of our cuSPARSE share.
#pragma once

#include <cusparse.h>

#include <cstdint>

#include "simulator/libraries/core/objects.hpp"
#include "simulator/libraries/core/typed_array.hpp"
#include "simulator/libraries/cusparse/entries.hpp"

namespace warpschool::libraries::cusparse {

/// What a handle stands for.
struct Context {
    static constexpr const char* kWhat = "cusparse-handle";
    static constexpr const char* kDestroyer = "cusparseDestroy";
    static constexpr int kBadStatus = CUSPARSE_STATUS_INVALID_VALUE;

    cudaStream_t stream = nullptr;
    cusparsePointerMode_t pointer_mode = CUSPARSE_POINTER_MODE_HOST;

    bool has_device_scalars() const { return pointer_mode == CUSPARSE_POINTER_MODE_DEVICE; }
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
    cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;  ///< Only a triangular solve looks at it.
    cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;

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

    TypedArray reach(RoutineMemory& memory, Use use, const char* name) const {
        return reach_typed(memory, use, name, type, values, shape());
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

void require_index_type(cusparseIndexType_t type);
void require_value_type(cudaDataType type);
void require_base(cusparseIndexBase_t base);

/// Fails the call unless values of that type can be moved from one array to another.
void require_movable(cudaDataType type);

/// Whether an operation transposes. Checks it, for a matrix of that type.
bool transposes(const char* name, cusparseOperation_t operation, cudaDataType type);

/// Makes A into op(A).
void apply(cusparseOperation_t operation, Entries& entries);

/// Indices from 0. One that is not below `limit` is a fault.
std::vector<std::int64_t> read_indices(RoutineMemory& memory, const char* name, Indices indices,
                                       std::int64_t count, int base, std::int64_t limit);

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
