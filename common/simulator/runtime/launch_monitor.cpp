#include "simulator/runtime/launch_monitor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <tuple>
#include <utility>

namespace warpschool::runtime {

void LaunchMonitor::follow(const std::string& kernel, machine::LaunchConfig& config) {
    if (!is_on()) return;
    config.supervision = &supervision_;
    const std::lock_guard lock(mutex_);
    supervision_.start();
    progress_ = {.launches = progress_.launches + 1, .blocks = machine::volume_of(config.grid)};
    kernel.copy(progress_.kernel.data(), progress_.kernel.size());
}

void LaunchMonitor::publish() {
    std::unique_lock lock(mutex_);
    trace::Progress progress = progress_;
    if (std::exchange(published_launches_, progress.launches) == progress.launches && !is_running_)
        return;
    progress.blocks_done = supervision_.blocks_done();
    progress.milliseconds = supervision_.elapsed() / std::chrono::milliseconds(1);
    lock.unlock();

    // The run does not depend on this file, so a failure is no reason to end it.
    const int file = open(file_.c_str(), O_WRONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (file < 0) return;
    std::ignore = pwrite(file, &progress, sizeof progress, 0);
    close(file);
}

bool LaunchMonitor::interrupt() {
    supervision_.stop();
    return is_on() && is_running_;
}

}  // namespace warpschool::runtime
