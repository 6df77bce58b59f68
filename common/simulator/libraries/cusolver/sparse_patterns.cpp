// The host's routines that look only at where a matrix has entries.
#include "simulator/libraries/cusolver/orderings.hpp"
#include "simulator/libraries/cusolver/sparse.hpp"

namespace warpschool::libraries::cusolver {
namespace {

template <auto Order>
void find_order(cusolverSpHandle_t handle, int n, int count, const void* descriptor,
                const int* offsets, const int* indices, int* p) {
    Objects<SparseContext>::at(handle);
    const Pattern pattern = checked_pattern(n, n, count, descriptor, offsets, indices);
    Arrays().store("p", p, Order(pattern.load(Arrays())));
}

void find_order_as_metis(cusolverSpHandle_t handle, int n, int count, const void* descriptor,
                         const int* offsets, const int* indices, const std::int64_t*, int* p) {
    find_order<minimum_degree_order>(handle, n, count, descriptor, offsets, indices, p);
}

void test_symmetry(cusolverSpHandle_t handle, int m, int count, const void* descriptor,
                   const int* offsets, const int* ends, const int* indices, int* answer) {
    Objects<SparseContext>::at(handle);
    const int base = checked_pattern(m, m, count, descriptor, offsets, indices).base;
    const Arrays host;
    const std::vector<int> firsts = host.load_indices("csrRowPtrA", offsets, m, base, count + 1L);
    const std::vector<int> lasts = host.load_indices("csrEndPtrA", ends, m, base, count + 1L);
    const std::vector<int> columns = host.load<int>("csrColIndA", indices, count);
    std::vector<std::pair<std::int64_t, std::int64_t>> places;
    for (int i = 0; i < m; ++i) {
        for (int at = firsts[i]; at < lasts[i]; ++at) places.emplace_back(i + base, columns[at]);
    }
    std::ranges::sort(places);
    give("issym", answer, std::ranges::all_of(places, [&](const auto& place) {
             return std::ranges::binary_search(places, std::pair(place.second, place.first));
         }));
}

void permute_size(cusolverSpHandle_t handle, int, int, int, const void*, const int*, const int*,
                  const int*, const int*, std::size_t* bytes) {
    Objects<SparseContext>::at(handle);
    give("bufferSizeInBytes", bytes, kSparseWorkspaceBytes);
}

void permute(cusolverSpHandle_t handle, int m, int n, int count, const void* descriptor,
             int* offsets, int* indices, const int* p, const int* q, int* map, void* buffer) {
    Objects<SparseContext>::at(handle);
    const Pattern pattern = checked_pattern(m, n, count, descriptor, offsets, indices);
    const Arrays host;
    host.use_workspace(buffer);
    const Lines rows = pattern.load(host);
    const Values before = host.load<double>("map", map, count);
    const Lines moved =
        permuted(rows, host.load_permutation("p", p, m), host.load_permutation("q", q, n));
    const Values places = store_pattern(host, moved, pattern.base, offsets, indices);
    host.store("map", map, picked(before, {places.begin(), places.end()}));
}

}  // namespace
}  // namespace warpschool::libraries::cusolver

using namespace warpschool::libraries::cusolver;

WARPSCHOOL_ROUTINE(cusolverSpXcsrsymrcmHost, find_order<banded_order>);
WARPSCHOOL_ROUTINE(cusolverSpXcsrsymamdHost, find_order<minimum_degree_order>);
WARPSCHOOL_ROUTINE(cusolverSpXcsrsymmdqHost, find_order<minimum_degree_order>);
WARPSCHOOL_ROUTINE(cusolverSpXcsrmetisndHost, find_order_as_metis);
WARPSCHOOL_ROUTINE(cusolverSpXcsrissymHost, test_symmetry);
WARPSCHOOL_ROUTINE(cusolverSpXcsrperm_bufferSizeHost, permute_size);
WARPSCHOOL_ROUTINE(cusolverSpXcsrpermHost, permute);
