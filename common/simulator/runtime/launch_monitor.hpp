/// @file
/// Follows the running launch from another thread.
#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "simulator/machine/launch_config.hpp"
#include "simulator/machine/supervision.hpp"
#include "simulator/trace/progress.hpp"

namespace warpschool::runtime {

/// Tells how far a launch has come, and can stop it. Needs no turn at the Runtime's lock.
class LaunchMonitor {
public:
    /// @param file See trace::kProgressVariable. With none, the monitor does nothing.
    explicit LaunchMonitor(std::string file) : file_(std::move(file)) {}

    bool is_on() const { return !file_.empty(); }

    /// Marks a launch as running for as long as it lives.
    class Running {
    public:
        explicit Running(LaunchMonitor& monitor) : monitor_(monitor) { monitor.is_running_ = true; }
        ~Running() { monitor_.is_running_ = false; }
        Running(const Running&) = delete;
        Running& operator=(const Running&) = delete;

    private:
        LaunchMonitor& monitor_;
    };

    /// Follows a new launch from now on.
    void follow(const std::string& kernel, machine::LaunchConfig& config);

    /// Writes the file, if there is news.
    void publish();

    /// Makes the running launch end where it is. @return false if none is running.
    bool interrupt();

private:
    std::string file_;
    machine::Supervision supervision_;
    std::atomic<bool> is_running_ = false;
    std::mutex mutex_;  ///< For what follows.
    trace::Progress progress_;
    std::uint64_t published_launches_ = 0;
};

}  // namespace warpschool::runtime
