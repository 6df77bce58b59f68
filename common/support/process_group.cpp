#include "support/process_group.hpp"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "support/error.hpp"
#include "support/system_calls.hpp"

namespace warpschool::support {
namespace {

/// Runs after a fork of a threaded process, so it may only make system calls.
[[noreturn]] void guard(int lifeline) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, nullptr);
    if (setpgid(0, 0) != 0) _exit(1);
    dup2(lifeline, STDIN_FILENO);
    close_descriptors_from(STDOUT_FILENO);
    char byte = 0;
    while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR) {
    }
    kill(0, SIGKILL);
    _exit(0);
}

std::vector<std::string> environment_for(const Command& command) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string text = *entry;
        if (!command.environment.contains(text.substr(0, text.find('=')))) entries.push_back(text);
    }
    for (const auto& [name, value] : command.environment) {
        if (value) entries.push_back(name + "=" + *value);
    }
    return entries;
}

/// @return 0, or the errno that stopped it.
int spawn(pid_t& child, const Command& command, const std::array<int, 3>& streams, pid_t group) {
    const std::vector<std::string>& arguments = command.arguments;
    const std::vector<std::string> environment = environment_for(command);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; ++stream) {
        if (streams[stream] != stream) {
            posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
        }
    }
    if (!command.directory.empty()) {
        posix_spawn_file_actions_addchdir_np(&actions, command.directory.c_str());
    }

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setpgroup(&attributes, group);
    posix_spawnattr_setflags(
        &attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    const int error = posix_spawnp(&child, arguments[0].c_str(), &actions, &attributes,
                                   exec_list(arguments).data(), exec_list(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

void kill_and_reap(pid_t& process) {
    if (process <= 0) return;
    kill(process, SIGKILL);
    while (waitpid(process, nullptr, 0) < 0 && errno == EINTR) {
    }
    process = 0;
}

}  // namespace

ProcessGroup::ProcessGroup(const Command& command, const std::array<int, 3>& streams) {
    if (command.arguments.empty()) throw Fault("cannot start a command with no program");
    start_guard();
    if (const int error = spawn(child_, command, streams, guard_); error != 0) {
        child_ = 0;
        kill();
        errno = error;
        throw_errno("cannot start " + command.arguments[0]);
    }
    constexpr long kPidfdOpen = 434;
    exit_ = Descriptor(static_cast<int>(syscall(kPidfdOpen, child_, 0U)));
}

void ProcessGroup::start_guard() {
    // Orphans, such as a simulated device, come to us. A container's first process may never reap
    // them.
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
    Pipe lifeline = make_pipe();
    const pid_t process = fork();
    if (process < 0) throw_errno("cannot start a process");
    if (process == 0) guard(lifeline.read.get());
    setpgid(process, process);  // The group must exist before the command joins it.
    guard_ = process;
    lifeline_ = std::move(lifeline.write);
}

std::optional<int> ProcessGroup::poll_status() {
    int status = 0;
    const pid_t ended = waitpid(child_, &status, WNOHANG);
    if (ended == 0) return std::nullopt;
    child_ = 0;
    if (ended < 0) throw_errno("lost track of a process");
    return status;
}

void ProcessGroup::kill_command() { kill_and_reap(child_); }

void ProcessGroup::kill() {
    const pid_t group = guard_;
    if (group > 0) ::kill(-group, SIGKILL);
    kill_and_reap(child_);
    kill_and_reap(guard_);
    while (group > 0 && (waitpid(-group, nullptr, 0) > 0 || errno == EINTR)) continue;
}

}  // namespace warpschool::support
