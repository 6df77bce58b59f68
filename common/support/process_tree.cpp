#include "support/process_tree.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <optional>
#include <string>

#include "support/descriptor.hpp"

namespace warpschool::support {
namespace {

/// The fields of /proc/PID/stat that matter here. Times are in clock ticks.
struct TaskStat {
    char state = 0;
    pid_t parent = 0;
    pid_t group = 0;
    long user = 0, system = 0, children_user = 0, children_system = 0;
    long threads = 0;
};

std::optional<TaskStat> read_task_stat(const std::string& folder) {
    const Descriptor file(open((folder + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 1024> text{};
    if (!file || read(file.get(), text.data(), text.size() - 1) <= 0) return std::nullopt;
    const char* const name_end = std::strrchr(text.data(), ')');  // A name may hold anything.
    TaskStat task;
    if (name_end == nullptr ||
        std::sscanf(name_end,
                    ") %c %d %d %*s %*s %*s %*s %*s %*s %*s %*s %ld %ld %ld %ld %*s %*s %ld",
                    &task.state, &task.parent, &task.group, &task.user, &task.system,
                    &task.children_user, &task.children_system, &task.threads) != 8) {
        return std::nullopt;
    }
    return task;
}

std::vector<pid_t> numbered_entries(const std::string& folder) {
    std::vector<pid_t> numbers;
    DIR* const listing = opendir(folder.c_str());
    if (listing == nullptr) return numbers;
    while (const dirent* entry = readdir(listing)) {
        if (const int number = std::atoi(entry->d_name); number > 0) numbers.push_back(number);
    }
    closedir(listing);
    return numbers;
}

std::string proc_folder(pid_t process) { return "/proc/" + std::to_string(process); }

bool is_busy(pid_t process, const TaskStat& leader) {
    const auto works = [](const TaskStat& task) { return task.state == 'R' || task.state == 'D'; };
    if (works(leader) || leader.threads <= 1) return works(leader);
    const std::string tasks = proc_folder(process) + "/task/";
    const std::vector<pid_t> threads = numbered_entries(tasks);
    return std::any_of(threads.begin(), threads.end(), [&](pid_t thread) {
        return works(read_task_stat(tasks + std::to_string(thread)).value_or(TaskStat{}));
    });
}

}  // namespace

TreeState ProcessTree::look() {
    // Not every kernel lists a process's children, so the tree is put together from parents.
    std::map<pid_t, TaskStat> others;
    std::set<pid_t> strangers{0};
    for (const pid_t process : numbered_entries("/proc")) {
        if (strangers_.contains(process)) {
            strangers.insert(process);
        } else if (const auto task = read_task_stat(proc_folder(process))) {
            if (process != root_ && task->group != group_ && strangers.contains(task->parent)) {
                strangers.insert(process);
            } else {
                others[process] = *task;
            }
        }
    }
    strangers_ = std::move(strangers);

    TreeState state;
    if (others.contains(root_)) state.processes.push_back(root_);
    long ticks = 0;
    for (std::size_t next = 0; next < state.processes.size(); ++next) {
        const pid_t process = state.processes[next];
        const TaskStat task = others.extract(process).mapped();
        for (const auto& [other, its] : others) {
            if (its.group == group_ ? process == root_ : its.parent == process) {
                state.processes.push_back(other);
            }
        }
        ticks += task.children_user + task.children_system;
        if (process == root_ && counted_ == Root::Ignored) continue;
        ticks += task.user + task.system;
        state.tasks += static_cast<std::uint64_t>(std::max(task.threads, 1L));
        state.busy = state.busy || is_busy(process, task);
    }
    state.processor_seconds =
        static_cast<double>(ticks) / static_cast<double>(sysconf(_SC_CLK_TCK));
    return state;
}

void PatientClock::advance(const TreeState& state) {
    // A longer gap means that we did not run either: the machine was suspended, or overwhelmed.
    constexpr double kLongestGap = 0.5;
    const auto now = std::chrono::steady_clock::now();
    const double passed = std::min(std::chrono::duration<double>(now - last_).count(), kLongestGap);
    const double worked = std::max(state.processor_seconds - processor_seconds_, 0.0);
    seconds_ += state.busy ? std::min(passed, worked) : passed;
    last_ = now;
    processor_seconds_ = state.processor_seconds;
}

}  // namespace warpschool::support
