/// @file
/// Which accesses of a grid come before a launch that one of its threads makes.
#pragma once

#include <cstdint>
#include <limits>
#include <unordered_map>
#include <vector>

#include "simulator/machine/observer.hpp"

namespace warpschool::device {

/// A grid's time. It goes on at every barrier, fence, signal and launch of any of its threads.
using Tick = std::uint32_t;

/// When a thread of a grid did something.
struct Moment {
    std::uint32_t block = 0;
    unsigned thread = 0;
    Tick at = 0;
};

/// How an access by a parent stands to a launch of its own.
enum class Standing : std::uint8_t {
    Before,
    Unfenced,  ///< An atomic or a flag tells the launching thread of it, but no fence does.
    After,
    OtherThread,  ///< Of the same block, with no barrier between the two.
    OtherBlock,
};

/// Children run when their parent has ended, so this keeps what each launch knew at its time.
class ParentOrder {
public:
    void on_block_start(machine::BlockId block) { seat_of(block).new_launches.clear(); }
    void on_sync(const machine::Sync& sync);

    /// An atomic or volatile access.
    /// @param is_heard The kernel uses the value of some such access.
    void on_signal(const machine::Access& access, bool is_heard);

    /// The grid has ended, and only its launches matter from now on.
    void on_finish() { seats_ = std::vector<Seat>(); }

    /// A thread enqueues work. @return Its number for standing_of().
    std::uint32_t on_launch(machine::BlockId block, unsigned thread);

    Tick now() const { return now_; }
    Tick last_barrier(machine::BlockId block) { return seat_of(block).barrier; }
    Tick last_fence(machine::BlockId block) { return seat_of(block).fence; }

    /// Whether program order or a barrier puts an access before a launch.
    bool is_plainly_before(const Moment& access, bool is_read, std::uint32_t launch) const;

    /// The same, with flags and counters in memory taken into account.
    Standing standing_of(const Moment& access, bool is_read, std::uint32_t launch);

private:
    /// When each lane last took part in a `__syncwarp()`, and in that or a shuffle or vote.
    struct WarpTicks {
        machine::Lanes<Tick> synced{};
        machine::Lanes<Tick> met{};
    };

    struct Seat {
        Tick barrier = 0;
        Tick fence = 0;
        std::vector<WarpTicks> warps{};
        std::vector<std::uint32_t> new_launches{};  ///< Those since the last barrier.
    };

    struct Launch {
        Moment moment;
        Tick barrier = 0;
        WarpTicks warp;
        std::size_t signals = 0;  ///< How many there had been.
        Tick next_barrier = std::numeric_limits<Tick>::max();
    };

    struct Signal {
        std::uint64_t flag = 0;
        std::uint32_t block = 0;
        std::uint8_t warp = 0;
        bool writes = false;
        bool reads = false;
        Tick at = 0;
        Tick barrier = 0;
        Tick fence = 0;
        bool is_repeated = false;  ///< So one lane of the warp may have read what another wrote.
    };

    /// The times before which signals have told a launch of a block's accesses.
    struct Told {
        Tick whole = 0;
        machine::Lanes<Tick> warps{};
        Tick fence = 0;

        bool covers(unsigned warp, Tick at) const { return at < whole || at < warps[warp]; }
    };

    Seat& seat_of(machine::BlockId block);
    WarpTicks& warp_of(machine::BlockId block, unsigned warp);
    void trace_signals(const Launch& launch);

    Tick now_ = 0;
    std::vector<Seat> seats_;
    std::vector<Launch> launches_;
    std::vector<Signal> signals_;
    const Launch* traced_ = nullptr;
    std::unordered_map<std::uint32_t, Told> told_;  ///< To that launch, by block.
};

}  // namespace warpschool::device
