#include "simulator/observers/races/pending_copies.hpp"

#include <algorithm>

namespace warpschool::observers {
namespace {

/// A copy is made of whole words.
constexpr unsigned kCopyWordBytes = 4;

ThreadId thread_of(const machine::Access& access, unsigned lane) {
    return {static_cast<std::uint32_t>(access.block.number),
            access.warp * machine::kWarpSize + lane};
}

bool is_source(const machine::Access& half) {
    return half.operation->kind == machine::AccessKind::Load;
}

std::optional<Race> race_between(const machine::Access& source, const machine::Access& write) {
    if (source.region != write.region ||
        source.span_start() >= write.span_start() + write.span_bytes() ||
        write.span_start() >= source.span_start() + source.span_bytes())
        return std::nullopt;
    for (const unsigned reader : machine::EachLane(source.lanes)) {
        for (const unsigned writer : machine::EachLane(write.lanes)) {
            const std::uint64_t first = std::max(source.offset(reader), write.offset(writer));
            if (first >=
                std::min(source.offset(reader) + source.bytes, write.offset(writer) + write.bytes))
                continue;
            return Race{{source.operation, thread_of(source, reader)},
                        {write.operation, thread_of(write, writer)},
                        write.region,
                        first,
                        Hazard::CopySource};
        }
    }
    return std::nullopt;
}

}  // namespace

void PendingCopies::reset() {
    warps_.clear();
    if (!empty()) {
        by_word_.clear();
        marked_.clear();
    }
    tied_sources_.clear();
    count_ = 0;
    has_ties_ = has_sources_ = false;
}

void PendingCopies::start(const machine::Access& half) {
    if (half.warp >= warps_.size()) warps_.resize(half.warp + 1);
    WarpCopies& warp = warps_[half.warp];
    warp.copies.push_back({half, warp.committed});
    ++count_;
    if (is_source(half)) {
        has_sources_ = true;
        return;
    }
    by_word_.resize(half.storage->size() / kCopyWordBytes + 1);
    marked_.resize(by_word_.size() / 64 + 1);
    mark(half, half.operation);
}

void PendingCopies::commit(const machine::Sync& sync) {
    if (sync.warp >= warps_.size()) return;
    for (const unsigned lane : machine::EachLane(sync.members)) ++warps_[sync.warp].committed[lane];
}

std::vector<machine::Access> PendingCopies::finish(const machine::Sync& sync) {
    // A thread may wait in this way for copies that it has tied to a barrier, too.
    if (has_ties_) {
        for (Mark& word : by_word_) {
            const unsigned thread = word.copy.thread.thread;
            if (word.arrival.count != 0 && thread / machine::kWarpSize == sync.warp &&
                machine::has_lane(sync.members, thread % machine::kWarpSize))
                word = {};
        }
        std::erase_if(tied_sources_,
                      [&](const auto& tied) { return tied.first.warp == sync.warp; });
    }
    return take_older(sync.warp, sync.members, sync.groups_left);
}

std::vector<machine::Access> PendingCopies::take(unsigned warp, machine::LaneMask lanes) {
    commit({.warp = warp, .members = lanes});
    return take_older(warp, lanes, 0);
}

void PendingCopies::tie(const machine::Access& half, Stamp arrival) {
    has_ties_ = true;
    if (is_source(half)) {
        tied_sources_.emplace_back(half, arrival);
    } else {
        mark(half, half.operation, arrival);
    }
}

void PendingCopies::note_wait(std::uint32_t flag) {
    std::erase_if(tied_sources_, [&](const auto& tied) { return tied.second.flag == flag; });
}

std::optional<Race> PendingCopies::race_at_target(const machine::Access& load,
                                                  const BlockOrder& order) const {
    if (by_word_.empty()) return std::nullopt;
    const std::uint64_t first = load.span_start() / kCopyWordBytes;
    const std::uint64_t last = (load.span_start() + load.span_bytes() - 1) / kCopyWordBytes;
    if (machine::visit_bit_words(first, last - first + 1,
                                 [&](auto word, auto mask) { return (marked_[word] & mask) == 0; }))
        return std::nullopt;
    for (const unsigned lane : machine::EachLane(load.lanes)) {
        const ThreadId reader = thread_of(load, lane);
        for (unsigned byte = 0; byte < load.bytes; byte += kCopyWordBytes) {
            const std::uint64_t offset = load.offset(lane) + byte;
            const Mark& word = by_word_[offset / kCopyWordBytes];
            if (word.copy.operation == nullptr ||
                (word.arrival.count != 0 && order.has_seen(reader.thread, word.arrival)))
                continue;
            return Race{word.copy,
                        {load.operation, reader},
                        load.region,
                        offset - load.region->start,
                        Hazard::CopyTarget};
        }
    }
    return std::nullopt;
}

std::optional<Race> PendingCopies::race_at_source(const machine::Access& write) const {
    if (!has_sources_) return std::nullopt;
    for (const WarpCopies& warp : warps_) {
        for (const Copy& copy : warp.copies) {
            if (const auto race = race_between(copy.half, write)) return race;
        }
    }
    for (const auto& [source, arrival] : tied_sources_) {
        if (const auto race = race_between(source, write)) return race;
    }
    return std::nullopt;
}

std::vector<machine::Access> PendingCopies::take_older(unsigned warp, machine::LaneMask lanes,
                                                       std::uint32_t groups_left) {
    std::vector<machine::Access> finished;
    if (warp >= warps_.size()) return finished;
    WarpCopies& own = warps_[warp];
    for (Copy& copy : own.copies) {
        machine::LaneMask done = 0;
        for (const unsigned lane : machine::EachLane(lanes & copy.half.lanes)) {
            if (own.committed[lane] - copy.groups[lane] > groups_left)
                done |= machine::lane_bit(lane);
        }
        if (done == 0) continue;
        machine::Access& part = finished.emplace_back(copy.half);
        part.is_contiguous = part.is_contiguous && done == part.lanes;
        part.lanes = done;
        if (!is_source(part)) mark(part, nullptr);
        copy.half.lanes &= ~done;
        copy.half.is_contiguous = false;
    }
    count_ -= std::erase_if(own.copies, [](const Copy& copy) { return copy.half.lanes == 0; });
    return finished;
}

void PendingCopies::mark(const machine::Access& store, const machine::MemoryOperation* operation,
                         Stamp arrival) {
    for (const unsigned lane : machine::EachLane(store.lanes)) {
        for (unsigned byte = 0; byte < store.bytes; byte += kCopyWordBytes) {
            const std::uint64_t word = (store.offset(lane) + byte) / kCopyWordBytes;
            by_word_[word] = {{operation, thread_of(store, lane)}, arrival};
            const std::uint64_t bit = std::uint64_t{1} << word % 64;
            marked_[word / 64] =
                operation != nullptr ? marked_[word / 64] | bit : marked_[word / 64] & ~bit;
        }
    }
}

}  // namespace warpschool::observers
