#include "simulator/observers/footprints.hpp"

#include <algorithm>

namespace warpschool::observers {
namespace {

void add_bytes(const machine::Access& access, machine::ByteSet& bytes) {
    access.visit_stretches(
        [&](std::uint64_t offset, std::uint64_t count) { bytes.add(offset, count); });
}

void add_access(const machine::Access& access, TouchedBytes& touched) {
    touched.instruction = std::min(touched.instruction, access.operation->instruction);
    add_bytes(access, touched.bytes);
}

void merge_touched(TouchedBytes& ours, TouchedBytes& theirs) {
    ours.bytes.merge(std::move(theirs.bytes));
    ours.instruction = std::min(ours.instruction, theirs.instruction);
}

}  // namespace

void Footprints::on_block_start(machine::BlockId block) {
    if (block.seat >= by_seat_.size()) by_seat_.resize(block.seat + 1);
    by_seat_[block.seat] = {};
}

void Footprints::on_block_end(machine::BlockId block) {
    for (const machine::LaneMask lanes : by_seat_[block.seat].loading)
        loading_threads_ += machine::lane_count(lanes);
    for (const machine::LaneMask lanes : by_seat_[block.seat].storing)
        storing_threads_ += machine::lane_count(lanes);
}

void Footprints::on_access(const machine::Access& access) {
    const machine::Region& region = *access.region;
    if (region.allocation == nullptr) return;
    if (region.index >= by_region_.size()) by_region_.resize(region.index + 1);
    AllocationUse*& use = by_region_[region.index];
    if (use == nullptr) use = &uses_[region.allocation->info.id];

    const machine::AccessKind kind = access.operation->kind;
    BusyLanes& busy = by_seat_[access.block.seat];
    use->only_atomic &= access.operation->strength == machine::Strength::Signal;
    if (access.operation->purpose == machine::Purpose::Wait) add_bytes(access, use->awaited);
    use->has_volatile_stores |= kind == machine::AccessKind::Store &&
                                access.operation->declared == machine::Strength::Volatile;
    if (kind != machine::AccessKind::Store) {
        add_access(access, use->read);
        busy.loading[access.warp] |= access.lanes;
    }
    if (kind != machine::AccessKind::Load) {
        add_access(access, use->written);
        busy.storing[access.warp] |= access.lanes;
    }
}

void Footprints::merge(Footprints& other) {
    for (auto& [allocation, theirs] : other.uses_) {
        AllocationUse& ours = uses_[allocation];
        merge_touched(ours.read, theirs.read);
        merge_touched(ours.written, theirs.written);
        ours.only_atomic &= theirs.only_atomic;
        ours.awaited.merge(std::move(theirs.awaited));
        ours.has_volatile_stores |= theirs.has_volatile_stores;
    }
    loading_threads_ += other.loading_threads_;
    storing_threads_ += other.storing_threads_;
}

}  // namespace warpschool::observers
