#include "sandbox/confine/supervisor.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "sandbox/confine/arena.hpp"
#include "sandbox/confine/call_filter.hpp"
#include "sandbox/confine/start.hpp"
#include "support/error.hpp"
#include "support/process_tree.hpp"
#include "support/process_usage.hpp"
#include "support/text.hpp"

namespace warpschool::sandbox {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kLookInterval{20};
constexpr const char* kNetworkReport = "stopped tried to use the network";

support::Descriptor watch_children() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    return support::Descriptor(signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC));
}

/// What a folder holds.
struct FolderUsage {
    std::uint64_t files = 0;
    std::uint64_t bytes = 0;
};

FolderUsage usage_of_folder(const std::string& folder) {
    FolderUsage usage;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
        ++usage.files;
        const std::uintmax_t bytes = entry->file_size(error);
        if (!error) usage.bytes += bytes;
    }
    return usage;
}

/// Its functions return a report, or nothing while there is none to make.
class Supervisor {
public:
    explicit Supervisor(const Order& order) : order_(order) {
        // Orphans come to us. Not being dumpable, we cannot be reached through /proc.
        prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
        prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);
        command_ = start_confined(order);
    }

    std::string run() {
        std::string report = watch();
        end_descendants();
        if (std::string excess = excess_on_disk({}); !excess.empty()) return excess;
        make_files_readable();
        if (report != "exited 0") blame_full_disk();
        return report;
    }

private:
    std::string watch() {
        std::string report;
        auto looked = std::chrono::steady_clock::now();
        while (report.empty()) {
            std::array<pollfd, 2> events{pollfd{children_.get(), POLLIN, 0},
                                         pollfd{command_.listener.get(), POLLIN, 0}};
            poll(events.data(), events.size(), kLookInterval.count());
            if ((events[1].revents & POLLIN) != 0) report = decide_call();
            if (report.empty()) report = collect_children();
            if (const auto now = std::chrono::steady_clock::now();
                report.empty() && now - looked >= kLookInterval) {
                looked = now;
                report = check_limits();
            }
        }
        return report;
    }

    /// Its `processes` are the descendants alone.
    support::TreeState look() {
        support::TreeState state = tree_.look();
        if (state.processes.empty()) throw support::Fault("the sandbox cannot read /proc");
        state.processes.erase(state.processes.begin());
        most_tasks_ = state.tasks;
        return state;
    }

    /// A process sleeps while its call waits for us, which on a busy machine can be long. The
    /// excuse runs out, or calls could keep a sleeper alive for ever.
    bool was_waiting_for_us() {
        constexpr int kMostExcuses = 1000;
        pollfd listener{command_.listener.get(), POLLIN, 0};
        poll(&listener, 1, 0);
        const bool waited = std::exchange(had_call_, false) || (listener.revents & POLLIN) != 0;
        return waited && ++excuses_ <= kMostExcuses;
    }

    std::string check_limits() {
        support::TreeState state = look();
        if (was_waiting_for_us()) state.busy = true;
        clock_.advance(state);
        if (support::memory_of(state.processes, bytes_in_arena(command_.arena)) >
            order_.memory_bytes) {
            return "stopped used more than " + support::size_in_words(order_.memory_bytes) +
                   " of memory";
        }
        if (state.processor_seconds > static_cast<double>(order_.seconds)) {
            return "stopped used more than " + support::count_of(order_.seconds, "second") +
                   " of processor time";
        }
        if (state.tasks > task_limit_) return too_many_tasks();
        if (order_.timeout_milliseconds != 0 &&
            clock_.seconds() * 1000 > static_cast<double>(order_.timeout_milliseconds)) {
            return "timed-out";
        }
        return excess_on_disk(state.processes);
    }

    std::string too_many_tasks() const {
        return "stopped had more than " + support::with_commas(order_.tasks) +
               " processes and threads at once";
    }

    std::string too_much_written() const {
        return "stopped wrote more than " +
               support::size_in_words(order_.file_bytes >> 20U << 20U) + " to files";
    }

    std::string excess_on_disk(const std::vector<pid_t>& processes) const {
        const FolderUsage usage = usage_of_folder(order_.folder);
        if (usage.files > order_.files) {
            return "stopped made more than " + support::count_of(order_.files, "file");
        }
        return std::max(usage.bytes, written_.bytes(processes)) > order_.file_bytes
                   ? too_much_written()
                   : "";
    }

    std::string decide_call() {
        const int listener = command_.listener.get();
        const std::optional<WaitingCall> call = receive_call(listener);
        if (!call) return {};
        had_call_ = true;
        switch (call->kind) {
            case WaitingCall::Kind::Network: return kNetworkReport;
            case WaitingCall::Kind::Signal: return decide_signal(*call);
            case WaitingCall::Kind::Hide: decide_hiding(*call); return {};
            case WaitingCall::Kind::Start: break;
        }
        if (most_tasks_ >= task_limit_ && look().tasks >= task_limit_) return too_many_tasks();
        ++most_tasks_;
        answer_call(listener, *call);
        return {};
    }

    /// The device asks first, before any of the answer runs. We cannot see what a hidden process
    /// writes until it has ended, so no other may follow.
    void decide_hiding(const WaitingCall& call) {
        answer_call(command_.listener.get(), call, std::exchange(one_is_hidden_, true) ? EPERM : 0);
    }

    std::string decide_signal(const WaitingCall& call) {
        const std::vector<pid_t> own = look().processes;
        const bool is_own = std::find(own.begin(), own.end(), call.target) != own.end();
        const bool is_gone = call.target > 0 && kill(call.target, 0) != 0 && errno == ESRCH;
        if (!is_own && !is_gone && call.signal != 0) {
            return "stopped tried to send a signal to a process that is not its own";
        }
        killed_itself_ |= is_own && call.signal == SIGKILL;
        answer_call(command_.listener.get(), call, is_own ? 0 : ESRCH);
        return {};
    }

    std::string collect_children() {
        signalfd_siginfo ignored{};
        while (read(children_.get(), &ignored, sizeof ignored) > 0) {
        }
        siginfo_t ended{};
        while (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0 &&
               ended.si_pid != 0) {
            if (ended.si_pid == command_.process) return describe_ending(ended);
            waitpid(std::exchange(ended.si_pid, 0), nullptr, __WALL);
        }
        return {};
    }

    std::string describe_ending(const siginfo_t& ended) {
        if (ended.si_code == CLD_EXITED) return "exited " + std::to_string(ended.si_status);
        if (ended.si_status == SIGXFSZ) return too_much_written();
        if (ended.si_status == SIGSYS && !command_.listener) return kNetworkReport;
        if (ended.si_status == SIGKILL && !killed_itself_) {
            rlimit own{};
            if (prlimit(command_.process, RLIMIT_CPU, nullptr, &own) == 0 &&
                look().processor_seconds * 2 >= static_cast<double>(own.rlim_max)) {
                return "signalled " + std::to_string(SIGXCPU);  // It ignored the warning.
            }
            throw support::Fault(
                fs::path(order_.arguments[0]).filename().string() +
                " was killed from outside, probably because the machine ran out of memory.");
        }
        return "signalled " + std::to_string(ended.si_status);
    }

    void end_descendants() {
        while (true) {
            pid_t ended = 0;
            while ((ended = waitpid(-1, nullptr, WNOHANG | __WALL)) > 0) {
            }
            if (ended < 0) return;  // No child is left, and so no descendant.
            for (const pid_t process : look().processes) kill(process, SIGKILL);
            usleep(1000);
        }
    }

    /// It may have made a file that not even its owner can read.
    void make_files_readable() const {
        for (const fs::directory_entry& entry : fs::directory_iterator(order_.folder)) {
            std::error_code ignored;
            if (fs::is_regular_file(entry.symlink_status())) {
                fs::permissions(entry, fs::perms::owner_read, fs::perm_options::add, ignored);
            }
        }
    }

    void blame_full_disk() const {
        constexpr std::uintmax_t kAsGoodAsFull = std::uintmax_t{1} << 20U;
        std::error_code unknown;
        const fs::space_info space = fs::space(order_.folder, unknown);
        if (!unknown && space.capacity != 0 && space.available < kAsGoodAsFull) {
            throw support::Fault("the disk that holds " + order_.folder + " is full.");
        }
    }

    const Order& order_;
    /// The simulator has a thread for each core, and so has OpenBLAS.
    std::uint64_t task_limit_ =
        order_.tasks + 2 * static_cast<std::uint64_t>(sysconf(_SC_NPROCESSORS_ONLN));
    support::Descriptor children_ = watch_children();
    support::WriteCounter written_;
    support::ProcessTree tree_{getpid(), support::ProcessTree::Root::Ignored};
    support::PatientClock clock_;
    Started command_;
    std::uint64_t most_tasks_ = 1;  ///< At the last look, and all that have started since.
    bool had_call_ = false;         ///< Since the limits were last checked.
    int excuses_ = 0;
    bool killed_itself_ = false;
    bool one_is_hidden_ = false;
};

}  // namespace

std::string supervise(const Order& order) { return Supervisor(order).run(); }

}  // namespace warpschool::sandbox
