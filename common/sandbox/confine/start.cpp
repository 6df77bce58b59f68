#include "sandbox/confine/start.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "sandbox/confine/arena.hpp"
#include "sandbox/confine/call_filter.hpp"
#include "sandbox/confine/landlock.hpp"
#include "simulator/trace/control.hpp"
#include "support/error.hpp"
#include "support/system_calls.hpp"

namespace warpschool::sandbox {
namespace {

/// What the new process tells us before it becomes the command: a descriptor, or why it failed.
struct Note {
    Note() {
        header.msg_iov = &part;
        header.msg_iovlen = 1;
        header.msg_control = control.data();
        header.msg_controllen = control.size();
    }

    std::array<char, 1024> text{};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    iovec part{text.data(), text.size() - 1};
    msghdr header{};
};

void send_descriptor(int channel, int descriptor) {
    Note note;
    cmsghdr* const rights = CMSG_FIRSTHDR(&note.header);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof descriptor);
    std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
    if (sendmsg(channel, &note.header, 0) < 0) support::throw_errno("cannot reach the supervisor");
}

/// @return The descriptor that was sent, if any, once the command has started.
support::Descriptor await_start(int channel) {
    support::Descriptor received;
    while (true) {
        Note note;
        if (recvmsg(channel, &note.header, MSG_CMSG_CLOEXEC) <= 0) return received;
        cmsghdr* const rights = CMSG_FIRSTHDR(&note.header);
        if (rights == nullptr) throw support::Fault(note.text.data());
        int descriptor = -1;
        std::memcpy(&descriptor, CMSG_DATA(rights), sizeof descriptor);
        received = support::Descriptor(descriptor);
    }
}

void cap_resource(int resource, rlim_t most) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = std::min(most, limit.rlim_max);
    setrlimit(resource, &limit);
}

/// Root keeps its number and loses its powers, and no program that it starts gets them back.
void give_up_privileges() {
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, 2> none{};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        syscall(SYS_capset, &header, none.data()) != 0) {
        support::throw_errno("cannot give up privileges");
    }
}

void keep_only_standard_streams() {
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
        const int descriptor = std::stoi(entry.path().filename());
        if (descriptor > STDERR_FILENO) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    }
}

[[noreturn]] void become_command(const Order& order, const support::Descriptor& arena,
                                 int channel) {
    constexpr rlim_t kOpenFiles = 1024;
    prctl(PR_SET_DUMPABLE, 1, 0, 0, 0);
    // If the machine runs out of memory, this is what should go, and not the grader.
    support::write_all(open("/proc/self/oom_score_adj", O_WRONLY), "1000");
    open("/proc/self", O_PATH);  // Until the exec; see Started::own_facts.
    keep_only_standard_streams();
    std::vector<std::string> variables = order.variables;
    if (arena) {
        fcntl(arena.get(), F_SETFD, 0);
        variables.push_back(std::string(trace::kArenaVariable) + "=" + std::to_string(arena.get()));
    }
    cap_resource(RLIMIT_CORE, 0);
    cap_resource(RLIMIT_FSIZE, order.file_bytes + 1);
    cap_resource(RLIMIT_NOFILE, kOpenFiles);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    if (order.isolation != support::Isolation::None) {
        give_up_privileges();
        if (order.isolation == support::Isolation::Landlock) enter_landlock(order);
        if (const support::Descriptor listener = enter_call_filter(order)) {
            send_descriptor(channel, listener.get());
        }
    }
    execve(order.arguments[0].c_str(), support::exec_list(order.arguments).data(),
           support::exec_list(variables).data());
    support::throw_errno("cannot start " + order.arguments[0]);
}

}  // namespace

Started start_confined(const Order& order) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        support::throw_errno("cannot make a socket");
    }
    const support::Descriptor ours(ends[0]);
    support::Descriptor theirs(ends[1]);
    Started started;
    if (order.device) started.arena = make_arena();
    started.process = fork();
    if (started.process < 0) support::throw_errno("cannot start a process");
    if (started.process == 0) {
        try {
            become_command(order, started.arena, theirs.get());
        } catch (const std::exception& error) {
            support::write_all(theirs.get(), error.what());
        }
        _exit(EXIT_FAILURE);
    }
    theirs.close();
    started.own_facts = support::Descriptor(
        open(("/proc/" + std::to_string(started.process)).c_str(), O_PATH | O_CLOEXEC));
    started.listener = await_start(ours.get());
    return started;
}

}  // namespace warpschool::sandbox
