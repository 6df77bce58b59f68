/// @file
/// Finds operations that touch the same bytes with no order between them.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <set>

#include "simulator/machine/memory/memory.hpp"
#include "simulator/order/pending_accesses.hpp"
#include "simulator/order/schedule.hpp"

namespace warpschool::order {

/// A record of an event that another record replaced before anything had waited for it.
struct LostRecord {
    Clock clock;
    trace::Location recorded;
    trace::Location replaced;
};

/// What the host does to managed or pinned memory.
struct HostAccess {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 1;
    bool writes = false;
    const Clock* callback = nullptr;  ///< In a host function: what its stream has done by then.
    std::uint64_t thread = 0;
};

/// Remembers the accesses that the host has not waited for, and compares new ones with them.
class Checker {
public:
    /// So many lost records are remembered. They only improve advice.
    static constexpr std::size_t kMostLostRecords = 64;

    using Visitor = std::function<void(const machine::Allocation&, const Access&)>;

    /// Finds the operations that a kernel has heard from through memory, or that have heard from
    /// it. Call it for all of an operation's accesses before any of them is added.
    /// @param has_paused The kernel was running while others finished.
    void listen(const machine::Allocation& allocation, const Access& access, bool has_paused);

    /// Records an access of the operation whose clock is given.
    /// @return the fault, if an earlier access conflicts with it.
    std::optional<trace::Finding> add(const machine::Allocation& allocation, Access access,
                                      const Clock& clock);

    /// The latest pending access that conflicts with the host's, or null.
    const Access* conflict(const machine::Allocation& allocation, const HostAccess& host) const;

    /// The finding for such a conflict, with the host at `location`.
    trace::Finding describe(const machine::Allocation& allocation, const Access& pending,
                            const HostAccess& host, trace::Location location) const;

    /// A host function starts. It can tell other threads that `done` has finished, and no CUDA call
    /// would show that.
    /// @param thread The one that enqueued it.
    void announce(std::uint64_t thread, const Clock& done) { announced_[thread].join(done); }

    /// Something waits for an event, and may be meant to wait for this record of it too.
    void note_lost(LostRecord record);

    /// Forgets the accesses that have finished, showing each to `visit`.
    void retire(const Schedule& schedule, const Visitor& visit);

    /// Forgets an allocation.
    void forget(const machine::Allocation& allocation) { histories_.erase(allocation.info.id); }

    /// The accesses to an allocation that the host has not waited for.
    const std::list<Access>& pending(const machine::Allocation& allocation) const;

private:
    struct History {
        const machine::Allocation* allocation = nullptr;
        PendingAccesses accesses;
    };

    /// An operation, and what it is known to come after without any CUDA call.
    struct Hearing {
        Point listener;
        Clock heard;
        bool is_over =
            false;  ///< The host has waited for the listener, so all later work comes after.
    };

    Clock with_all_heard(Clock clock) const;
    bool is_announced_by_others(Point point, std::uint64_t thread) const;
    void blame_lost_record(trace::Finding& finding, Point missed) const;

    std::map<trace::AllocationId, History> histories_;
    /// By stream, the allocations to which it may have pending accesses.
    std::map<std::uint32_t, std::set<trace::AllocationId>> touched_;
    Clock retired_;                              ///< What had finished at the last retire().
    std::map<std::uint64_t, Clock> announced_;   ///< By thread.
    std::map<std::uint32_t, Hearing> hearings_;  ///< The latest of each stream.
    std::deque<LostRecord> lost_;                ///< The latest few.
};

}  // namespace warpschool::order
