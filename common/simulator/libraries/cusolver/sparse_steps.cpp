// The low-level routines, which factor a sparse matrix in steps and keep the factors.
#include <cusolverSp_LOWLEVEL_PREVIEW.h>

#include <numeric>
#include <optional>

#include "simulator/libraries/cusolver/sparse.hpp"
#include "simulator/libraries/cusparse/old_descriptor.hpp"

namespace warpschool::libraries::cusolver {
namespace {

/// The last step that has been called.
enum class Step : std::uint8_t { Create, Analysis, BufferInfo, Setup, Factor };

/// What the routines have computed. A step that ended in a fault leaves its share empty.
struct Computed {
    std::optional<Lines> rows;
    std::optional<Factors> factors;
};

template <Method How, Side Where>
struct Steps {
    static constexpr bool kOnHost = Where == Side::Host;
    static constexpr bool kIsCholesky = How == Method::Cholesky;
    static constexpr const char* kWhat = How == Method::Lu ? "csrluInfoHost_t"
                                         : kIsCholesky
                                             ? (kOnHost ? "csrcholInfoHost_t" : "csrcholInfo_t")
                                             : (kOnHost ? "csrqrInfoHost_t" : "csrqrInfo_t");
    static constexpr const char* kDestroyer =
        How == Method::Lu ? "cusolverSpDestroyCsrluInfoHost"
        : kIsCholesky
            ? (kOnHost ? "cusolverSpDestroyCsrcholInfoHost" : "cusolverSpDestroyCsrcholInfo")
            : (kOnHost ? "cusolverSpDestroyCsrqrInfoHost" : "cusolverSpDestroyCsrqrInfo");
    static constexpr int kBadStatus = CUSOLVER_STATUS_INVALID_VALUE;

    Step step = Step::Create;
    Pattern analysed{};
    std::shared_ptr<Computed> computed{};

    /// Fails the call unless the step before it has been made.
    static Steps& after(Step needed, cusolverSpHandle_t handle, const void* info,
                        bool is_noticed = true) {
        constexpr const char* kNames[] = {"Create", "Analysis", "BufferInfo", "Setup", "Factor"};
        Objects<SparseContext>::at(handle);
        Steps& steps = Objects<Steps>::at(info);
        if (steps.step >= needed) return steps;
        reject(is_noticed ? kBadStatus : kUnnoticed,
               phrase("library.too-early", call_name(), kNames[static_cast<int>(needed)]));
    }

    static void run(cusolverSpHandle_t handle, bool host_waits,
                    const std::function<void(const Arrays&)>& routine) {
        run_on(Where, Objects<SparseContext>::at(handle).stream, host_waits, routine);
    }

    static Pattern pattern_of(int m, int n, int count, const void* descriptor, const int* offsets,
                              const int* indices) {
        return checked_pattern(
            m, n, count, descriptor, offsets, indices,
            kIsCholesky ? kBadStatus : CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
    }

    void require_sizes(int m, int n, int count, int status = kBadStatus) const {
        if (m == analysed.rows && n == analysed.columns && count == analysed.count) return;
        reject(status, phrase("cusolver.other-matrix", call_name(), analysed.rows, analysed.columns,
                              analysed.count));
    }

    static void analyse(cusolverSpHandle_t handle, int m, int n, int count, const void* descriptor,
                        const int* offsets, const int* indices, const void* info) {
        Steps& steps = after(Step::Create, handle, info);
        const Pattern pattern = pattern_of(m, n, count, descriptor, offsets, indices);
        if (n > m) reject(phrase("library.too-large", call_name(), "n", n, "m", m));
        steps = {Step::Analysis, pattern, std::make_shared<Computed>()};
        run(handle, true, [=](const Arrays& arrays) { pattern.load(arrays); });
    }

    static void size(cusolverSpHandle_t handle, int m, int n, int count, const void*, const void*,
                     const int*, const int*, const void* info, std::size_t* inside,
                     std::size_t* workspace) {
        Steps& steps = after(Step::Analysis, handle, info);
        steps.require_sizes(m, n, count);
        give("internalDataInBytes", inside, kSparseWorkspaceBytes);
        give("workspaceInBytes", workspace, kSparseWorkspaceBytes);
        steps.step = std::max(steps.step, Step::BufferInfo);
    }

    /// Cholesky and LU.
    template <class T>
    static void factor(cusolverSpHandle_t handle, int n, int count, const void* descriptor,
                       const T* values, const int* offsets, const int* indices, const void* info,
                       double threshold, const void* buffer) {
        Steps& steps = after(kIsCholesky ? Step::Analysis : Step::BufferInfo, handle, info);
        const Pattern pattern = pattern_of(n, n, count, descriptor, offsets, indices);
        steps.require_sizes(n, n, count);
        if (kIsCholesky) require_pointer("pBuffer", buffer);
        steps.step = Step::Factor;
        run(handle, false, [=, computed = steps.computed](const Arrays& arrays) {
            if (kIsCholesky) arrays.use_workspace(buffer);
            computed->factors.emplace(How, pattern.load(arrays, values), n, threshold);
        });
    }

    /// QR takes A - shift I.
    template <class T>
    static void set_up(cusolverSpHandle_t handle, int m, int n, int count, const void* descriptor,
                       const T* values, const int* offsets, const int* indices, double shift,
                       const void* info) {
        Steps& steps = after(Step::BufferInfo, handle, info,
                             !kOnHost && Objects<Steps>::at(info).step == Step::Create);
        const Pattern pattern = pattern_of(m, n, count, descriptor, offsets, indices);
        steps.require_sizes(m, n, count);
        steps.step = Step::Setup;
        run(handle, false, [=, computed = steps.computed](const Arrays& arrays) {
            Lines rows = pattern.load(arrays, values);
            for (int i = 0; i < n && shift != 0; ++i) {
                const auto found = std::ranges::find(rows[i], i, &Cell::index);
                (found != rows[i].end() ? *found : rows[i].emplace_back(Cell{i})).value -= shift;
            }
            computed->rows = std::move(rows);
        });
    }

    template <class T>
    static void factor_qr(cusolverSpHandle_t handle, int m, int n, int count, T* b, T* x,
                          const void* info, const void* buffer) {
        after(Step::BufferInfo, handle, info);
        Steps& steps = after(Step::Setup, handle, info, !kOnHost);
        steps.require_sizes(m, n, count);
        require_pointer("pBuffer", buffer);
        steps.step = Step::Factor;
        run(handle, false, [=, computed = steps.computed](const Arrays& arrays) {
            arrays.use_workspace(buffer);
            if (!computed->rows) return;
            const Factors& factors = computed->factors.emplace(How, *computed->rows, n);
            if (b != nullptr && x != nullptr)
                arrays.store("x", x, factors.solve(arrays.load<double>("b", b, m)));
        });
    }

    static void zero_pivot(cusolverSpHandle_t handle, const void* info, double tolerance,
                           int* position) {
        const auto computed = after(Step::Factor, handle, info, !kIsCholesky).computed;
        run(handle, true, [](const Arrays&) {});
        give("position", position,
             computed->factors ? computed->factors->singularity(tolerance, Where) : -1);
    }

    template <class T>
    static void solve(cusolverSpHandle_t handle, int m, int n, const T* b, T* x, const void* info,
                      const void* buffer) {
        const Steps& steps = after(Step::Factor, handle, info);
        steps.require_sizes(m, n, steps.analysed.count,
                            kOnHost && !kIsCholesky ? kUnnoticed : kBadStatus);
        constexpr bool kHasWorkspace = kIsCholesky || !kOnHost;
        if (kHasWorkspace) require_pointer("pBuffer", buffer);
        run(handle, false, [=, computed = steps.computed](const Arrays& arrays) {
            if (kHasWorkspace) arrays.use_workspace(buffer);
            if (!computed->factors) return;
            arrays.store("x", x, computed->factors->solve(arrays.load<double>("b", b, m)));
        });
    }
};

using LuSteps = Steps<Method::Lu, Side::Host>;

/// L without its diagonal and U, by rows.
std::pair<Lines, Lines> rows_of(const Lu& lu) {
    const int n = static_cast<int>(lu.p.size());
    Lines upper = lu.upper;
    for (int j = 0; j < n; ++j) upper[j].push_back({j, lu.diagonal[j]});
    return {transposed(lu.lower, n), transposed(upper, n)};
}

const Lu& lu_of(cusolverSpHandle_t handle, const void* info) {
    const std::optional<Factors>& factors =
        LuSteps::after(Step::Factor, handle, info).computed->factors;
    if (!factors) reject(phrase("library.too-early", call_name(), "Factor"));
    return factors->lu();
}

void count_lu(cusolverSpHandle_t handle, int* in_lower, int* in_upper, const void* info) {
    const Lu& lu = lu_of(handle, info);
    const auto count = [](const Lines& lines) {
        return std::accumulate(
            lines.begin(), lines.end(), std::int64_t{0},
            [](std::int64_t sum, const auto& line) { return sum + std::ssize(line); });
    };
    give("nnzLRef", in_lower, narrow(count(lu.lower)));
    give("nnzURef", in_upper, narrow(count(lu.upper) + std::ssize(lu.diagonal)));
}

constexpr auto kExtractLu = [](cusolverSpHandle_t handle, int* p, int* q, const void* l,
                               auto* l_values, int* l_offsets, int* l_indices, const void* u,
                               auto* u_values, int* u_offsets, int* u_indices, const void* info,
                               const void*) {
    const Lu& lu = lu_of(handle, info);
    const auto base_of = [](const void* descriptor) {
        return cusparse::base_of_general(descriptor, CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
    };
    const auto [lower, upper] = rows_of(lu);
    const Arrays host;
    host.store("csrValL", l_values, store_pattern(host, lower, base_of(l), l_offsets, l_indices));
    host.store("csrValU", u_values, store_pattern(host, upper, base_of(u), u_offsets, u_indices));
    host.store("P", p, lu.p);
    Permutation columns(lu.p.size());
    std::iota(columns.begin(), columns.end(), 0);
    host.store("Q", q, columns);
};

/// @name Adapt the bodies to routines that take either precision, and for a square matrix one size.
/// @{
template <auto Body>
constexpr auto kSquare =
    [](cusolverSpHandle_t handle, int n, auto... rest) { Body(handle, n, n, rest...); };
template <class S>
constexpr auto kSolveStep = [](auto... all) { S::solve(all...); };
template <class S>
constexpr auto kSetUpQr = [](auto... all) { S::set_up(all...); };
template <class S>
constexpr auto kFactorQr = [](auto... all) { S::factor_qr(all...); };
constexpr auto kFactorLu = [](auto... all) { LuSteps::factor(all...); };
template <class S>
constexpr auto kFactorCholesky = [](cusolverSpHandle_t handle, int n, int count,
                                    const void* descriptor, const auto* values, const int* offsets,
                                    const int* indices, const void* info, const void* buffer) {
    S::factor(handle, n, count, descriptor, values, offsets, indices, info, 0, buffer);
};
/// @}

template <Side Where>
using CholeskySteps = Steps<Method::Cholesky, Where>;
template <Side Where>
using QrSteps = Steps<Method::Qr, Where>;

}  // namespace
}  // namespace warpschool::libraries::cusolver

using namespace warpschool::libraries;
using namespace warpschool::libraries::cusolver;

#define WARPSCHOOL_STEPS(method, suffix, S)                                                     \
    WARPSCHOOL_ROUTINE(cusolverSpCreateCsr##method##Info##suffix,                               \
                       create_object<S, csr##method##Info##suffix##_t>);                        \
    WARPSCHOOL_ROUTINE(cusolverSpDestroyCsr##method##Info##suffix, Objects<S>::destroy_if_any); \
    WARPSCHOOL_SPARSE_SOLVER(csr##method##ZeroPivot##suffix, S::zero_pivot)

#define WARPSCHOOL_SQUARE_STEPS(method, suffix, S, factor)                             \
    WARPSCHOOL_STEPS(method, suffix, S);                                               \
    WARPSCHOOL_ROUTINE(cusolverSpXcsr##method##Analysis##suffix, kSquare<S::analyse>); \
    WARPSCHOOL_SPARSE_SOLVER(csr##method##BufferInfo##suffix, kSquare<S::size>);       \
    WARPSCHOOL_SPARSE_SOLVER(csr##method##Factor##suffix, factor);                     \
    WARPSCHOOL_SPARSE_SOLVER(csr##method##Solve##suffix, kSquare<kSolveStep<S>>)

#define WARPSCHOOL_QR_STEPS(suffix, S)                                \
    WARPSCHOOL_STEPS(qr, suffix, S);                                  \
    WARPSCHOOL_ROUTINE(cusolverSpXcsrqrAnalysis##suffix, S::analyse); \
    WARPSCHOOL_SPARSE_SOLVER(csrqrBufferInfo##suffix, S::size);       \
    WARPSCHOOL_SPARSE_SOLVER(csrqrSetup##suffix, kSetUpQr<S>);        \
    WARPSCHOOL_SPARSE_SOLVER(csrqrFactor##suffix, kFactorQr<S>);      \
    WARPSCHOOL_SPARSE_SOLVER(csrqrSolve##suffix, kSolveStep<S>)

WARPSCHOOL_SQUARE_STEPS(chol, , CholeskySteps<Side::Device>,
                        kFactorCholesky<CholeskySteps<Side::Device>>);
WARPSCHOOL_SQUARE_STEPS(chol, Host, CholeskySteps<Side::Host>,
                        kFactorCholesky<CholeskySteps<Side::Host>>);
WARPSCHOOL_SQUARE_STEPS(lu, Host, LuSteps, kFactorLu);
WARPSCHOOL_QR_STEPS(, QrSteps<Side::Device>);
WARPSCHOOL_QR_STEPS(Host, QrSteps<Side::Host>);
WARPSCHOOL_ROUTINE(cusolverSpXcsrluNnzHost, count_lu);
WARPSCHOOL_SPARSE_SOLVER(csrluExtractHost, kExtractLu);
