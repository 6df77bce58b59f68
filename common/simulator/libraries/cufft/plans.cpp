// Makes plans. Ours need no work area.
#include <array>

#include "simulator/libraries/cufft/plan.hpp"

namespace warpschool::libraries {
namespace {

constexpr std::array kStatusTexts{
    WARPSCHOOL_STATUS(CUFFT_INVALID_PLAN, ""),  WARPSCHOOL_STATUS(CUFFT_INVALID_TYPE, ""),
    WARPSCHOOL_STATUS(CUFFT_INVALID_VALUE, ""), WARPSCHOOL_STATUS(CUFFT_INTERNAL_ERROR, ""),
    WARPSCHOOL_STATUS(CUFFT_EXEC_FAILED, ""),   WARPSCHOOL_STATUS(CUFFT_INVALID_SIZE, "")};

}  // namespace

const runtime::Statuses kStatuses{CUFFT_INVALID_VALUE, CUFFT_EXEC_FAILED,
                                  [](int status) { return find_text(kStatusTexts, status).name; }};

namespace cufft {
namespace {

void require_extent(int status, const char* name, std::int64_t size) {
    if (size > 0) return;
    reject(status, phrase("library.not-positive", call_name(), phrase("library.thing", name), size),
           phrase("cufft.no-elements.advice"));
}

Transform packed(Sizes sizes, cufftType type, std::int64_t batch) {
    const ChangedStatus wrong_type(CUFFT_INVALID_TYPE);
    require_among("type", type, {CUFFT_C2C, CUFFT_R2C, CUFFT_C2R, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D});
    require_extent(CUFFT_INVALID_SIZE, "nx", sizes.front());
    require_extent(CUFFT_INVALID_SIZE, "batch", batch);
    // NVIDIA's planner checks only the first size, and stumbles over a third.
    if (sizes.size() == 3) require_extent(CUFFT_INTERNAL_ERROR, "nz", sizes[2]);
    if (sizes.size() > 1) require_extent(kUnnoticed, "ny", sizes[1]);
    return {type, std::move(sizes), batch};
}

Transform in_1d(int nx, cufftType type, int batch) { return packed({nx}, type, batch); }
Transform in_2d(int nx, int ny, cufftType type) { return packed({nx, ny}, type, 1); }
Transform in_3d(int nx, int ny, int nz, cufftType type) { return packed({nx, ny, nz}, type, 1); }

template <class Int>
Sizes take_sizes(const char* name, const Int* sizes, int rank) {
    Sizes taken;
    for (int axis = 0; axis < rank; ++axis) taken.push_back(take(name, sizes + axis));
    return taken;
}

template <class Int>
Layout layout_of(int rank, const Int* embed, Int stride, Int distance) {
    if (embed == nullptr)
        reject(phrase("cufft.one-embedding", call_name()), phrase("cufft.one-embedding.advice"));
    require_positive("any-stride", stride);
    require_positive("any-distance", distance);
    const Sizes sizes = take_sizes("any-embedding", embed, rank);
    for (int axis = 1; axis < rank; ++axis) {
        require_extent(sizes[axis] < 0 ? int{CUFFT_INVALID_SIZE} : kUnnoticed, "embedding-size",
                       sizes[axis]);
    }
    return {sizes, stride, distance};
}

template <class Int>
Transform in_many(int rank, Int* n, Int* inembed, Int istride, Int idist, Int* onembed, Int ostride,
                  Int odist, cufftType type, Int batch) {
    if (rank < 1 || rank > 3) {
        reject(phrase("cufft.rank", call_name(), rank));
    }
    require_pointer("n", n);
    Transform transform = packed(take_sizes("n", n, rank), type, batch);
    if (inembed != nullptr || onembed != nullptr) {
        transform.input = layout_of(rank, inembed, istride, idist);
        transform.output = layout_of(rank, onembed, ostride, odist);
    }
    return transform;
}

/// The four functions that take one description of a transform.
template <auto Describe>
struct Planner;

template <class... Arguments, Transform (*Describe)(Arguments...)>
struct Planner<Describe> {
    static void plan(cufftHandle* handle, Arguments... arguments) {
        Objects<Plan>::create(handle, {Describe(arguments...)});
    }

    static void estimate(Arguments... arguments, std::size_t* work_size) {
        Describe(arguments...);
        give("workSize", work_size, 0);
    }

    static void get_size(cufftHandle handle, Arguments... arguments, std::size_t* work_size) {
        Objects<Plan>::at(handle);
        estimate(arguments..., work_size);
    }

    static void make(cufftHandle handle, Arguments... arguments, std::size_t* work_size) {
        Plan& plan = Objects<Plan>::at(handle);
        if (plan.transform) reject(CUFFT_INVALID_PLAN, phrase("cufft.made-twice", call_name()));
        estimate(arguments..., work_size);
        plan.transform = Describe(arguments...);
    }
};

void get_work_size(cufftHandle handle, std::size_t* work_size) {
    transform_of(handle);
    give("workSize", work_size, 0);
}

void get_fft_property(libraryPropertyType type, int* value) {
    const ChangedStatus wrong_type(CUFFT_INVALID_TYPE);
    get_property<CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH>(type, value);
}

constexpr auto kIgnoreSetting = [](cufftHandle handle, auto) { Objects<Plan>::at(handle); };

}  // namespace

const Transform& transform_of(cufftHandle plan) {
    const std::optional<Transform>& transform = Objects<Plan>::at(plan).transform;
    if (transform) return *transform;
    reject(CUFFT_INVALID_PLAN, phrase("cufft.empty-plan", call_name()),
           phrase("cufft.empty-plan.advice"));
}

}  // namespace cufft
}  // namespace warpschool::libraries

using namespace warpschool::libraries;
using namespace warpschool::libraries::cufft;

#define WARPSCHOOL_PLANNER(suffix, describe)                                \
    WARPSCHOOL_ROUTINE(cufftPlan##suffix, Planner<describe>::plan);         \
    WARPSCHOOL_ROUTINE(cufftMakePlan##suffix, Planner<describe>::make);     \
    WARPSCHOOL_ROUTINE(cufftEstimate##suffix, Planner<describe>::estimate); \
    WARPSCHOOL_ROUTINE(cufftGetSize##suffix, Planner<describe>::get_size)

WARPSCHOOL_PLANNER(1d, in_1d);
WARPSCHOOL_PLANNER(2d, in_2d);
WARPSCHOOL_PLANNER(3d, in_3d);
WARPSCHOOL_PLANNER(Many, in_many<int>);
WARPSCHOOL_ROUTINE(cufftMakePlanMany64, Planner<in_many<long long>>::make);
WARPSCHOOL_ROUTINE(cufftGetSizeMany64, Planner<in_many<long long>>::get_size);
WARPSCHOOL_ROUTINE(cufftCreate, create_object<Plan, cufftHandle>);
WARPSCHOOL_ROUTINE(cufftDestroy, Objects<Plan>::destroy<cufftHandle>);
WARPSCHOOL_ROUTINE(cufftGetSize, get_work_size);
WARPSCHOOL_ROUTINE(cufftSetWorkArea, kIgnoreSetting);
WARPSCHOOL_ROUTINE(cufftSetAutoAllocation, kIgnoreSetting);
WARPSCHOOL_ROUTINE(cufftSetStream, set_stream<Plan, cufftHandle>);
WARPSCHOOL_ROUTINE(cufftGetVersion, get_version<CUFFT_VERSION>);
WARPSCHOOL_ROUTINE(cufftGetProperty, get_fft_property);
