#include "sandbox/confine/call_filter.hpp"

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warpschool::sandbox {
namespace {

// Left out on purpose: all that changes a file by its name alone, which Landlock does not govern
// (chmod, truncate, utime); all that makes anything but a plain file; leaving the process group;
// memory that no process is charged for (memfd, System V); tracing, mounts and io_uring.
constexpr const char* kHarmlessCalls =
    "read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2 "
    "creat stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink "
    "readlinkat getdents64 getcwd chdir fchdir umask unlink unlinkat rename renameat ftruncate "
    "fsync fdatasync fadvise64 "
    "brk mmap munmap mremap mprotect madvise msync mincore mlock munlock membarrier mbind "
    "get_mempolicy set_mempolicy "
    "execve exit exit_group wait4 waitid arch_prctl set_tid_address set_robust_list rseq futex "
    "restart_syscall rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending "
    "rt_sigtimedwait sigaltstack pause alarm setitimer getitimer timer_create timer_settime "
    "timer_gettime timer_delete "
    "nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times poll ppoll "
    "select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2 sendmsg recvmsg "
    "getpid getppid gettid getpgrp getuid geteuid getgid getegid getgroups getrlimit setrlimit "
    "getrusage getpriority getrandom getcpu uname sysinfo sched_yield sched_getaffinity "
    "sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max";

constexpr std::uint64_t kSocketTypeBits = 0xF;
constexpr std::uint64_t kIoctlTypeBits = 0xFF00;
constexpr std::uint64_t kNewNamespaces = 0x7E020000;  // Every CLONE_NEW flag.

scmp_arg_cmp argument_is(unsigned argument, std::uint64_t value) {
    return {argument, SCMP_CMP_EQ, value, 0};
}

scmp_arg_cmp argument_bits_are(unsigned argument, std::uint64_t bits, std::uint64_t value) {
    return {argument, SCMP_CMP_MASKED_EQ, bits, value};
}

class CallFilter {
public:
    CallFilter(const Order& order, bool listened_to) {
        if (rules_ == nullptr) throw support::Fault("cannot make a seccomp filter");
        seccomp_attr_set(rules_, SCMP_FLTATR_API_SYSRAWRC, 1);
        for (const std::string& call : support::split(kHarmlessCalls, ' ')) allow(call.c_str());
        allow_harmless_uses();
        if (order.gpu) allow_the_driver();
        add_watched_calls(listened_to);
        if (order.device) {
            add(listened_to ? SCMP_ACT_NOTIFY : SCMP_ACT_ALLOW, "prctl",
                {argument_is(0, PR_SET_DUMPABLE), argument_is(1, 0)});
        }
    }
    ~CallFilter() { seccomp_release(rules_); }
    CallFilter(const CallFilter&) = delete;
    CallFilter& operator=(const CallFilter&) = delete;

    /// @return 0, or the errno.
    int load() { return -seccomp_load(rules_); }
    int listener() const { return seccomp_notify_fd(rules_); }

private:
    void add(std::uint32_t action, const char* call, const std::vector<scmp_arg_cmp>& when = {}) {
        const int number = seccomp_syscall_resolve_name(call);
        if (number < 0) return;  // This architecture has no such call.
        errno = -seccomp_rule_add_array(rules_, action, number, static_cast<unsigned>(when.size()),
                                        when.data());
        if (errno != 0) support::throw_errno(std::string("cannot filter the call ") + call);
    }
    void allow(const char* call, const std::vector<scmp_arg_cmp>& when = {}) {
        add(SCMP_ACT_ALLOW, call, when);
    }

    void allow_harmless_uses() {
        // O_RDONLY with O_TRUNC would empty a file that Landlock lets it only read.
        for (const auto& [call, flags] : {std::pair{"open", 1U}, std::pair{"openat", 2U}}) {
            allow(call, {argument_bits_are(flags, O_TRUNC, 0)});
            allow(call, {argument_bits_are(flags, O_ACCMODE, O_WRONLY)});
            allow(call, {argument_bits_are(flags, O_ACCMODE, O_RDWR)});
        }
        for (const int use : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL}) {
            allow("fcntl", {argument_is(1, use)});
        }
        for (const int use : {TCGETS, FIONREAD, FIONBIO, FIOCLEX}) {
            allow("ioctl", {argument_is(1, use)});
        }
        for (const int use : {PR_SET_NAME, PR_GET_NAME}) allow("prctl", {argument_is(0, use)});
        for (const char* call : {"prlimit64", "sched_setaffinity"})
            allow(call, {argument_is(0, 0)});
    }

    // The driver insists on a local socket, but does without its other end.
    void allow_the_driver() {
        for (const int type : {SOCK_STREAM, SOCK_SEQPACKET}) {
            for (const char* call : {"socket", "socketpair"}) {
                allow(call, {argument_is(0, AF_UNIX), argument_bits_are(1, kSocketTypeBits, type)});
            }
        }
        for (const char* call : {"bind", "listen", "setsockopt", "getsockopt"}) allow(call);
        add(SCMP_ACT_ERRNO(ENOENT), "connect");
        for (const std::uint64_t type :
             {0x0000U /* uvm */, 0x4600U /* nvidia */, 0x4700U /* dxg */}) {
            allow("ioctl", {argument_bits_are(1, kIoctlTypeBits, type)});
        }
    }

    void add_watched_calls(bool listened_to) {
        const std::uint32_t start = listened_to ? SCMP_ACT_NOTIFY : SCMP_ACT_ALLOW;
        add(start, "fork");
        add(start, "vfork");
        add(start, "clone", {argument_bits_are(0, kNewNamespaces, 0)});
        for (const char* call : {"kill", "tgkill"}) {
            if (listened_to) {
                add(SCMP_ACT_NOTIFY, call);
            } else {
                allow(call, {argument_is(0, getpid())});
            }
        }
        for (const int family : {AF_INET, AF_INET6}) {
            add(listened_to ? SCMP_ACT_NOTIFY : SCMP_ACT_KILL_PROCESS, "socket",
                {argument_is(0, family)});
        }
    }

    scmp_filter_ctx rules_ = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
};

}  // namespace

support::Descriptor enter_call_filter(const Order& order) {
    constexpr unsigned kLevelWithListeners = 6;
    if (seccomp_api_get() >= kLevelWithListeners) {
        // This fails where a container's runtime has taken the one listener that there can be.
        CallFilter filter(order, true);
        if (filter.load() == 0) return support::Descriptor(filter.listener());
    }
    const int error = CallFilter(order, false).load();
    errno = error;
    if (error != 0) support::throw_errno("the kernel takes no seccomp filter");
    return {};
}

std::optional<WaitingCall> receive_call(int listener) {
    seccomp_api_get();  // libseccomp serves a listener only once it has probed the kernel.
    seccomp_notif notice{};
    if (seccomp_notify_receive(listener, &notice) != 0) return std::nullopt;
    const seccomp_data& data = notice.data;
    WaitingCall call{.id = notice.id};
    if (data.nr == SCMP_SYS(socket)) {
        call.kind = WaitingCall::Kind::Network;
    } else if (data.nr == SCMP_SYS(prctl)) {
        call.kind = WaitingCall::Kind::Hide;
    } else if (data.nr == SCMP_SYS(kill) || data.nr == SCMP_SYS(tgkill)) {
        call.kind = WaitingCall::Kind::Signal;
        call.target = static_cast<pid_t>(data.args[0]);
        call.signal = static_cast<int>(data.args[data.nr == SCMP_SYS(kill) ? 1 : 2]);
    }
    return call;
}

void answer_call(int listener, const WaitingCall& call, int error) {
    constexpr std::uint32_t kGoAhead = 1;  // SECCOMP_USER_NOTIF_FLAG_CONTINUE
    seccomp_notif_resp answer{call.id, 0, -error, error == 0 ? kGoAhead : 0};
    seccomp_notify_respond(listener, &answer);
}

}  // namespace warpschool::sandbox
