/// @file
/// Atomics that are carried out after their blocks have run, in the order of those blocks.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <vector>

namespace warpschool::machine {

/// What a stretch of blocks has still to do to the arrays that they only tally in.
class LateUpdates {
public:
    /// One lane's.
    struct Update {
        std::byte* place;
        std::uint64_t value;
    };

    using Apply = void (*)(unsigned kind, std::span<const Update>);

    /// Makes room for some updates, which the caller fills in.
    Update* add(Apply how, unsigned kind, unsigned count);

    std::size_t size() const { return size_; }

    /// Carries them all out, and forgets them.
    void apply();

private:
    struct Run {
        Apply apply;
        unsigned kind;
        std::size_t count;
    };

    std::vector<Update> updates_;
    std::size_t size_ = 0;
    std::vector<Run> runs_;
};

/// Lets host threads run blocks in any order, while sums of floats come out as on one. Thread-safe.
class UpdateOrder {
public:
    /// So many may wait, in one thread's hands or in the queue.
    static constexpr std::size_t kMostWaiting = 1U << 20U;

    /// Takes the updates of the blocks from `first` up to `end`, which have ended.
    void hand_in(std::uint64_t first, std::uint64_t end, LateUpdates& updates);

    /// True once the updates of all blocks before this one have been carried out.
    bool has_reached(std::uint64_t block) const { return next_block_ >= block; }

    bool is_full() const { return queued_ > kMostWaiting; }

private:
    struct Queued {
        std::uint64_t end;
        LateUpdates updates;
    };

    std::mutex mutex_;
    std::map<std::uint64_t, Queued> queue_;
    std::atomic<std::uint64_t> next_block_{0};
    std::atomic<std::size_t> queued_{0};
};

}  // namespace warpschool::machine
