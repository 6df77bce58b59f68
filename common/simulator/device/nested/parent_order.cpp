#include "simulator/device/nested/parent_order.hpp"

#include <algorithm>
#include <unordered_set>

namespace warpschool::device {

using machine::kWarpSize;

void ParentOrder::on_sync(const machine::Sync& sync) {
    using Kind = machine::Sync::Kind;
    Seat& seat = seat_of(sync.block);
    ++now_;
    if (sync.kind == Kind::Fence) seat.fence = now_;
    if (sync.kind == Kind::BlockBarrier || sync.kind == Kind::BarrierRelease) {
        seat.barrier = now_;
        for (const std::uint32_t launch : seat.new_launches) launches_[launch].next_barrier = now_;
        seat.new_launches.clear();
    }
    const bool orders_stores = sync.kind == Kind::WarpBarrier || sync.kind == Kind::WarpAssembly;
    if (!orders_stores && sync.kind != Kind::WarpMeeting) return;
    WarpTicks& warp = warp_of(sync.block, sync.warp);
    for (const unsigned lane : machine::EachLane(sync.whole_warp ? ~0U : sync.members)) {
        warp.met[lane] = now_;
        if (orders_stores) warp.synced[lane] = now_;
    }
}

void ParentOrder::on_signal(const machine::Access& access, bool is_heard) {
    const machine::MemoryOperation& operation = *access.operation;
    Seat& seat = seat_of(access.block);
    ++now_;
    if (operation.releases) seat.fence = now_;
    if (!is_heard) return;
    for (const unsigned lane : machine::EachLane(access.lanes)) {
        Signal signal{access.region->space == ptx::Space::Shared
                          ? ~(access.block.number << 20U | access.offset(lane))
                          : access.address + access.delta[lane],
                      static_cast<std::uint32_t>(access.block.number),
                      static_cast<std::uint8_t>(access.warp),
                      operation.kind != machine::AccessKind::Load,
                      operation.kind != machine::AccessKind::Store && operation.result_is_used,
                      now_,
                      seat.barrier,
                      seat.fence};
        // Of lanes that share a flag, and of a loop that polls it, the last tells all.
        const auto repeats = [&](const Signal& last) {
            return last.flag == signal.flag && last.block == signal.block &&
                   last.warp == signal.warp && last.writes == signal.writes &&
                   last.reads == signal.reads;
        };
        const std::size_t settled = launches_.empty() ? 0 : launches_.back().signals;
        signal.is_repeated = signals_.size() > settled && repeats(signals_.back());
        if (signal.is_repeated) signals_.pop_back();
        signals_.push_back(signal);
    }
}

std::uint32_t ParentOrder::on_launch(machine::BlockId block, unsigned thread) {
    const auto number = static_cast<std::uint32_t>(launches_.size());
    launches_.push_back({{static_cast<std::uint32_t>(block.number), thread, ++now_},
                         last_barrier(block),
                         warp_of(block, thread / kWarpSize),
                         signals_.size()});
    seat_of(block).new_launches.push_back(number);
    return number;
}

bool ParentOrder::is_plainly_before(const Moment& access, bool is_read,
                                    std::uint32_t launch) const {
    const Launch& later = launches_[launch];
    const unsigned thread = later.moment.thread;
    if (access.block != later.moment.block) return false;
    if (access.thread == thread) return access.at < later.moment.at;
    if (access.at < later.barrier) return true;
    const machine::Lanes<Tick>& ticks = is_read ? later.warp.met : later.warp.synced;
    return access.thread / kWarpSize == thread / kWarpSize &&
           access.at < std::min(ticks[access.thread % kWarpSize], ticks[thread % kWarpSize]);
}

Standing ParentOrder::standing_of(const Moment& access, bool is_read, std::uint32_t launch) {
    if (is_plainly_before(access, is_read, launch)) return Standing::Before;
    const Launch& later = launches_[launch];
    const bool is_same_block = access.block == later.moment.block;
    if (is_same_block && (access.thread == later.moment.thread || access.at >= later.next_barrier))
        return Standing::After;
    if (traced_ != &later) trace_signals(later);
    const auto told = told_.find(access.block);
    if (told != told_.end() && told->second.covers(access.thread / kWarpSize, access.at))
        return is_read || access.at < told->second.fence ? Standing::Before : Standing::Unfenced;
    return is_same_block ? Standing::OtherThread : Standing::OtherBlock;
}

// Backwards from the launch: a flag that was read before it hands on all earlier writes of the
// flag.
void ParentOrder::trace_signals(const Launch& launch) {
    traced_ = &launch;
    told_.clear();
    std::unordered_set<std::uint64_t> heard;
    for (std::size_t index = launch.signals; index-- > 0;) {
        const Signal& signal = signals_[index];
        bool is_before =
            signal.block == launch.moment.block &&
            (signal.warp == launch.moment.thread / kWarpSize || signal.at < launch.barrier);
        if (signal.reads && signal.is_repeated && is_before) heard.insert(signal.flag);
        if (signal.writes && heard.contains(signal.flag)) {
            Told& told = told_[signal.block];
            told.whole = std::max(told.whole, signal.barrier);
            told.warps[signal.warp] = std::max(told.warps[signal.warp], signal.at);
            told.fence = std::max(told.fence, signal.fence);
        }
        if (const auto told = told_.find(signal.block); told != told_.end())
            is_before |= told->second.covers(signal.warp, signal.at);
        if (signal.reads && is_before) heard.insert(signal.flag);
    }
}

ParentOrder::Seat& ParentOrder::seat_of(machine::BlockId block) {
    if (block.seat >= seats_.size()) seats_.resize(block.seat + 1);
    return seats_[block.seat];
}

ParentOrder::WarpTicks& ParentOrder::warp_of(machine::BlockId block, unsigned warp) {
    std::vector<WarpTicks>& warps = seat_of(block).warps;
    if (warp >= warps.size()) warps.resize(warp + 1);
    return warps[warp];
}

}  // namespace warpschool::device
