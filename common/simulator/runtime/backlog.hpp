/// @file
/// The work that could not finish in the call that enqueued it.
#pragma once

#include <chrono>
#include <deque>
#include <list>
#include <map>
#include <set>

#include "simulator/runtime/performer.hpp"
#include "simulator/runtime/turn_lock.hpp"

namespace warpschool::runtime {

/// Holds kernels that wait, host functions, and all that comes after them. It moves them on when
/// other work finishes, while the host waits, and on a helper thread in between.
class Backlog {
public:
    Backlog(Performer& performer, Devices& devices, Recorder& recorder, TurnLock& lock)
        : performer_(performer), devices_(devices), recorder_(recorder), lock_(lock) {}

    bool is_empty() const { return streams_.empty(); }
    /// The line that launched a kernel which now waits on a device, or null.
    const trace::Location* waiting_kernel(std::uint32_t device) const;
    /// Whether all that a clock covers has finished.
    bool is_done(const order::Clock& clock) const;

    /// Takes over a task that is in the stream log.
    void add(Task task);

    /// Some work has finished, which may be what a kernel waits for.
    void note_change();

    /// Waits until is_done(). If nothing can move, that is a hang, and the run ends.
    void await(const order::Clock& clock);

    /// Waits for a host function that was just added, unless it seems to wait for the host.
    void await_briefly(order::Point point, std::uint64_t function);

    /// As await(), for a host that only asks. One that asks for long enough is taken to be waiting.
    /// @return is_done()
    bool poll(const order::Clock& clock);

    /// Finishes what can be finished, as the program exits. A kernel that cannot is a hang.
    void wind_up();

    /// Makes this thread run host functions, and keep kernels going, until there have been none for
    /// a while.
    void help();

private:
    using Moment = std::chrono::steady_clock::time_point;

    /// What came of giving each stream a turn. Where streams differ, the later of these wins.
    enum class Round : std::uint8_t { Stuck, Waiting, Moved, Finished };

    struct Entry {
        Task task;
        std::uint64_t changes_seen = 0;
        std::optional<Moment> on_host_since{};
    };

    /// The helper threads of one process that run no host function.
    struct Helpers {
        unsigned idle = 0;
        bool is_starting = false;
    };

    bool is_ready(const Entry& entry) const;
    bool has_work_for_others() const;
    bool is_host_still(Moment since);
    Entry* next_host_function();
    Round take_turns(machine::Resumption how);
    Round take_turn(Entry& entry, machine::Resumption how);
    void advance();
    void report_hang();
    void call_host(Entry& entry);
    void ask_for_helper();
    void rest(std::chrono::microseconds longest);

    Performer& performer_;
    Devices& devices_;
    Recorder& recorder_;
    TurnLock& lock_;
    std::map<std::uint32_t, std::deque<Entry>> streams_;  ///< None is empty.
    std::uint64_t changes_ = 0;
    std::list<const order::Clock*> awaited_;  ///< One for each thread that waits.
    std::map<std::int32_t, Helpers> helpers_;
    std::set<std::uint64_t> slow_functions_;
    std::optional<Moment> polled_since_;
};

}  // namespace warpschool::runtime
