#include "simulator/observers/footprints.hpp"

#include <algorithm>
#include <utility>

namespace warpschool::observers {
namespace {

[[gnu::noinline]] void add_scattered(const machine::Access& access, machine::ByteSet& bytes) {
    if (access.shape != nullptr && access.shape->stretches.size() < machine::kWarpSize / 2) {
        access.visit_stretches(
            [&](std::uint64_t offset, std::uint64_t count) { bytes.add(offset, count); });
    } else {
        // A lane that takes no part stands for the first.
        bytes.add_values(access.base, access.delta, access.bytes);
    }
}

void add_bytes(const machine::Access& access, machine::ByteSet& bytes) {
    if (!access.is_contiguous && access.low != access.high) return add_scattered(access, bytes);
    bytes.add(access.base, access.span_bytes());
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
    const BusyLanes& busy = by_seat_[block.seat];
    for (unsigned warp = 0; warp < warps_; ++warp) {
        loading_threads_ += machine::lane_count(busy.loading[warp]);
        storing_threads_ += machine::lane_count(busy.storing[warp]);
    }
    if (std::exchange(stops_at_overlap_, false) && has_overlap()) throw machine::NeedsOneCore{};
}

void Footprints::on_access(const machine::Access& access) {
    if (access.region->allocation != nullptr) note_access(access);
}

void Footprints::on_burst(const machine::Access& first, const machine::Burst& burst) {
    if (first.region->allocation != nullptr)
        first.visit_burst(burst, [&](const machine::Access& access) { note_access(access); });
}

[[gnu::noinline]] void Footprints::note_access(const machine::Access& access) {
    const machine::MemoryOperation& operation = *access.operation;
    if (by_operation_[operation.index].region != access.region) note_target(access);
    AllocationUse& use = *by_operation_[operation.index].use;
    BusyLanes& busy = by_seat_[access.block.seat];
    warps_ = std::max(warps_, access.warp + 1);
    if (operation.purpose == machine::Purpose::Wait) add_scattered(access, use.awaited);
    if (operation.kind != machine::AccessKind::Store) {
        add_bytes(access, use.read.bytes);
        busy.loading[access.warp] |= access.lanes;
    }
    if (operation.kind != machine::AccessKind::Load) {
        add_bytes(access, use.written.bytes);
        busy.storing[access.warp] |= access.lanes;
        use.stored_bytes += machine::lane_count(access.lanes) * access.bytes;
    }
}

[[gnu::noinline]] void Footprints::note_target(const machine::Access& access) {
    const machine::MemoryOperation& operation = *access.operation;
    AllocationUse& use = uses_[access.region->allocation->info.id];
    by_operation_[operation.index] = {access.region, &use};
    use.seems_one_way = access.region->seems_one_way;
    use.only_atomic &= operation.strength == machine::Strength::Signal;
    use.has_volatile_stores |= operation.kind == machine::AccessKind::Store &&
                               operation.declared == machine::Strength::Volatile;
    if (operation.kind != machine::AccessKind::Store)
        use.read.instruction = std::min(use.read.instruction, operation.instruction);
    if (operation.kind != machine::AccessKind::Load)
        use.written.instruction = std::min(use.written.instruction, operation.instruction);
}

bool Footprints::has_overlap() const {
    return std::ranges::any_of(uses_, [](const auto& entry) {
        const AllocationUse& use = entry.second;
        return use.seems_one_way && (use.written.bytes.count() != use.stored_bytes ||
                                     use.written.bytes.first_common(use.read.bytes));
    });
}

void Footprints::merge(Footprints& other) {
    for (auto& [allocation, theirs] : other.uses_) {
        AllocationUse& ours = uses_[allocation];
        merge_touched(ours.read, theirs.read);
        merge_touched(ours.written, theirs.written);
        ours.seems_one_way |= theirs.seems_one_way;
        ours.stored_bytes += theirs.stored_bytes;
        ours.only_atomic &= theirs.only_atomic;
        ours.awaited.merge(std::move(theirs.awaited));
        ours.has_volatile_stores |= theirs.has_volatile_stores;
    }
    loading_threads_ += other.loading_threads_;
    storing_threads_ += other.storing_threads_;
}

}  // namespace warpschool::observers
