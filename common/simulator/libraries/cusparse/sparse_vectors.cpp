// Sparse vectors, and their moves to and from dense ones.
#include "simulator/libraries/cusparse/cusparse.hpp"

namespace warpschool::libraries::cusparse {
namespace {

struct SparseVector {
    static constexpr const char* kWhat = "cusparseSpVecDescr_t";
    static constexpr const char* kDestroyer = "cusparseDestroySpVec";
    static constexpr int kBadStatus = CUSPARSE_STATUS_INVALID_VALUE;

    std::int64_t size = 0;
    std::int64_t count = 0;
    Indices indices{};
    const void* values = nullptr;
    cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
    cudaDataType type = CUDA_R_32F;
};

constexpr auto kCreateSparseVector = [](auto* descriptor, std::int64_t size, std::int64_t count,
                                        const void* indices, const void* values,
                                        cusparseIndexType_t index_type, cusparseIndexBase_t base,
                                        cudaDataType type) {
    require_size("size", size);
    require_size("nnz", count);
    if (count > size) reject(phrase("library.too-large", call_name(), "nnz", count, "size", size));
    require_index_type(index_type);
    require_base(base);
    require_value_type(type);
    Objects<SparseVector>::create(descriptor,
                                  {size, count, {indices, index_type}, values, base, type});
};

void move_values(cusparseHandle_t handle, const void* x, const void* y, bool gathers) {
    const Context& context = Objects<Context>::at(handle);
    const SparseVector few = Objects<SparseVector>::at(x);
    const DenseVector all = Objects<DenseVector>::at(y);
    if (few.size != all.rows)
        reject(phrase("cusparse.vector-size", call_name(), "vecY", all.rows, few.size));
    if (few.type != all.type)
        reject(CUSPARSE_STATUS_NOT_SUPPORTED, phrase("library.mixed-types", call_name()));
    require_movable(few.type);
    constexpr std::size_t kAlignment = 16;
    for (const void* array : {few.indices.data, few.values}) {
        if (reinterpret_cast<std::uintptr_t>(array) % kAlignment == 0) continue;
        port().fail(CUSPARSE_STATUS_NOT_SUPPORTED, FindingKind::Misaligned,
                    phrase("cusparse.misaligned", call_name(), kAlignment), {});
    }
    context.run([=](RoutineMemory& memory) {
        const auto places =
            read_indices(memory, "indices", few.indices, few.count, few.base, few.size);
        const TypedArray packed = reach_typed(memory, gathers ? Use::Writes : Use::Reads, "vecX",
                                              few.type, few.values, vector(few.count));
        all.reach(memory, Use::Spans, "vecY");
        for (std::int64_t k = 0; k < few.count; ++k) {
            const TypedArray one =
                reach_typed(memory, gathers ? Use::Reads : Use::Writes, "vecY", all.type,
                            all.values, {.rows = 1, .first = places[k]});
            gathers ? packed.set(k, one.get(places[k])) : one.set(places[k], packed.get(k));
        }
    });
}

void gather(cusparseHandle_t handle, const void* y, const void* x) {
    move_values(handle, x, y, true);
}
void scatter(cusparseHandle_t handle, const void* x, const void* y) {
    move_values(handle, x, y, false);
}

}  // namespace
}  // namespace warpschool::libraries::cusparse

using namespace warpschool::libraries;
using namespace warpschool::libraries::cusparse;

WARPSCHOOL_ROUTINE(cusparseCreateSpVec, kCreateSparseVector);
WARPSCHOOL_ROUTINE(cusparseCreateConstSpVec, kCreateSparseVector);
WARPSCHOOL_ROUTINE(cusparseDestroySpVec, Objects<SparseVector>::destroy_if_any);
WARPSCHOOL_ROUTINE(cusparseGather, gather);
WARPSCHOOL_ROUTINE(cusparseScatter, scatter);
