#include "simulator/machine/execute/locator.hpp"

#include <algorithm>
#include <utility>

#include "simulator/machine/addresses.hpp"
#include "simulator/machine/execute/bad_accesses.hpp"
#include "simulator/machine/execute/block.hpp"
#include "simulator/machine/execute/worker.hpp"

namespace warpschool::machine {
namespace {

// The lanes of one access lie within this distance of the first, so that deltas fit 32 bits.
constexpr std::uint64_t kDeltaReach = std::uint64_t{1} << 30U;

}  // namespace

Locator::Locator(Warp& warp, const Instruction& instruction, const MemoryOperation& operation,
                 LaneMask lanes)
    : warp_(warp),
      operation_(operation),
      provenance_(warp.worker().regions().provenance_of(operation)),
      bias_(operation.offset + window_of(operation.space)) {
    if (operation.narrow_address) {
        narrow_ = warp.registers().cells<std::uint32_t>(operation.address);
    } else {
        wide_ = warp.registers().cells<std::uint64_t>(operation.address);
    }
    keeps_shape_ = true;
    begin(instruction, lanes, operation.bytes);
}

Locator::Locator(Warp& warp, const Instruction& instruction, const MemoryOperation& operation,
                 LaneMask lanes, const Lanes<std::uint64_t>& addresses, unsigned bytes,
                 bool is_first)
    : warp_(warp),
      operation_(operation),
      provenance_(warp.worker().regions().provenance_of(operation)),
      wide_(addresses.data()),
      is_first_(is_first) {
    begin(instruction, lanes, bytes);
}

void Locator::begin(const Instruction& instruction, LaneMask lanes, unsigned bytes) {
    rest_ = lanes;
    access_.operation = &operation_;
    access_.instruction = &instruction;
    access_.registers = warp_.registers();
    access_.block = warp_.block().id();
    access_.warp = warp_.index();
    access_.bytes = bytes;
}

bool Locator::next() {
    while (rest_ != 0) {
        if (!locate_quickly() && !locate_first_lane()) continue;
        rest_ &= ~access_.lanes;
        access_.is_first = std::exchange(is_first_, false);
        if (keeps_shape_)
            warp_.worker().regions().learn_from(access_, access_.is_first && rest_ == 0);
        if (access_.region->space != ptx::Space::Local)
            warp_.note_access(operation_, access_.lanes);
        warp_.worker().notify(access_);
        return true;
    }
    return false;
}

std::uint64_t Locator::address_of(unsigned lane) const {
    if (wide_ != nullptr) return wide_[lane] + bias_;
    return window_of(operation_.space) + static_cast<std::uint32_t>(narrow_[lane] + bias_);
}

// All the lanes that are left go, aligned, to the region that this instruction used last.
bool Locator::locate_quickly() {
    const Region* region = provenance_.recent;
    if (region == nullptr || !region->holds(address_of(first_lane(rest_)), access_.bytes) ||
        !measure(rest_)) {
        return false;
    }
    if (((access_.address | delta_bits_) & (access_.bytes - 1)) != 0) return false;
    if (!region->holds(access_.address + access_.low, access_.span_bytes())) return false;
    enter(*region);
    return true;
}

// Takes the first lane that is left, with all that go where it does; or reports it.
bool Locator::locate_first_lane() {
    const unsigned first = first_lane(rest_);
    const std::uint64_t address = address_of(first);
    if (space_at(address) == ptx::Space::Local) return locate_on_stacks();
    const Region* region = warp_.worker().regions().at(address);
    if (!is_valid(region, address)) {
        rest_ &= ~lane_bit(first);
        turn_down_access(warp_, operation_, provenance_, {first, address, access_.bytes});
        return false;
    }
    LaneMask lanes = 0;
    for (const unsigned lane : EachLane(rest_)) {
        const std::uint64_t other = address_of(lane);
        const bool is_near = other - address + kDeltaReach < 2 * kDeltaReach;
        if (is_near && other % access_.bytes == 0 && region->holds(other, access_.bytes) &&
            !is_denied(*region, other, operation_.kind, warp_.worker().grid().config))
            lanes |= lane_bit(lane);
    }
    provenance_.recent = region->has_rights() ? nullptr : region;
    measure(lanes);
    enter(*region);
    return true;
}

bool Locator::is_valid(const Region* region, std::uint64_t address) const {
    if (region == nullptr || !region->holds(address, access_.bytes) || address % access_.bytes != 0)
        return false;
    if (operation_.kind != AccessKind::Load && is_read_only(*region)) return false;
    if (is_on_closed_device(*region, warp_.worker().grid().config)) return false;
    if (is_denied(*region, address, operation_.kind, warp_.worker().grid().config)) return false;
    const std::vector<const Region*>& meant = provenance_.regions;
    return !provenance_.is_known() || std::find(meant.begin(), meant.end(), region) != meant.end();
}

// What holds for one lane then holds for all.
bool Locator::is_one_place_on_stacks() {
    if (!measure(rest_) || access_.low != access_.high) return false;
    return std::ranges::all_of(provenance_.local_arrays, [&](const Root* array) {
        const auto* frames = warp_.registers().cells<std::uint64_t>(array->frame);
        return (rest_ & ~lanes_holding(frames, frames[first_lane(rest_)])) == 0;
    });
}

bool Locator::locate_on_stacks() {
    const Region& stacks = warp_.worker().regions().stacks();
    const auto in_array = [&](const Root* array, unsigned lane, std::uint64_t address) {
        const std::uint64_t offset = address - local_array_address(warp_, *array, lane);
        return offset < array->bytes && access_.bytes <= array->bytes - offset;
    };
    const bool is_uniform = is_one_place_on_stacks();
    LaneMask lanes = 0;
    for (const unsigned lane : EachLane(rest_)) {
        const std::uint64_t address = address_of(lane);
        if (space_at(address) != ptx::Space::Local) continue;
        bool is_meant = !provenance_.is_known();
        for (const Root* array : provenance_.local_arrays)
            is_meant = is_meant || in_array(array, lane, address);
        if (is_meant && stacks.holds(address, access_.bytes) &&
            (address & (access_.bytes - 1)) == 0) {
            lanes |= is_uniform ? rest_ : lane_bit(lane);
            if (is_uniform) break;
        } else {
            rest_ &= ~lane_bit(lane);
            turn_down_access(warp_, operation_, provenance_, {lane, address, access_.bytes});
        }
    }
    if (lanes == 0) return false;

    // Each thread has a stack of its own at the same addresses.
    const unsigned first = first_lane(lanes);
    access_.address = address_of(first);
    if (!is_uniform) measure(lanes);
    const auto stack_bytes = static_cast<std::uint32_t>(stacks.bytes);
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        access_.delta[lane] += static_cast<std::int32_t>(
            (lanes & kLaneBits[lane]) != 0 ? (lane - first) * stack_bytes : 0);
    }
    measure_deltas(lanes);
    enter(stacks);
    access_.base += (warp_.index() * kWarpSize + first) * stacks.bytes;
    return true;
}

bool Locator::measure(LaneMask lanes) {
    const unsigned first = first_lane(lanes);
    access_.address = address_of(first);
    std::int32_t* __restrict deltas = access_.delta.data();
    std::uint32_t far = 0;
    if (wide_ != nullptr) {
        const std::uint64_t* __restrict addresses = wide_;
        const std::uint64_t lowest = addresses[first] - kDeltaReach;
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            const std::uint32_t taken = (lanes & kLaneBits[lane]) != 0 ? ~0U : 0;
            const std::uint64_t distance = addresses[lane] - lowest;
            const auto near = static_cast<std::uint32_t>(distance);
            far |= (static_cast<std::uint32_t>(distance >> 32U) | near >> 31U) & taken;
            deltas[lane] =
                static_cast<std::int32_t>((near - static_cast<std::uint32_t>(kDeltaReach)) & taken);
        }
    } else {
        const std::uint32_t* __restrict addresses = narrow_;
        const std::uint32_t origin = addresses[first];
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            const std::uint32_t taken = (lanes & kLaneBits[lane]) != 0 ? ~0U : 0;
            const std::uint32_t delta = (addresses[lane] - origin) & taken;
            far |= (delta + static_cast<std::uint32_t>(kDeltaReach)) >> 31U;
            deltas[lane] = static_cast<std::int32_t>(delta);
        }
    }
    if (far != 0) return false;
    measure_deltas(lanes);
    return true;
}

void Locator::measure_deltas(LaneMask lanes) {
    const unsigned first = first_lane(lanes);
    const unsigned shift = std::countr_zero(access_.bytes);
    std::int32_t low = 0;
    std::int32_t high = 0;
    std::uint32_t bits = 0;
    std::uint32_t irregular = 0;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const std::int32_t delta = access_.delta[lane];
        const std::uint32_t taken = (lanes & kLaneBits[lane]) != 0 ? ~0U : 0;
        low = std::min(low, delta);
        high = std::max(high, delta);
        bits |= static_cast<std::uint32_t>(delta);
        irregular |= (static_cast<std::uint32_t>(delta) ^ ((lane - first) << shift)) & taken;
    }
    const LaneMask packed = lanes >> first;
    access_.lanes = lanes;
    access_.low = low;
    access_.high = high;
    access_.is_contiguous = irregular == 0 && (packed & (packed + 1)) == 0;
    delta_bits_ = bits;
}

void Locator::enter(const Region& region) {
    access_.region = &region;
    access_.base = access_.address - region.address + region.start;
    access_.storage = &warp_.block().storage_of(region);
}

}  // namespace warpschool::machine
