/// @file
/// The asynchronous copies of one block that nothing has waited for yet.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "simulator/machine/observer.hpp"
#include "simulator/observers/races/race_report.hpp"

namespace warpschool::observers {

/// The machine makes a `cp.async` at once, but a GPU may make it at any time until it has been
/// waited for. Until then, any read of its target and any write to its source races with it.
class PendingCopies {
public:
    bool empty() const { return count_ == 0 && !has_ties_; }
    void reset();

    /// Notes either half of a copy: the load of its source, or the store to its target.
    void start(const machine::Access& half);

    /// Some lanes close their current group of copies.
    void commit(const machine::Sync& sync);

    /// Some lanes wait for their older groups. @return the halves that are now complete.
    std::vector<machine::Access> finish(const machine::Sync& sync);

    /// Takes all the halves that some lanes have started, to tie them to a barrier.
    std::vector<machine::Access> take(unsigned warp, machine::LaneMask lanes);

    /// Such a half is complete for the threads that have seen this arrival at the barrier.
    void tie(const machine::Access& half, Stamp arrival);

    /// A thread waits on the barrier that is this flag.
    void note_wait(std::uint32_t flag);

    /// The race of a shared load with a copy that is still under way, if there is one.
    std::optional<Race> race_at_target(const machine::Access& load, const BlockOrder& order) const;

    /// The same for a write to global memory.
    std::optional<Race> race_at_source(const machine::Access& write) const;

private:
    struct Copy {
        machine::Access half;
        machine::Lanes<std::uint32_t> groups;
    };

    struct WarpCopies {
        machine::Lanes<std::uint32_t> committed{};
        std::vector<Copy> copies;
    };

    struct Mark {
        RaceSide copy;  ///< Its operation is null where no copy is under way.
        Stamp arrival;  ///< Its count is 0 unless the copy is tied to a barrier.
    };

    std::vector<machine::Access> take_older(unsigned warp, machine::LaneMask lanes,
                                            std::uint32_t groups_left);
    void mark(const machine::Access& store, const machine::MemoryOperation* operation,
              Stamp arrival = {});

    std::vector<WarpCopies> warps_;
    std::vector<Mark> by_word_;
    std::vector<std::uint64_t> marked_;  ///< A bit for each of those that a reader may race with.
    std::vector<std::pair<machine::Access, Stamp>> tied_sources_;
    std::size_t count_ = 0;
    bool has_ties_ = false;
    bool has_sources_ = false;
};

}  // namespace warpschool::observers
