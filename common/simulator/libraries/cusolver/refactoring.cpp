// cusolverRf: factors A(P, Q) again for new values, with no pivoting. It works in the default
// stream.
#include <cusolverRf.h>

#include <cmath>
#include <optional>

#include "simulator/libraries/core/plain_call.hpp"
#include "simulator/libraries/cusolver/sparse.hpp"

namespace warpschool::libraries::cusolver {
namespace {

struct Refactoring {
    static constexpr const char* kWhat = "cusolverRfHandle_t";
    static constexpr const char* kDestroyer = "cusolverRfDestroy";
    static constexpr int kBadStatus = CUSOLVER_STATUS_NOT_INITIALIZED;

    /// The last that has been called. New values go back to Analyze.
    enum Stage : std::uint8_t { kCreated, kSetUp, kAnalysed, kFactored };

    /// What the routines have computed.
    struct Matrix {
        Lines rows;  ///< Of A(P, Q).
        std::optional<Lu> factors;
    };

    Stage stage = kCreated;
    int order = 0;
    int count = 0;
    std::shared_ptr<Matrix> matrix = std::make_shared<Matrix>();
    double tiny = 0;
    double boost = 0;
    cusolverRfMatrixFormat_t format = CUSOLVERRF_MATRIX_FORMAT_CSR;
    cusolverRfUnitDiagonal_t diagonal = CUSOLVERRF_UNIT_DIAGONAL_STORED_L;
    cusolverRfFactorization_t factoring = CUSOLVERRF_FACTORIZATION_ALG0;
    cusolverRfTriangularSolve_t solving = CUSOLVERRF_TRIANGULAR_SOLVE_ALG1;
    cusolverRfResetValuesFastMode_t mode = CUSOLVERRF_RESET_VALUES_FAST_MODE_OFF;

    static Refactoring& after(Stage needed, cusolverRfHandle_t handle, int status = kUnnoticed) {
        constexpr const char* kNames[] = {"cusolverRfCreate", "cusolverRfSetupHost",
                                          "cusolverRfAnalyze", "cusolverRfRefactor"};
        Refactoring& found = Objects<Refactoring>::at(handle);
        if (found.stage < needed)
            reject(status, phrase("library.too-early", call_name(), kNames[needed]));
        return found;
    }

    void load(Side side, const Pattern& a, const double* values, const int* p, const int* q) const {
        run_on(side, nullptr, false, [=, into = matrix](const Arrays& arrays) {
            const Lines rows = a.load(arrays, values);
            *into = {permuted(rows, arrays.load_permutation("P", p, a.rows),
                              arrays.load_permutation("Q", q, a.rows)),
                     {}};
        });
    }
};

// The given factors are only checked: we find their pattern again.
template <Side Where>
void set_up_refactoring(int n, int count, const int* offsets, const int* indices,
                        const double* values, int l_count, const int* l_offsets,
                        const int* l_indices, const double* l_values, int u_count,
                        const int* u_offsets, const int* u_indices, const double* u_values,
                        const int* p, const int* q, cusolverRfHandle_t handle) {
    Refactoring& state = Objects<Refactoring>::at(handle);
    require_positive("n", n);
    require_positive("nnzA", count);
    require_size("nnzL", l_count);
    require_size("nnzU", u_count);
    state.stage = Refactoring::kSetUp;
    state.order = n;
    state.count = count;
    state.matrix = std::make_shared<Refactoring::Matrix>();
    state.load(Where, {n, n, count, offsets, indices}, values, p, q);
    run_on(Where, nullptr, true, [=](const Arrays& arrays) {
        Pattern{n, n, l_count, l_offsets, l_indices}.load(arrays, l_values);
        Pattern{n, n, u_count, u_offsets, u_indices}.load(arrays, u_values);
    });
}

void analyse_refactoring(cusolverRfHandle_t handle) {
    Refactoring& state = Refactoring::after(Refactoring::kSetUp, handle);
    state.stage = std::max(state.stage, Refactoring::kAnalysed);
}

void reset_values(int n, int count, const int* offsets, const int* indices, const double* values,
                  const int* p, const int* q, cusolverRfHandle_t handle) {
    Refactoring& state =
        Refactoring::after(Refactoring::kSetUp, handle, CUSOLVER_STATUS_INVALID_VALUE);
    if (n != state.order || count != state.count)
        reject(phrase("cusolver.other-matrix", call_name(), state.order, state.order, state.count));
    state.stage = std::min(state.stage, Refactoring::kAnalysed);
    state.load(Side::Device, {n, n, count, offsets, indices}, values, p, q);
}

void refactor(cusolverRfHandle_t handle, bool* has_zero_pivot) {
    Refactoring& state = Refactoring::after(Refactoring::kAnalysed, handle);
    state.stage = Refactoring::kFactored;
    const Pivoting pivoting{0, state.tiny, state.boost};
    const auto matrix = state.matrix;
    run_on(Side::Device, nullptr, true,
           [=](const Arrays&) { matrix->factors.emplace(matrix->rows, pivoting); });
    const auto is_tiny = [&](double pivot) { return std::abs(pivot) <= pivoting.tiny; };
    give("status", has_zero_pivot,
         matrix->factors && pivoting.boost == 0 &&
             std::ranges::any_of(matrix->factors->diagonal, is_tiny));
}

void solve_refactored(cusolverRfHandle_t handle, const int* p, const int* q, int count,
                      double* work, int work_leading, double* x, int leading) {
    const Refactoring& state = Refactoring::after(Refactoring::kFactored, handle);
    const int n = state.order;
    require_among("nrhs", count, {1});
    require_leading("ldt", work_leading, n);
    require_leading("ldxf", leading, n);
    const auto routine = [=, matrix = state.matrix](RoutineMemory& memory) {
        const Arrays arrays(memory);
        reach(memory, Use::Scratches, "Temp", work, vector(n));
        const Values b =
            picked(arrays.load<double>("XF", x, n), arrays.load_permutation("P", p, n));
        const Permutation places = inverse_of(arrays.load_permutation("Q", q, n));
        if (!matrix->factors || matrix->rows.empty()) return;  // An earlier step had a fault.
        arrays.store("XF", x, picked(matrix->factors->solve(b), places));
    };
    port().submit(nullptr, routine, false);
}

void report_boost(cusolverRfHandle_t handle, cusolverRfNumericBoostReport_t* report) {
    const std::optional<Lu>& factors = Objects<Refactoring>::at(handle).matrix->factors;
    give("report", report,
         factors && factors->is_boosted ? CUSOLVERRF_NUMERIC_BOOST_USED
                                        : CUSOLVERRF_NUMERIC_BOOST_NOT_USED);
}

template <auto... Fields>
constexpr auto kSetSettings = [](cusolverRfHandle_t handle, auto... values) {
    ((Objects<Refactoring>::at(handle).*Fields = values), ...);
};

template <auto... Fields>
constexpr auto kGetSettings = [](cusolverRfHandle_t handle, auto*... values) {
    (give("result", values, Objects<Refactoring>::at(handle).*Fields), ...);
};

void set_format(cusolverRfHandle_t handle, cusolverRfMatrixFormat_t format,
                cusolverRfUnitDiagonal_t diagonal) {
    require_among("format", format, {CUSOLVERRF_MATRIX_FORMAT_CSR, CUSOLVERRF_MATRIX_FORMAT_CSC});
    require_among("diag", diagonal,
                  {CUSOLVERRF_UNIT_DIAGONAL_STORED_L, CUSOLVERRF_UNIT_DIAGONAL_STORED_U,
                   CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_L, CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_U});
    kSetSettings<&Refactoring::format, &Refactoring::diagonal>(handle, format, diagonal);
}

void set_mode(cusolverRfHandle_t handle, cusolverRfResetValuesFastMode_t mode) {
    require_among("fastMode", mode,
                  {CUSOLVERRF_RESET_VALUES_FAST_MODE_OFF, CUSOLVERRF_RESET_VALUES_FAST_MODE_ON});
    Objects<Refactoring>::at(handle).mode = mode;
}

}  // namespace
}  // namespace warpschool::libraries::cusolver

using namespace warpschool::libraries;
using namespace warpschool::libraries::cusolver;

WARPSCHOOL_ROUTINE(cusolverRfCreate, create_object<Refactoring, cusolverRfHandle_t>);
WARPSCHOOL_ROUTINE(cusolverRfDestroy, Objects<Refactoring>::destroy<cusolverRfHandle_t>);
WARPSCHOOL_ROUTINE(cusolverRfSetMatrixFormat, set_format);
WARPSCHOOL_ROUTINE(cusolverRfGetMatrixFormat,
                   kGetSettings<&Refactoring::format, &Refactoring::diagonal>);
WARPSCHOOL_ROUTINE(cusolverRfSetNumericProperties,
                   kSetSettings<&Refactoring::tiny, &Refactoring::boost>);
WARPSCHOOL_ROUTINE(cusolverRfGetNumericProperties,
                   kGetSettings<&Refactoring::tiny, &Refactoring::boost>);
WARPSCHOOL_ROUTINE(cusolverRfSetAlgs, kSetSettings<&Refactoring::factoring, &Refactoring::solving>);
WARPSCHOOL_ROUTINE(cusolverRfGetAlgs, kGetSettings<&Refactoring::factoring, &Refactoring::solving>);
WARPSCHOOL_ROUTINE(cusolverRfSetResetValuesFastMode, set_mode);
WARPSCHOOL_ROUTINE(cusolverRfGetResetValuesFastMode, kGetSettings<&Refactoring::mode>);
WARPSCHOOL_ROUTINE(cusolverRfGetNumericBoostReport, report_boost);
WARPSCHOOL_ROUTINE(cusolverRfSetupHost, set_up_refactoring<Side::Host>);
WARPSCHOOL_ROUTINE(cusolverRfSetupDevice, set_up_refactoring<Side::Device>);
WARPSCHOOL_ROUTINE(cusolverRfAnalyze, analyse_refactoring);
WARPSCHOOL_ROUTINE(cusolverRfResetValues, reset_values);
WARPSCHOOL_ROUTINE(cusolverRfSolve, solve_refactored);

// A zero pivot has a status, though it is no mistake.
WARPSCHOOL_PLAIN_EXPORT cusolverStatus_t cusolverRfRefactor(cusolverRfHandle_t handle) {
    bool has_zero_pivot = false;
    static constexpr char kName[] = "cusolverRfRefactor";
    const int status = call_device<kName, refactor>(handle, &has_zero_pivot);
    return has_zero_pivot ? CUSOLVER_STATUS_ZERO_PIVOT : static_cast<cusolverStatus_t>(status);
}
