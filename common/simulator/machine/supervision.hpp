/// @file
/// What a running launch shares with a thread that watches it.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace warpschool::machine {

/// Counts a launch's blocks, and can stop it. Any thread may use it.
class Supervision {
public:
    using Clock = std::chrono::steady_clock;

    void start() {
        blocks_done_ = 0;
        started_ = Clock::now();
    }

    /// The launch is taken back, and runs again. If it was to stop, it gets a moment in which to
    /// find what the last attempt could only suspect.
    void start_over() {
        start();
        if (stop_at_.load() != kNever) stop_at_ = Clock::now() + std::chrono::seconds(1);
    }

    void count_block() { ++blocks_done_; }
    std::uint64_t blocks_done() const { return blocks_done_; }
    Clock::duration elapsed() const { return Clock::now() - started_.load(); }

    void stop() { stop_at_ = Clock::now(); }
    bool must_stop() const {
        const Clock::time_point moment = stop_at_;
        return moment != kNever && Clock::now() >= moment;
    }

private:
    static constexpr Clock::time_point kNever = Clock::time_point::max();

    alignas(64) std::atomic<std::uint64_t> blocks_done_ = 0;
    alignas(64) std::atomic<Clock::time_point> stop_at_ = kNever;
    std::atomic<Clock::time_point> started_;
};

}  // namespace warpschool::machine
