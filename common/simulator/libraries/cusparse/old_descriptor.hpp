/// @file
/// The matrix descriptor of the legacy API, which cuSOLVER takes too.
#pragma once

#include <cusparse.h>

namespace warpschool::libraries::cusparse {

struct OldDescriptor {
    static constexpr const char* kWhat = "old-descriptor";
    static constexpr const char* kDestroyer = "cusparseDestroyMatDescr";
    static constexpr int kBadStatus = CUSPARSE_STATUS_INVALID_VALUE;

    cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
    cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
    cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
    cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};

/// The index base of a general matrix. Any other fails the call, with that status.
[[gnu::visibility("default")]] cusparseIndexBase_t base_of_general(const void* descriptor,
                                                                   int status);

}  // namespace warpschool::libraries::cusparse
