/// @file
/// Happens-before among the threads of one block.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "simulator/machine/observer.hpp"
#include "simulator/observers/races/knowledge.hpp"

namespace warpschool::observers {

/// A block's time. It ticks at every barrier, meeting and fence of any of its threads.
using Clock = std::uint32_t;

/// The accesses that a thread's fences have made visible: those before these times.
struct Published {
    Clock own = 0;
    Clock warp = 0;   ///< Of any thread of its warp.
    Clock block = 0;  ///< Of any thread of its block.
    /// Up to these times, barriers have made the fences of other threads count for it too.
    Clock warp_fences = 0;
    Clock block_fences = 0;

    bool operator==(const Published&) const = default;
};

/// What some threads have learnt from flags.
struct Learnt {
    Knowledge observed;
    std::array<Knowledge, 2> acquired;  ///< By Scope: the part of it that a fence has followed.

    void join(const Learnt& other);
};

/// Barriers for a whole block or warp are one number each. Only partial ones need a table.
class BlockOrder {
public:
    void reset();
    void on_sync(const machine::Sync& sync);

    Clock now() const { return now_; }

    /// True once any thread has run a fence.
    bool has_fenced() const { return fences_[0].latest != 0; }

    /// Accesses before this time are ordered before all that the block does from now on.
    Clock last_barrier() const { return last_barrier_; }

    /// True if barriers order an access by one thread before what another does now.
    /// @param is_read Shuffles and votes order reads too: the value has arrived by then.
    bool orders(unsigned earlier, Clock at, bool is_read, unsigned later) const;

    /// True if a thread's warp has passed no real barrier since then.
    bool has_only_assembled(unsigned thread, Clock since) const;

    /// Some lanes run a fence for what they did before it.
    void release(unsigned warp, machine::LaneMask lanes, machine::Scope scope);

    /// A thread runs a fence for what it does after it.
    void acquire(unsigned thread, machine::Scope scope);

    /// What a fence by a thread of this warp would publish now.
    Published gathered(unsigned warp) const;

    /// What a release by this thread would hand on, to the threads in a scope.
    Published published(unsigned thread, machine::Scope scope) const;

    /// All that a thread has learnt from flags, by itself or through barriers.
    Knowledge knowledge_of(unsigned thread) const;
    /// The part of that which it has acquired from other blocks.
    Knowledge acquired_by(unsigned thread) const;
    bool has_seen(unsigned thread, Stamp release) const;
    bool has_acquired(unsigned thread, Stamp release, machine::Scope scope) const;
    /// True if a barrier has passed it on to the whole block.
    bool have_all_seen(Stamp release) const { return common_.observed.has(release); }
    void learn(unsigned thread, const Learnt& learnt);

    /// True once any thread has read what may be a flag in global memory.
    bool has_read_flag() const { return has_read_flag_; }
    void note_flag_read() { has_read_flag_ = true; }

private:
    /// For each of 32 members, the time before which it is ordered after each of the others.
    using Table = std::array<machine::Lanes<Clock>, machine::kWarpSize>;

    /// The lanes of one warp, as one kind of event has ordered them.
    struct LaneOrder {
        Clock whole = 0;
        Clock latest = 0;
        std::unique_ptr<Table> partial;

        void join(const machine::Sync& sync, Clock now);
        bool orders(unsigned earlier, Clock at, unsigned later) const;
    };

    /// The last fence of some threads, and the last that all of them have since been ordered after.
    struct Fences {
        Clock latest = 0;
        Clock shared = 0;
    };

    struct WarpState {
        LaneOrder barriers;
        LaneOrder meetings;
        Clock last_syncwarp = 0;
        std::array<Fences, 2> fences{};  ///< By Scope.
    };

    struct ThreadState {
        std::array<Published, 2> published{};  ///< By Scope.
        Learnt learnt;
    };

    struct NamedBarriers {
        Table warps{};
        std::array<machine::Lanes<Clock>, 16> arrived{};
        Clock latest = 0;
    };

    void pass_block_barrier();
    void pass_named_barrier(const machine::Sync& sync);
    void pass_warp_sync(const machine::Sync& sync);
    void share_through_block();
    ThreadState& thread_state(unsigned thread);

    Clock now_ = 0;
    Clock last_barrier_ = 0;
    std::array<WarpState, machine::kWarpSize> warps_;
    std::uint32_t used_warps_ = 0;
    std::array<Fences, 2> fences_{};
    std::unique_ptr<NamedBarriers> named_;
    std::vector<ThreadState> threads_;  ///< Only as far as any has fenced or learnt.
    Learnt common_;
    bool has_read_flag_ = false;
};

}  // namespace warpschool::observers
