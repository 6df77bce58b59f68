// These signals come from the thread's own instructions, so the handlers may call the
// device, and allocate.
#include "simulator/host/signals.hpp"

#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "simulator/host/calls.hpp"
#include "simulator/host/source_lines.hpp"
#include "simulator/link/notices.hpp"

namespace warpschool::host {
namespace {

/// A step costs two signals. After this many, a harmless access leaves its page open instead.
constexpr int kMostSteps = 8192;

/// A crash may leave a lock of the C library held. The report then has this long.
constexpr unsigned kSecondsForReport = 10;

std::array<struct sigaction, NSIG> earlier_actions;
std::atomic<int> steps_taken = 0;

/// The access that this thread is being let through for one instruction.
thread_local std::uint64_t stepping_over = 0;

/// The registers of the interrupted code. Elsewhere than on x86-64, less is known.
class Interrupted {
public:
    explicit Interrupted(void* context) : state_(static_cast<ucontext_t*>(context)->uc_mcontext) {}

#if defined(__x86_64__)
    static constexpr bool kCanStep = true;
    bool was_writing() const { return (state_.gregs[REG_ERR] & 2) != 0; }

    void set_stepping(bool on) {
        constexpr greg_t kTrapFlag = 0x100;
        state_.gregs[REG_EFL] = (state_.gregs[REG_EFL] & ~kTrapFlag) | (on ? kTrapFlag : 0);
    }
#else
    static constexpr bool kCanStep = false;
    bool was_writing() const { return false; }

    void set_stepping(bool) {}
#endif

private:
    mcontext_t& state_;
};

/// Gives the signal to whoever had it before us.
void pass_on(int number, const siginfo_t& info) {
    sigaction(number, &earlier_actions[number], nullptr);
    // A faulting instruction faults again when the handler returns.
    if (info.si_code <= 0 || number == SIGTRAP) raise(number);
}

void on_step(int number, siginfo_t* info, void* context);

bool is_handled_by(int number, void (*handler)(int, siginfo_t*, void*)) {
    struct sigaction action {};
    return sigaction(number, nullptr, &action) == 0 && action.sa_sigaction == handler;
}

/// @return false if the address is not one that the guard protects.
bool let_through(std::uint64_t address, Interrupted interrupted) {
    if (activity() == Activity::Obeying) return false;
    const int outcome = notify(link::PageTouched{address, 1, interrupted.was_writing()});
    if (outcome != link::PageTouched::kHarmless) return outcome == link::PageTouched::kStaysOpen;
    // Harmless, but the next access to the page may not be: close it again after this one.
    if (Interrupted::kCanStep && stepping_over == 0 && steps_taken < kMostSteps &&
        is_handled_by(SIGTRAP, on_step)) {
        ++steps_taken;
        stepping_over = address;
        interrupted.set_stepping(true);
    }
    return true;
}

void on_step(int number, siginfo_t* info, void* context) {
    if (stepping_over == 0) {
        pass_on(number, *info);
        return;
    }
    const int saved_errno = errno;
    Interrupted(context).set_stepping(false);
    notify(link::PageLeft{stepping_over});
    stepping_over = 0;
    errno = saved_errno;
}

/// Records all that would be lost with the process, and says where a signal ended it.
void report_crash(int signal, const link::Crash& crash) {
    const trace::Location line = user_line();
    // The end of a kernel that is running may be far off.
    if (activity() != Activity::Waiting) send(link::Crash::kName, bytes_of(crash), line);
    if (ftrylockfile(stdout) == 0) {
        std::fflush(stdout);
        funlockfile(stdout);
    }
    // A bad access has a finding.
    if (crash.is_access != 0 || line.line == 0) return;
    std::fprintf(stderr, "%s:%d: the host's code %s here (%s)\n", line.file.c_str(), line.line,
                 signal == SIGABRT ? "gave up" : "crashed", strsignal(signal));
}

void on_fault(int number, siginfo_t* info, void* context) {
    const int saved_errno = errno;
    const Interrupted interrupted(context);

    const auto address = reinterpret_cast<std::uint64_t>(info->si_addr);
    const bool is_access = (number == SIGSEGV || number == SIGBUS) && info->si_code > 0;
    const bool may_be_guarded = number == SIGSEGV && info->si_code == SEGV_ACCERR;
    if (!may_be_guarded || !let_through(address, interrupted)) {
        alarm(kSecondsForReport);
        report_crash(number, {address, is_access, interrupted.was_writing(),
                              activity() == Activity::Obeying});
        alarm(0);
        pass_on(number, *info);
    }
    errno = saved_errno;
}

/// Lets the handlers run when the main thread has overflowed its stack. One that is there already,
/// such as a sanitizer's, may be too small for reading line tables.
void make_signal_stack() {
    alignas(64) static std::array<std::byte, std::size_t{1} << 20U> memory;
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) != 0 || stack.ss_size >= memory.size()) return;
    stack = {.ss_sp = memory.data(), .ss_flags = 0, .ss_size = memory.size()};
    sigaltstack(&stack, nullptr);
}

}  // namespace

void install_signal_handlers() {
    static std::atomic<bool> is_installed = false;
    if (is_installed.exchange(true)) return;
    make_signal_stack();
    struct sigaction action {};
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP}) {
        action.sa_sigaction = number == SIGTRAP ? on_step : on_fault;
        sigaction(number, &action, &earlier_actions[number]);
    }
}

bool handles_page_faults() {
    sigset_t blocked;
    return is_handled_by(SIGSEGV, on_fault) && pthread_sigmask(SIG_BLOCK, nullptr, &blocked) == 0 &&
           sigismember(&blocked, SIGSEGV) == 0;
}

}  // namespace warpschool::host
