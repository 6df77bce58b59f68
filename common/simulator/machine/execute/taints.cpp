#include "simulator/machine/execute/taints.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/machine/execute/emit_fault.hpp"
#include "simulator/machine/execute/warp.hpp"
#include "simulator/machine/execute/worker.hpp"

namespace warpschool::machine {
namespace {

std::uint64_t width_mask(RegisterRef target) { return low_bits(std::max(target.bytes * 8, 1)); }

/// Scatters the numbers, so that no short sum of some names equals another.
Unknown name_of_term(std::uint64_t number) {
    constexpr std::uint64_t kOddFactor = 0x9E3779B97F4A7C15U;
    for (int round = 0; round < 3; ++round) {
        number *= kOddFactor;
        number ^= number >> 32U;
    }
    return number;
}

std::uint64_t value_at(std::span<const std::byte> place) {
    std::uint64_t value = 0;
    std::memcpy(&value, place.data(), place.size());
    return value;
}

}  // namespace

void Taints::reset() {
    if (any()) std::fill(lanes_.begin(), lanes_.end(), 0);
    tainted_registers_ = 0;
    if (!stacked_.empty()) stacked_.clear();
}

std::uint64_t Taints::bits_of(RegisterRef source, unsigned lane) const {
    const std::size_t index = source.slot / kSlotAlignment;
    if (!any() || !has_lane(lanes_[index], lane)) return 0;
    return marks_[index]->bits[lane] & width_mask(source);
}

LaneMask Taints::lanes_within_width(RegisterRef source, LaneMask marked) const {
    for (const unsigned lane : EachLane(marked)) {
        if (bits_of(source, lane) == 0) marked &= ~lane_bit(lane);
    }
    return marked;
}

void Taints::set(Slot target, unsigned lane, std::uint64_t bits, Taint taint, Unknown unknown) {
    if (bits == 0) return;
    lanes_.resize(slots_);
    marks_.resize(slots_);
    const std::size_t index = target / kSlotAlignment;
    if (!marks_[index]) marks_[index] = std::make_unique<Marks>();
    if (lanes_[index] == 0) ++tainted_registers_;
    lanes_[index] |= lane_bit(lane);
    marks_[index]->bits[lane] = bits;
    marks_[index]->taints[lane] = taint;
    marks_[index]->unknowns[lane] = unknown != 0 ? unknown : name_of_term(++terms_);
}

void Taints::spoil(RegisterRef target, LaneMask lanes, Taint taint) {
    for (const unsigned lane : EachLane(lanes)) set(target.slot, lane, width_mask(target), taint);
}

void Taints::note_stacked(std::span<const std::byte> place, Unknown unknown) {
    stacked_[place.data()] = {value_at(place), place.size(), unknown};
}

Unknown Taints::unknown_of_stacked(std::span<const std::byte> place) {
    Stacked& known = stacked_[place.data()];
    if (known.bytes != place.size() || known.value != value_at(place))
        known = {value_at(place), place.size(), name_of_term(++terms_)};
    return known.unknown;
}

void Taints::copy_stacked(const std::byte* to, std::span<const std::byte> from) {
    if (stacked_.empty()) return;
    for (std::size_t offset = 0; offset < from.size(); offset += sizeof(std::uint32_t)) {
        const auto known = stacked_.find(&from[offset]);
        if (known == stacked_.end()) continue;
        const Stacked copy = known->second;
        stacked_[to + offset] = copy;
    }
}

void require_defined(Warp& warp, const Instruction& instruction, RegisterRef source, LaneMask lanes,
                     ValueUse use) {
    const LaneMask undefined = warp.taints().lanes_of(source, lanes);
    if (undefined == 0) return;
    emit_undefined_use(warp, instruction,
                       warp.taints().taint_of(source.slot, first_lane(undefined)), undefined, use);
}

void emit_undefined_use(Warp& warp, const Instruction& instruction, Taint taint, LaneMask lanes,
                        ValueUse use) {
    const Origin& origin = warp.worker().grid().memory.origins().at(taint.origin);
    emit_fault(warp, instruction.index, first_lane(lanes),
               fault::UndefinedUse{&origin, use, lanes});
}

}  // namespace warpschool::machine
