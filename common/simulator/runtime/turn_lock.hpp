/// @file
/// Lets the calls of different threads take turns.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace warpschool::runtime {

/// Guards all of a Runtime. A call that waits gives it up meanwhile.
class TurnLock {
public:
    void lock() {
        ++wanting_;
        mutex_.lock();
        --wanting_;
    }
    void unlock() { mutex_.unlock(); }
    bool is_wanted() const { return wanting_ != 0; }

    /// Gives the lock up until something has changed, or for that long.
    void rest(std::chrono::microseconds longest) { changed_.wait_for(*this, longest); }
    void announce_change() { changed_.notify_all(); }

    /// Gives the lock up for as long as it lives.
    class Away {
    public:
        explicit Away(TurnLock& lock) : lock_(lock) { lock_.unlock(); }
        ~Away() { lock_.lock(); }
        Away(const Away&) = delete;
        Away& operator=(const Away&) = delete;

    private:
        TurnLock& lock_;
    };

private:
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::atomic<unsigned> wanting_ = 0;
};

}  // namespace warpschool::runtime
