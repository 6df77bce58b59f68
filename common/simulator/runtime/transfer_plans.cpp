// The half of Transfers that checks a call's arguments.
#include <limits>

#include "simulator/runtime/allocator.hpp"
#include "simulator/runtime/failure.hpp"
#include "simulator/runtime/transfers.hpp"

namespace warpschool::runtime {
namespace {

constexpr std::uint64_t kTooMany = std::numeric_limits<std::uint64_t>::max();

constexpr std::uint64_t kLargestHostArray = std::uint64_t{1} << 47U;

/// The bytes from the first of a box to its last.
std::uint64_t span_of(const Side& side, Extent extent) {
    std::uint64_t rows = 0;
    std::uint64_t slices = 0;
    std::uint64_t span = 0;
    const bool overflows = __builtin_mul_overflow(side.pitch, extent.height - 1, &rows) ||
                           __builtin_mul_overflow(side.slice_pitch, extent.depth - 1, &slices) ||
                           __builtin_add_overflow(rows, slices, &span) ||
                           __builtin_add_overflow(span, extent.width, &span);
    return overflows ? kTooMany : span;
}

bool is_empty(Extent extent) {
    return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

bool is_on_device(const Side& side) {
    return side.allocation != nullptr && !is_host_visible(*side.allocation);
}

bool is_managed(const Side& side) {
    return side.allocation != nullptr && side.allocation->info.kind == trace::MemoryKind::Managed;
}

bool is_on_host(const Side& side) { return !is_on_device(side) && !is_managed(side); }

bool says_from_device(cudaMemcpyKind direction) {
    return direction == cudaMemcpyDeviceToHost || direction == cudaMemcpyDeviceToDevice;
}

bool says_to_device(cudaMemcpyKind direction) {
    return direction == cudaMemcpyHostToDevice || direction == cudaMemcpyDeviceToDevice;
}

trace::Phrase contradiction(const Copy& copy, cudaMemcpyKind direction) {
    const auto place = [](bool on_device) {
        return on_device ? phrase("copy.device") : phrase("copy.host");
    };
    return phrase("copy.direction", this_call().name(), place(says_from_device(direction)),
                  place(says_to_device(direction)), place(!is_on_host(copy.from)),
                  place(!is_on_host(copy.to)));
}

void check_pitch(const Side& side, Extent extent, cudaError_t code) {
    const bool is_one_row = extent.height == 1 && extent.depth == 1;
    if (side.pitch >= extent.width || (is_one_row && side.pitch == 0)) return;
    fail(is_one_row ? cudaErrorInvalidValue : code, trace::FindingKind::Api,
         phrase("copy.pitch", this_call().name(), extent.width, side.pitch),
         phrase("copy.pitch.advice"));
}

[[noreturn]] void fail_out_of_bounds(const machine::Allocation& allocation, std::uint64_t address,
                                     std::uint64_t bytes, std::string_view verb) {
    const std::uint64_t start = allocation.info.address;
    const std::string_view call = this_call().name();
    const trace::Phrase memory = allocation_name(allocation.info);
    fail(cudaErrorInvalidValue, trace::FindingKind::OutOfBounds,
         address < start ? phrase("copy.underrun", call, verb, bytes, start - address, memory)
                         : phrase("copy.overrun", call, verb, bytes, address - start, memory),
         phrase("copy.overrun.advice"), &allocation);
}

/// A copy is carried out by whichever device has the rights.
void require_rights(const machine::Allocation& allocation, std::uint64_t address,
                    std::uint64_t bytes, std::string_view verb) {
    if (allocation.rights == nullptr) return;
    const auto denial =
        allocation.rights->deny(address - allocation.info.address, bytes, ~0U, verb == "writes");
    if (!denial) return;
    fail(cudaErrorInvalidValue, trace::FindingKind::BadPointer,
         phrase("mapping.denied", this_call().name(), verb, denial->offset,
                allocation_name(allocation.info), denial->why),
         phrase("mapping.denied.advice", denial->why), &allocation);
}

}  // namespace

Side Transfers::resolve(Side side, Extent extent, std::string_view verb) const {
    const std::string_view call = this_call().name();
    const bool is_device = memory_.is_device_address(side.address);
    side.allocation = is_device ? memory_.find_near(side.address) : memory_.find(side.address);
    if (side.address == 0 || (is_device && side.allocation == nullptr)) {
        fail(cudaErrorInvalidValue, trace::FindingKind::BadPointer,
             phrase("copy.bad-pointer", call, verb, is_device), phrase("copy.bad-pointer.advice"));
    }
    // No array of the host wraps round, and its rows are moved one by one.
    require(side.allocation != nullptr || span_of(side, extent) < kLargestHostArray);
    if (side.allocation == nullptr) return side;

    const machine::Allocation& allocation = *side.allocation;
    // Graph memory has to be alive only when the work runs.
    if (allocation.freed && !allocation.is_reserved) {
        fail(cudaErrorInvalidValue, trace::FindingKind::UseAfterFree,
             phrase("copy.freed", call, verb, allocation_name(allocation.info)),
             phrase("copy.freed.advice"), &allocation);
    }
    if (allocation.info.kind == trace::MemoryKind::Heap) {
        fail(cudaErrorInvalidValue, trace::FindingKind::Api, phrase("copy.heap", call, verb),
             phrase("copy.heap.advice"), &allocation);
    }
    const std::uint64_t span = span_of(side, extent);
    if (!allocation.contains(side.address) ||
        span > allocation.info.address + allocation.info.bytes - side.address) {
        fail_out_of_bounds(allocation, side.address, span, verb);
    }
    require_rights(allocation, side.address, span, verb);
    return side;
}

Side Transfers::inside(const machine::Allocation& variable, std::uint64_t offset,
                       std::uint64_t bytes) {
    const std::uint64_t address = variable.info.address + offset;
    if (offset > variable.info.bytes || bytes > variable.info.bytes - offset) {
        fail_out_of_bounds(variable, address, bytes, "copies");
    }
    return {address};
}

Copy Transfers::plan_copy(Side to, Side from, Extent extent, cudaMemcpyKind direction) const {
    if (is_empty(extent)) return {to, from, {}};
    require(static_cast<unsigned>(direction) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
    const cudaError_t bad_pitch =
        this_call().api() == Api::Runtime ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue;
    check_pitch(to, extent, bad_pitch);
    check_pitch(from, extent, bad_pitch);
    Copy copy{resolve(to, extent, "writes"), resolve(from, extent, "reads"), extent};
    if ((says_from_device(direction) && copy.from.allocation == nullptr) ||
        (says_to_device(direction) && copy.to.allocation == nullptr)) {
        fail(cudaErrorInvalidValue, trace::FindingKind::Api, contradiction(copy, direction),
             phrase("copy.direction.advice"));
    }
    return copy;
}

std::optional<trace::Finding> Transfers::doubt_direction(const Copy& copy,
                                                         cudaMemcpyKind direction) {
    const bool agrees = (says_from_device(direction) || !is_on_device(copy.from)) &&
                        (says_to_device(direction) || !is_on_device(copy.to));
    if (agrees || direction == cudaMemcpyDefault) return std::nullopt;
    return trace::Finding{trace::FindingKind::Api,
                          trace::Severity::Warning,
                          contradiction(copy, direction),
                          {this_call().location()},
                          phrase("copy.direction.lenient-advice", phrase("copy.direction.advice"))};
}

Fill Transfers::plan_fill(Side to, Extent extent, std::uint32_t value, unsigned value_bytes) const {
    if (is_empty(extent)) return {to, {}};
    require(to.address % value_bytes == 0);
    check_pitch(to, extent, cudaErrorInvalidValue);
    const Fill fill{resolve(to, extent, "writes"), extent, value, value_bytes};
    if (fill.to.allocation == nullptr) {
        fail(cudaErrorInvalidValue, trace::FindingKind::Api,
             phrase("fill.host-memory", this_call().name()), phrase("fill.host-memory.advice"));
    }
    return fill;
}

void require_direction(cudaMemcpyKind direction, cudaMemcpyKind usual) {
    require(direction == usual || direction == cudaMemcpyDeviceToDevice ||
                direction == cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection);
}

bool blocks_host(const Copy& copy, bool is_async) {
    if (copy.extent.width == 0) return false;
    if (!is_async) return !is_on_device(copy.to) || !is_on_device(copy.from);
    // Pageable memory is staged: a source at once, and a destination only when the data is there.
    return copy.to.allocation == nullptr || (is_on_host(copy.to) && is_on_host(copy.from));
}

bool is_staged_upload(const Copy& copy) {
    return copy.from.allocation == nullptr && is_on_device(copy.to);
}

bool is_between_devices(const Copy& copy) {
    return is_on_device(copy.to) && is_on_device(copy.from) &&
           copy.to.allocation->info.device != copy.from.allocation->info.device;
}

bool blocks_host(const Fill& fill, bool is_async) {
    return fill.extent.width != 0 && !is_async && !is_on_device(fill.to);
}

}  // namespace warpschool::runtime
