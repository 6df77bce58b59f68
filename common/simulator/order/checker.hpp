/// @file
/// Finds operations that touch the same bytes with no order between them.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "simulator/machine/memory/byte_set.hpp"
#include "simulator/machine/memory/memory.hpp"
#include "simulator/order/schedule.hpp"

namespace warpschool::order {

/// The kinds of operation whose place in the order surprises people.
enum class Trait : std::uint8_t {
    None,
    StagedUpload,    ///< A blocking copy from pageable memory, which returns before it has landed.
    LibraryRoutine,  ///< It runs in its handle's stream.
};

/// An operation, as a finding names it.
struct Actor {
    std::string name;  ///< The kernel's, or else the call's.
    bool is_in_graph = false;
    trace::Location location;  ///< The host line that enqueued it.
    std::uint64_t thread = 0;  ///< The host thread that did.
    Trait trait = Trait::None;
    Clock clock{};  ///< It, and all that it comes after.
};

/// A record of an event that another record replaced before anything had waited for it.
struct LostRecord {
    Clock clock;
    trace::Location recorded;
    trace::Location replaced;
};

/// What an access does to its bytes.
enum class Effect : std::uint8_t { Reads, Writes, Updates /* atomically */, Allocates, Frees };

/// What one operation does to one allocation.
struct Access {
    Point point{};
    std::shared_ptr<const Actor> actor{};
    Effect effect = Effect::Reads;
    machine::ByteSet bytes{};
    std::optional<trace::Location> kernel_line{};  ///< Set if a kernel did it.
    /// The kernel signals to the host, so the two may have an order that no CUDA call shows.
    bool talks_to_host = false;
    /// The kernel's own atomics may be what touches these bytes, or may guard them as a lock does.
    bool may_be_atomic = false;
    /// The bytes by which the kernel waits for others. It comes after whoever writes them.
    machine::ByteSet awaited{};

    bool writes() const { return effect != Effect::Reads; }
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
    /// One stream keeps this many accesses to an allocation apart. Older ones are merged, under
    /// the earliest of their times, which can hide a fault but never invent one.
    static constexpr std::size_t kAccessesPerStream = 32;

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
    std::span<const Access> pending(const machine::Allocation& allocation) const;

private:
    struct History {
        const machine::Allocation* allocation = nullptr;
        std::vector<Access> accesses;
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
    std::map<std::uint64_t, Clock> announced_;   ///< By thread.
    std::map<std::uint32_t, Hearing> hearings_;  ///< The latest of each stream.
    std::deque<LostRecord> lost_;                ///< The latest few.
};

}  // namespace warpschool::order
