// Allocates, copies and frees spread data.
#include "simulator/libraries/cufft/descriptors.hpp"

#include <deque>
#include <mutex>

#include "simulator/libraries/core/plain_call.hpp"

namespace warpschool::libraries::cufft {
namespace {

constexpr int kNatural = CUFFT_XT_FORMAT_INPLACE;
constexpr int kShuffled = CUFFT_XT_FORMAT_INPLACE_SHUFFLED;

/// What cufftXtMalloc has allocated.
struct Allocations {
    static constexpr const char* kWhat = "cudaLibXtDesc";
    static constexpr const char* kDestroyer = "cufftXtFree";
    static constexpr int kBadStatus = CUFFT_INTERNAL_ERROR;

    std::vector<void*> parts{};

    void release() const {
        for (const void* part : parts) port().release(part);
    }
};

Spread spread_of(cufftHandle handle, int status) {
    const Transform& transform = transform_of(handle);
    const Plan& plan = Objects<Plan>::at(handle);
    if (plan.is_spread()) return {transform, std::ssize(plan.devices)};
    reject(status, phrase("cufft.single-plan", call_name()), phrase("cufft.single-plan.advice"));
}

void allocate_spread(cufftHandle handle, const void* result, int format, cudaLibXtDesc* outer,
                     cudaXtDesc* inner) {
    require_on_host("descriptor", result);
    const SpreadCall call(handle, kUnnoticed);
    const Spread& spread = call.spread();
    const bool is_line = spread.kind() == Spread::Kind::Line;
    if (format == CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED && !spread.has_format(format))
        reject_format(CUFFT_INVALID_PLAN, "format", format);
    // NVIDIA's notices some formats that do not fit only when they are used.
    const int beyond =
        spread.kind() == Spread::Kind::Slabs ? int{CUFFT_FORMAT_UNDEFINED} : kNatural;
    if (!spread.has_format(format) && (format < 0 || format >= beyond))
        reject_format(CUFFT_INVALID_VALUE, "format", format);

    Allocations made;
    cudaXtDesc parts{};
    try {
        call.on_each_device([&](int i) {
            parts.GPUs[parts.nGPUs++] = static_cast<int>(port().device());
            if (is_line || spread.can_start_in(format))
                parts.size[i] = spread.room(is_line ? kNatural : format, i);
            if (parts.size[i] == 0) return;
            parts.data[i] =
                made.parts.emplace_back(port().allocate(parts.size[i], CUFFT_ALLOC_FAILED));
        });
    } catch (...) {
        made.release();
        throw;
    }
    give("descriptor", inner, parts);
    Objects<Allocations>::create(&outer->libDescriptor, made);
}

void free_spread(cudaLibXtDesc* descriptor) {
    void* const handle =
        descriptor != nullptr ? take("descriptor", descriptor).libDescriptor : nullptr;
    if (handle == nullptr) return;
    const Allocations made = Objects<Allocations>::at(handle);
    Objects<Allocations>::destroy(handle);
    made.release();
}

/// Copies between the parts and one array in the natural order.
void copy_pieces(const SpreadCall& call, const SpreadData& data, void* whole, bool to_parts,
                 cudaMemcpyKind kind) {
    call.on_each_device([&](int i) {
        char* near = data.part(i);
        for (const auto& [start, width, height, pitch] : call.spread().part(data.format, i)) {
            if (width == 0) continue;
            char* const far = static_cast<char*>(whole) + start;
            port().copy(to_parts ? near : far, to_parts ? width : pitch, to_parts ? far : near,
                        to_parts ? pitch : width, width, height, kind, nullptr,
                        CUFFT_INTERNAL_ERROR);
            near += width * height;
        }
        port().submit(
            nullptr, [](RoutineMemory&) {}, true);
    });
}

void copy_with_host(const SpreadCall& call, void* descriptor, void* host, bool is_upload) {
    const char* const name = is_upload ? "dstPointer" : "srcPointer";
    const SpreadData data = call.data(name, descriptor, CUFFT_INTERNAL_ERROR);
    const Spread& spread = call.spread();
    const int format = data.format;
    if (spread.kind() == Spread::Kind::Line) {
        const int other = is_upload ? CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED : kShuffled;
        if (!spread.has_format(format) || (format != kNatural && format != other))
            reject_format(CUFFT_INVALID_TYPE, name, format);
    } else if (!spread.has_format(format) ||
               (spread.is_real_plane() && spread.can_start_in(format) != is_upload)) {
        reject_format(CUFFT_INTERNAL_ERROR, name, format);
    }
    if (data.is_empty())
        reject_format(is_upload ? CUFFT_INTERNAL_ERROR : CUFFT_INVALID_VALUE, name, format);
    if (host == nullptr) {
        port().fail(CUFFT_INTERNAL_ERROR, FindingKind::BadPointer,
                    phrase("library.null", call_name(),
                           phrase("library.thing", is_upload ? "srcPointer" : "dstPointer")),
                    phrase("pointer.unset-advice"));
    }
    copy_pieces(call, data, host, is_upload,
                is_upload ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost);
}

/// Such a copy only puts a shuffled result into the natural order.
void reorder(const SpreadCall& call, void* target, void* source) {
    SpreadData to = call.data("dstPointer", target, CUFFT_INTERNAL_ERROR);
    const SpreadData from = call.data("srcPointer", source, CUFFT_INTERNAL_ERROR);
    const Spread& spread = call.spread();
    if (target == source) reject(phrase("cufft.same-descriptor", call_name()));
    if (spread.kind() == Spread::Kind::Batch) {
        reject(kUnnoticed, phrase("cufft.batch-copy", call_name()),
               phrase("cufft.batch-copy.advice"));
    }
    if (spread.kind() == Spread::Kind::Line) {
        if (from.format != kShuffled) reject_format(CUFFT_INVALID_TYPE, "srcPointer", from.format);
    } else if (to.is_empty() &&
               (from.is_empty() || (from.format == kShuffled && to.format == kNatural))) {
        reject_format(CUFFT_INVALID_VALUE, "dstPointer", to.format);
    } else if (from.format != kShuffled || from.is_empty() || spread.is_real_plane()) {
        reject_format(CUFFT_INTERNAL_ERROR, "srcPointer", from.format);
    } else if (to.format != kNatural) {
        reject_format(CUFFT_INTERNAL_ERROR, "dstPointer", to.format);
    }
    to.format = kNatural;
    void* const whole = port().allocate(spread.bytes(kNatural), CUFFT_ALLOC_FAILED);
    copy_pieces(call, from, whole, false, cudaMemcpyDeviceToDevice);
    copy_pieces(call, to, whole, true, cudaMemcpyDeviceToDevice);
    port().release(whole);
    to.set_format(kNatural);
}

void copy_spread(cufftHandle handle, void* target, void* source, cufftXtCopyType type) {
    const SpreadCall call(handle, kUnnoticed);
    require_among(
        "type", type,
        {CUFFT_COPY_HOST_TO_DEVICE, CUFFT_COPY_DEVICE_TO_HOST, CUFFT_COPY_DEVICE_TO_DEVICE});
    call.wait_for_stream();
    if (type == CUFFT_COPY_HOST_TO_DEVICE) return copy_with_host(call, target, source, true);
    if (type == CUFFT_COPY_DEVICE_TO_HOST) return copy_with_host(call, source, target, false);
    reorder(call, target, source);
}

void query_plan(cufftHandle handle, void* result, cufftXtQueryType type) {
    const Spread spread = spread_of(handle, CUFFT_INVALID_PLAN);
    require_among("queryType", type, {CUFFT_QUERY_1D_FACTORS});
    if (spread.kind() != Spread::Kind::Line)
        reject(CUFFT_INVALID_PLAN, phrase("cufft.no-factors", call_name()));
    give("queryStruct", static_cast<cufftXt1dFactors*>(result), spread.factors());
}

/// In the program's process. It is never freed, so that a use after cufftXtFree is found.
cudaLibXtDesc* new_descriptor(int format) {
    static std::mutex mutex;
    static auto* const all = new std::deque<std::pair<cudaLibXtDesc, cudaXtDesc>>;
    const std::lock_guard lock(mutex);
    auto& [outer, inner] = all->emplace_back();
    inner.nGPUs = 1;  // For a plan on one device, it stays one empty part.
    outer = {0, &inner, LIB_FORMAT_CUFFT, format, nullptr};
    return &outer;
}

}  // namespace

SpreadCall::SpreadCall(cufftHandle handle, int status)
    : spread_(spread_of(handle, status)), plan_(Objects<Plan>::at(handle)) {}

SpreadData SpreadCall::data(const char* name, void* descriptor, int status) const {
    if (descriptor == nullptr)
        reject(status, phrase("library.null", call_name(), phrase("library.thing", name)));
    auto* const address = static_cast<cudaLibXtDesc*>(descriptor);
    const cudaLibXtDesc outer = take(name, address);
    const cudaXtDesc parts = take(name, outer.descriptor);
    if (parts.nGPUs != std::ssize(plan_.devices))
        reject(phrase("cufft.other-devices", call_name(), name, parts.nGPUs, plan_.devices.size()));
    return {address, outer.subFormat, parts};
}

void SpreadCall::on_each_device(const std::function<void(int)>& visit) const {
    for (int i = 0; i < std::ssize(plan_.devices); ++i)
        port().on_device(plan_.devices[i], [&] { visit(i); });
}

void SpreadCall::wait_for_stream() const {
    if (plan_.chosen_stream != nullptr) on_each_device([](int) { port().wait_for_device(); });
}

void reject_format(int status, const char* name, int format) {
    reject(status, phrase("cufft.format", call_name(), name, format),
           phrase("cufft.format.advice"));
}

}  // namespace warpschool::libraries::cufft

using namespace warpschool::libraries;
using namespace warpschool::libraries::cufft;

WARPSCHOOL_ROUTINE(cufftXtFree, free_spread);
WARPSCHOOL_ROUTINE(cufftXtMemcpy, copy_spread);
WARPSCHOOL_ROUTINE(cufftXtQueryPlan, query_plan);

WARPSCHOOL_PLAIN_EXPORT cufftResult cufftXtMalloc(cufftHandle plan, cudaLibXtDesc** descriptor,
                                                  cufftXtSubFormat format) {
    cudaLibXtDesc* const made = new_descriptor(format);
    static constexpr char kName[] = "cufftXtMalloc";
    const int status =
        call_device<kName, allocate_spread>(plan, descriptor, format, made, made->descriptor);
    if (status == CUFFT_SUCCESS) *descriptor = made;
    return static_cast<cufftResult>(status);
}
