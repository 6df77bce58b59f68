#include "simulator/libraries/cusolver/sparse.hpp"

#include <cmath>

#include "simulator/libraries/cusparse/old_descriptor.hpp"

namespace warpschool::libraries::cusolver {

std::vector<int> Arrays::load_indices(const char* name, const int* array, std::int64_t count,
                                      int base, std::int64_t limit) const {
    std::vector<int> indices = load<int>(name, array, count);
    for (int& index : indices) {
        if (index < base || index - base >= limit) {
            fault(FindingKind::OutOfBounds,
                  phrase("cusparse.index", routine(), index, &index - indices.data(), name, base,
                         limit - 1 + base),
                  phrase("cusolver.index.advice"));
        }
        index -= base;
    }
    return indices;
}

Permutation Arrays::load_permutation(const char* name, const int* array, int count) const {
    Permutation order = load_indices(name, array, count, 0, count);
    std::vector<bool> is_seen(count);
    for (const int index : order) {
        if (is_seen[index])
            fault(FindingKind::Api, phrase("cusolver.twice", routine(), index, name));
        is_seen[index] = true;
    }
    return order;
}

void Arrays::use_workspace(const void* buffer) const {
    if (device_ == nullptr) return require_on_host("pBuffer", buffer);
    scratch(*device_, "pBuffer", buffer, kSparseWorkspaceBytes);
}

void Arrays::fault(FindingKind kind, const trace::Phrase& message,
                   const trace::Phrase& advice) const {
    if (device_ != nullptr) device_->fault(kind, message, advice);
    port().fail(kUnnoticed, kind, message, advice);
    std::abort();  // GCC does not trust a virtual function not to return.
}

void run_on(Side side, cudaStream_t stream, bool host_waits,
            const std::function<void(const Arrays&)>& routine) {
    if (side == Side::Host) return routine(Arrays());
    port().submit(
        stream, [=](RoutineMemory& memory) { routine(Arrays(memory)); }, host_waits);
}

Lines Pattern::load(const Arrays& arrays) const {
    const std::vector<int> starts =
        arrays.load_indices("csrRowPtr", offsets, rows + 1L, base, count + 1L);
    if (starts.front() != 0 || starts.back() != count || !std::ranges::is_sorted(starts)) {
        arrays.fault(FindingKind::Api,
                     phrase("cusparse.offsets", arrays.routine(), "csrRowPtr", base,
                            base + std::int64_t{count}),
                     phrase("cusolver.index.advice"));
    }
    const std::vector<int> places = arrays.load_indices("csrColInd", indices, count, base, columns);
    Lines lines(rows);
    for (int i = 0; i < rows; ++i) {
        for (int at = starts[i]; at < starts[i + 1]; ++at)
            lines[i].push_back({places[at], static_cast<double>(at)});
    }
    return lines;
}

Pattern checked_pattern(int rows, int columns, int count, const void* descriptor,
                        const int* offsets, const int* indices, int status_if_not_general) {
    require_positive("m", rows);
    require_positive("n", columns);
    require_positive("nnz", count);
    const int base = cusparse::base_of_general(descriptor, status_if_not_general);
    return {rows, columns, count, offsets, indices, base};
}

Values store_pattern(const Arrays& arrays, const Lines& rows, int base, int* offsets,
                     int* indices) {
    std::vector<int> starts{base};
    std::vector<int> places;
    Values values;
    for (const std::vector<Cell>& row : rows) {
        for (const Cell& cell : row) {
            places.push_back(cell.index + base);
            values.push_back(cell.value);
        }
        starts.push_back(narrow(std::ssize(places) + base));
    }
    arrays.store("csrRowPtr", offsets, starts);
    arrays.store("csrColInd", indices, places);
    return values;
}

Lines mirrored(const Lines& rows) {
    Lines both(rows.size());
    for (int i = 0; i < std::ssize(rows); ++i) {
        for (const Cell& cell : rows[i]) {
            if (cell.index <= i) both[i].push_back(cell);
            if (cell.index < i) both[cell.index].push_back({i, cell.value});
        }
    }
    return both;
}

// Cholesky's factor is that of an LU without pivoting, scaled by the roots of U's diagonal.
Factors::Factors(Method method, const Lines& rows, int columns, double threshold)
    : method_(method) {
    if (method == Method::Qr) qr_ = std::make_shared<Qr>(rows, columns);
    if (method == Method::Lu) lu_ = std::make_shared<Lu>(rows, Pivoting{threshold});
    if (method == Method::Cholesky) lu_ = std::make_shared<Lu>(mirrored(rows), Pivoting{});
}

int Factors::singularity(double tolerance, Side side) const {
    const Values diagonal = qr_ ? qr_->diagonal() : lu_->diagonal;
    const auto first = [&](auto is_bad) {
        const auto found = std::ranges::find_if(diagonal, is_bad);
        return found == diagonal.end() ? -1 : static_cast<int>(found - diagonal.begin());
    };
    if (method_ != Method::Cholesky)
        return first([&](double x) { return std::abs(x) <= tolerance; });
    const int indefinite = first([](double x) { return !(x > 0); });
    // On the device, NVIDIA's counts this one from 1.
    if (indefinite >= 0) return indefinite + (side == Side::Device ? 1 : 0);
    return first([&](double x) { return std::sqrt(x) <= tolerance; });
}

}  // namespace warpschool::libraries::cusolver

using namespace warpschool::libraries;
using namespace warpschool::libraries::cusolver;

WARPSCHOOL_ROUTINE(cusolverSpCreate, create_object<SparseContext, cusolverSpHandle_t>);
WARPSCHOOL_ROUTINE(cusolverSpDestroy, Objects<SparseContext>::destroy<cusolverSpHandle_t>);
WARPSCHOOL_ROUTINE(cusolverSpSetStream, set_stream<SparseContext, cusolverSpHandle_t>);
WARPSCHOOL_ROUTINE(cusolverSpGetStream, get_stream<SparseContext, cusolverSpHandle_t>);
