// csrilu02 and csric02: factors with no fill, for preconditioners.
#include <memory>

#include "simulator/libraries/core/plain_call.hpp"
#include "simulator/libraries/cusparse/cusparse.hpp"
#include "simulator/libraries/cusparse/old_descriptor.hpp"

namespace warpschool::libraries::cusparse {
namespace {

template <bool IsLu>
struct Incomplete {
    static constexpr const char* kWhat = IsLu ? "csrilu02Info_t" : "csric02Info_t";
    static constexpr const char* kDestroyer =
        IsLu ? "cusparseDestroyCsrilu02Info" : "cusparseDestroyCsric02Info";
    static constexpr int kBadStatus = CUSPARSE_STATUS_INVALID_VALUE;

    /// The position of the first zero pivot, or -1. There is none before the analysis.
    std::shared_ptr<int> zero_pivot{};
    std::function<Boost(RoutineMemory&)> boost{};

    void require_analysis(int status) const {
        if (zero_pivot) return;
        reject(status, phrase("library.too-early", call_name(),
                              IsLu ? "csrilu02_analysis" : "csric02_analysis"));
    }
};

template <class T>
SparseMatrix square_matrix(int m, int count, const void* descriptor, const T* values,
                           const int* offsets, const int* columns) {
    require_positive("m", m);
    require_positive("nnz", count);
    return {CUSPARSE_FORMAT_CSR,
            m,
            m,
            count,
            {offsets},
            {columns},
            values,
            base_of_general(descriptor, CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED),
            by_precision<T>(CUDA_R_32F, CUDA_R_64F)};
}

Entries read_sorted(RoutineMemory& memory, const SparseMatrix& matrix, bool with_values) {
    Entries entries = read_entries(memory, matrix, with_values);
    const auto fall = std::ranges::adjacent_find(entries, [](const Entry& one, const Entry& next) {
        return one.i == next.i && one.j >= next.j;
    });
    if (fall != entries.end()) {
        memory.fault(FindingKind::Api,
                     phrase("cusparse.unsorted-row", memory.call_name(), fall->i + matrix.base),
                     phrase("cusparse.unsorted.advice"));
    }
    return entries;
}

template <bool IsLu>
constexpr auto kIncompleteSize = [](cusparseHandle_t handle, int m, int count,
                                    const void* descriptor, const auto* values, const int* offsets,
                                    const int* columns, const void* info, auto* bytes) {
    Objects<Context>::at(handle);
    Objects<Incomplete<IsLu>>::at(info);
    square_matrix(m, count, descriptor, values, offsets, columns);
    give("pBufferSizeInBytes", bytes, kWorkspaceBytes);
};

template <bool IsLu, bool Factors>
constexpr auto kIncompleteStep =
    [](cusparseHandle_t handle, int m, int count, const void* descriptor, const auto* values,
       const int* offsets, const int* columns, const void* info, int policy, void* buffer) {
        const Context& context = Objects<Context>::at(handle);
        Incomplete<IsLu>& state = Objects<Incomplete<IsLu>>::at(info);
        const SparseMatrix a = square_matrix(m, count, descriptor, values, offsets, columns);
        require_among("policy", policy,
                      {CUSPARSE_SOLVE_POLICY_NO_LEVEL, CUSPARSE_SOLVE_POLICY_USE_LEVEL});
        require_workspace(buffer, kWorkspaceBytes);
        if (!Factors) state.zero_pivot = std::make_shared<int>(-1);
        state.require_analysis(CUSPARSE_STATUS_INTERNAL_ERROR);
        context.run([=](RoutineMemory& memory) {
            scratch(memory, "pBuffer", buffer, kWorkspaceBytes);
            Entries entries = read_sorted(memory, a, Factors);
            const std::optional<int> row =
                !Factors ? missing_diagonal(entries, m)
                : IsLu   ? incomplete_lu(entries, m, state.boost ? state.boost(memory) : Boost{})
                         : incomplete_cholesky(entries, m);
            *state.zero_pivot = row ? *row + a.base : -1;
            if (Factors) write_values(memory, a, entries);
        });
    };

template <class T>
void set_boost(cusparseHandle_t handle, const void* info, int is_on, const double* limit,
               const T* value) {
    const bool on_device = Objects<Context>::at(handle).has_device_scalars();
    auto& boost = Objects<Incomplete<true>>::at(info).boost;
    boost = nullptr;
    if (is_on == 0) return;
    boost = [below = Scalar("tol", limit, on_device),
             with = Scalar("boost_val", value, on_device)](RoutineMemory& memory) {
        return Boost{below(memory), with(memory)};
    };
}

template <bool IsLu>
void find_zero_pivot(cusparseHandle_t handle, const void* info, int* position, bool* is_found) {
    const Context context = Objects<Context>::at(handle);
    const Incomplete<IsLu> state = Objects<Incomplete<IsLu>>::at(info);
    state.require_analysis(CUSPARSE_STATUS_INVALID_VALUE);
    require_pointer("position", position);
    const auto routine = [=](RoutineMemory& memory) {
        *static_cast<int*>(memory.reach({"position", position, sizeof(int), kNumbersOf<int>,
                                         vector(1), Use::Writes, true})) = *state.zero_pivot;
    };
    port().submit(context.stream, routine, true);
    give("position", is_found, *state.zero_pivot >= 0);
}

/// A zero pivot has a status, though it is no mistake.
template <const char* Name, bool IsLu>
cusparseStatus_t zero_pivot(cusparseHandle_t handle, const void* info, int* position) {
    bool is_found = false;
    const int status = call_device<Name, find_zero_pivot<IsLu>>(handle, info, position, &is_found);
    return is_found ? CUSPARSE_STATUS_ZERO_PIVOT : static_cast<cusparseStatus_t>(status);
}

}  // namespace
}  // namespace warpschool::libraries::cusparse

using namespace warpschool::libraries;
using namespace warpschool::libraries::cusparse;

#define WARPSCHOOL_INCOMPLETE(name, is_lu)                              \
    WARPSCHOOL_ROUTINE(name##_bufferSize, kIncompleteSize<is_lu>);      \
    WARPSCHOOL_ROUTINE(name##_bufferSizeExt, kIncompleteSize<is_lu>);   \
    WARPSCHOOL_ROUTINE(name##_analysis, kIncompleteStep<is_lu, false>); \
    WARPSCHOOL_ROUTINE(name, kIncompleteStep<is_lu, true>)

WARPSCHOOL_INCOMPLETE(cusparseScsrilu02, true);
WARPSCHOOL_INCOMPLETE(cusparseDcsrilu02, true);
WARPSCHOOL_INCOMPLETE(cusparseScsric02, false);
WARPSCHOOL_INCOMPLETE(cusparseDcsric02, false);
WARPSCHOOL_ROUTINE(cusparseScsrilu02_numericBoost, set_boost<float>);
WARPSCHOOL_ROUTINE(cusparseDcsrilu02_numericBoost, set_boost<double>);
WARPSCHOOL_ROUTINE(cusparseCreateCsrilu02Info, create_object<Incomplete<true>, csrilu02Info_t>);
WARPSCHOOL_ROUTINE(cusparseCreateCsric02Info, create_object<Incomplete<false>, csric02Info_t>);
WARPSCHOOL_ROUTINE(cusparseDestroyCsrilu02Info, Objects<Incomplete<true>>::destroy_if_any);
WARPSCHOOL_ROUTINE(cusparseDestroyCsric02Info, Objects<Incomplete<false>>::destroy_if_any);

WARPSCHOOL_PLAIN_EXPORT cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle,
                                                                     csrilu02Info_t info,
                                                                     int* position) {
    static constexpr char kName[] = "cusparseXcsrilu02_zeroPivot";
    return zero_pivot<kName, true>(handle, info, position);
}

WARPSCHOOL_PLAIN_EXPORT cusparseStatus_t cusparseXcsric02_zeroPivot(cusparseHandle_t handle,
                                                                    csric02Info_t info,
                                                                    int* position) {
    static constexpr char kName[] = "cusparseXcsric02_zeroPivot";
    return zero_pivot<kName, false>(handle, info, position);
}
