/// @file
/// Which bytes of which allocations a launch touches, and how many threads do so.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <vector>

#include "simulator/machine/memory/byte_set.hpp"
#include "simulator/machine/observer.hpp"

namespace warpschool::observers {

/// The bytes of one allocation that were read, or those that were written.
struct TouchedBytes {
    machine::ByteSet bytes;
    /// The earliest instruction in the code that touched one.
    std::uint32_t instruction = std::numeric_limits<std::uint32_t>::max();
};

/// What a launch did to one allocation. Atomics both read and write.
struct AllocationUse {
    TouchedBytes read;
    TouchedBytes written;
    bool only_atomic = true;
    machine::ByteSet awaited{};  ///< What loops read to learn whether they may end.
    bool has_volatile_stores = false;
    bool seems_one_way = false;
    std::uint64_t stored_bytes = 0;  ///< By all lanes, however often the same.
};

/// The footprints of the blocks that one host thread runs.
class Footprints : public machine::Observer {
public:
    /// @param stops_at_overlap Whether to give up the launch if its first block has one.
    Footprints(const machine::Code& code, bool stops_at_overlap)
        : by_operation_(code.memory_operations.size()), stops_at_overlap_(stops_at_overlap) {}

    void on_block_start(machine::BlockId block) override;
    void on_block_end(machine::BlockId block) override;
    void on_access(const machine::Access& access) override;
    void on_burst(const machine::Access& first, const machine::Burst& burst) override;

    /// Takes over another thread's footprints of the same launch.
    void merge(Footprints& other);

    /// True if a byte of a one-way region was written twice, or both read and written. Without that
    /// there can be no race in those regions.
    bool has_overlap() const;

    std::map<trace::AllocationId, AllocationUse>& uses() { return uses_; }
    std::uint64_t loading_threads() const { return loading_threads_; }
    std::uint64_t storing_threads() const { return storing_threads_; }

private:
    /// The lanes of each warp of a block that have loaded, and stored.
    struct BusyLanes {
        machine::Lanes<machine::LaneMask> loading{};
        machine::Lanes<machine::LaneMask> storing{};
    };

    /// Where an instruction's last access went.
    struct Target {
        const machine::Region* region = nullptr;
        AllocationUse* use = nullptr;
    };

    void note_access(const machine::Access& access);
    void note_target(const machine::Access& access);

    std::map<trace::AllocationId, AllocationUse> uses_;
    std::vector<Target> by_operation_;
    bool stops_at_overlap_;
    std::vector<BusyLanes> by_seat_;
    unsigned warps_ = 0;  ///< No later warp of any block has made an access.
    std::uint64_t loading_threads_ = 0;
    std::uint64_t storing_threads_ = 0;
};

}  // namespace warpschool::observers
