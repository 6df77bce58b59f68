// The routines that solve a sparse system in one call.
#include <numeric>

#include "simulator/libraries/cusolver/orderings.hpp"
#include "simulator/libraries/cusolver/sparse.hpp"

namespace warpschool::libraries::cusolver {
namespace {

enum Reorder : std::uint8_t { kAsGiven, kSymrcm, kSymamd, kMetis };

Permutation order_for(int reorder, const Lines& rows) {
    if (reorder != kAsGiven)
        return reorder == kSymrcm ? banded_order(rows) : minimum_degree_order(rows);
    Permutation order(rows.size());
    std::iota(order.begin(), order.end(), 0);
    return order;
}

template <Method How, Side Where>
constexpr auto kSolveSystem = [](cusolverSpHandle_t handle, int m, int count,
                                 const void* descriptor, const auto* values, const int* offsets,
                                 const int* indices, const auto* b, double tolerance, int reorder,
                                 auto* x, int* singularity) {
    const cudaStream_t stream = Objects<SparseContext>::at(handle).stream;
    const Pattern pattern = checked_pattern(m, m, count, descriptor, offsets, indices);
    require_among("reorder", reorder, {kAsGiven, kSymrcm, kSymamd, kMetis});
    require_on_host("singularity", singularity);
    const auto position = std::make_shared<int>(-1);
    run_on(Where, stream, true, [=](const Arrays& arrays) {
        Lines rows = pattern.load(arrays, values);
        if (How == Method::Cholesky) rows = mirrored(rows);
        const Values right = arrays.load<double>("b", b, m);
        const Permutation order = order_for(reorder, rows);
        const Factors factors(How, permuted(rows, order, order), m);
        *position = factors.singularity(tolerance, Where);
        arrays.store("x", x, picked(factors.solve(picked(right, order)), inverse_of(order)));
    });
    give("singularity", singularity, *position);
};

}  // namespace
}  // namespace warpschool::libraries::cusolver

using namespace warpschool::libraries::cusolver;

WARPSCHOOL_SPARSE_SOLVER(csrlsvchol, kSolveSystem<Method::Cholesky, Side::Device>);
WARPSCHOOL_SPARSE_SOLVER(csrlsvcholHost, kSolveSystem<Method::Cholesky, Side::Host>);
WARPSCHOOL_SPARSE_SOLVER(csrlsvqr, kSolveSystem<Method::Qr, Side::Device>);
WARPSCHOOL_SPARSE_SOLVER(csrlsvqrHost, kSolveSystem<Method::Qr, Side::Host>);
WARPSCHOOL_SPARSE_SOLVER(csrlsvluHost, kSolveSystem<Method::Lu, Side::Host>);
