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
};

/// The footprints of the blocks that one host thread runs.
class Footprints : public machine::Observer {
public:
    void on_block_start(machine::BlockId block) override;
    void on_block_end(machine::BlockId block) override;
    void on_access(const machine::Access& access) override;

    /// Takes over another thread's footprints of the same launch.
    void merge(Footprints& other);

    std::map<trace::AllocationId, AllocationUse>& uses() { return uses_; }
    std::uint64_t loading_threads() const { return loading_threads_; }
    std::uint64_t storing_threads() const { return storing_threads_; }

private:
    /// The lanes of each warp of a block that have loaded, and stored.
    struct BusyLanes {
        machine::Lanes<machine::LaneMask> loading{};
        machine::Lanes<machine::LaneMask> storing{};
    };

    std::map<trace::AllocationId, AllocationUse> uses_;
    std::vector<AllocationUse*> by_region_;
    std::vector<BusyLanes> by_seat_;
    std::uint64_t loading_threads_ = 0;
    std::uint64_t storing_threads_ = 0;
};

}  // namespace warpschool::observers
