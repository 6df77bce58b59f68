// Makes plans. Ours need no work area.
#include <array>
#include <bit>

#include "simulator/libraries/cufft/spread.hpp"

namespace warpschool::libraries {
namespace {

constexpr std::array kStatusTexts{
    WARPSCHOOL_STATUS(CUFFT_INVALID_PLAN, ""),   WARPSCHOOL_STATUS(CUFFT_INVALID_TYPE, ""),
    WARPSCHOOL_STATUS(CUFFT_INVALID_VALUE, ""),  WARPSCHOOL_STATUS(CUFFT_INTERNAL_ERROR, ""),
    WARPSCHOOL_STATUS(CUFFT_EXEC_FAILED, ""),    WARPSCHOOL_STATUS(CUFFT_INVALID_SIZE, ""),
    WARPSCHOOL_STATUS(CUFFT_ALLOC_FAILED, ""),   WARPSCHOOL_STATUS(CUFFT_SETUP_FAILED, ""),
    WARPSCHOOL_STATUS(CUFFT_INVALID_DEVICE, ""), WARPSCHOOL_STATUS(CUFFT_NOT_SUPPORTED, "")};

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
    const bool is_single = type == CUFFT_C2C || type == CUFFT_R2C || type == CUFFT_C2R;
    const cudaDataType pair = is_single ? CUDA_C_32F : CUDA_C_64F;
    return {type == CUFFT_R2C || type == CUFFT_D2Z ? part_of(pair) : pair,
            type == CUFFT_C2R || type == CUFFT_Z2D ? part_of(pair) : pair, std::move(sizes), batch};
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

Transform in_any_type(int rank, long long* n, long long* inembed, long long istride,
                      long long idist, cudaDataType from, long long* onembed, long long ostride,
                      long long odist, cudaDataType to, long long batch, cudaDataType execution) {
    if (part_of(from) != part_of(to) || part_of(from) != part_of(execution) ||
        !(is_complex(from) || is_complex(to))) {
        reject(CUFFT_INVALID_TYPE, phrase("library.mixed-types", call_name()),
               phrase("cufft.mixed-types.advice"));
    }
    Transform transform =
        in_many(rank, n, inembed, istride, idist, onembed, ostride, odist, CUFFT_C2C, batch);
    transform.from = from;
    transform.to = to;
    for (const std::int64_t size : transform.sizes) {
        if (bytes_of(part_of(from)) > 2 || std::has_single_bit(std::uint64_t(size))) continue;
        reject(CUFFT_NOT_SUPPORTED, phrase("cufft.short-size", call_name(), size));
    }
    return transform;
}

/// There is one for each of the plan's devices.
void give_work_sizes(const Plan& plan, std::size_t* work_size) {
    give("workSize", work_size, 0);
    for (std::size_t i = 1; i < plan.devices.size(); ++i) give("workSize", work_size + i, 0);
}

Plan made_of(Plan plan, const Transform& transform) {
    if (plan.is_spread()) require_spreadable(transform, std::ssize(plan.devices));
    if (plan.devices.empty()) plan.devices = {static_cast<int>(port().device())};
    plan.transform = transform;
    return plan;
}

/// The four functions that take one description of a transform.
template <auto Describe>
struct Planner;

template <class... Arguments, Transform (*Describe)(Arguments...)>
struct Planner<Describe> {
    static void plan(cufftHandle* handle, Arguments... arguments) {
        Objects<Plan>::create(handle, made_of({}, Describe(arguments...)));
    }

    static void estimate(Arguments... arguments, std::size_t* work_size) {
        Describe(arguments...);
        give("workSize", work_size, 0);
    }

    static void get_size(cufftHandle handle, Arguments... arguments, std::size_t* work_size) {
        const Plan& plan = Objects<Plan>::at(handle);
        give_work_sizes(made_of(plan, Describe(arguments...)), work_size);
    }

    static void make(cufftHandle handle, Arguments... arguments, std::size_t* work_size) {
        Plan& plan = Objects<Plan>::at(handle);
        if (plan.transform) reject(CUFFT_INVALID_PLAN, phrase("cufft.made-twice", call_name()));
        const Plan made = made_of(plan, Describe(arguments...));
        give_work_sizes(made, work_size);
        plan = made;
    }
};

/// The Xt functions take their last type after the size of the work area.
template <auto Function>
constexpr auto kTypeLast = [](cufftHandle handle, int rank, auto n, auto inembed, auto istride,
                              auto idist, auto from, auto onembed, auto ostride, auto odist,
                              auto to, auto batch, std::size_t* work_size, auto execution) {
    Function(handle, rank, n, inembed, istride, idist, from, onembed, ostride, odist, to, batch,
             execution, work_size);
};

void set_devices(cufftHandle handle, int count, const int* numbers) {
    Plan& plan = Objects<Plan>::at(handle);
    if (plan.transform) reject(CUFFT_INVALID_PLAN, phrase("cufft.made-twice", call_name()));
    if (count < 2 || count > kMostDevices)
        reject(phrase("cufft.device-count", call_name(), count, kMostDevices));
    require_pointer("whichGPUs", numbers);
    std::vector<int> devices;
    for (const std::int64_t number : take_sizes("whichGPUs", numbers, count)) {
        devices.push_back(static_cast<int>(number));
        if (static_cast<std::uint32_t>(devices.back()) < port().device_count()) continue;
        reject(CUFFT_INVALID_DEVICE, phrase("cufft.no-device", call_name(), number),
               phrase("cufft.no-device.advice"));
    }
    plan.devices = devices;
}

void set_plans_stream(cufftHandle handle, cudaStream_t stream) {
    Objects<Plan>::at(handle).chosen_stream = stream;
}

void get_work_size(cufftHandle handle, std::size_t* work_size) {
    transform_of(handle);
    give_work_sizes(Objects<Plan>::at(handle), work_size);
}

void get_fft_property(libraryPropertyType type, int* value) {
    const ChangedStatus wrong_type(CUFFT_INVALID_TYPE);
    get_property<CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH>(type, value);
}

constexpr auto kIgnoreSetting = [](cufftHandle handle, auto...) { Objects<Plan>::at(handle); };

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
WARPSCHOOL_ROUTINE(cufftXtMakePlanMany, kTypeLast<Planner<in_any_type>::make>);
WARPSCHOOL_ROUTINE(cufftXtGetSizeMany, kTypeLast<Planner<in_any_type>::get_size>);
WARPSCHOOL_ROUTINE(cufftXtSetGPUs, set_devices);
WARPSCHOOL_ROUTINE(cufftXtSetWorkArea, kIgnoreSetting);
WARPSCHOOL_ROUTINE(cufftXtSetWorkAreaPolicy, kIgnoreSetting);
WARPSCHOOL_ROUTINE(cufftCreate, create_object<Plan, cufftHandle>);
WARPSCHOOL_ROUTINE(cufftDestroy, Objects<Plan>::destroy<cufftHandle>);
WARPSCHOOL_ROUTINE(cufftGetSize, get_work_size);
WARPSCHOOL_ROUTINE(cufftSetWorkArea, kIgnoreSetting);
WARPSCHOOL_ROUTINE(cufftSetAutoAllocation, kIgnoreSetting);
WARPSCHOOL_ROUTINE(cufftSetStream, set_plans_stream);
WARPSCHOOL_ROUTINE(cufftGetVersion, get_version<CUFFT_VERSION>);
WARPSCHOOL_ROUTINE(cufftGetProperty, get_fft_property);
