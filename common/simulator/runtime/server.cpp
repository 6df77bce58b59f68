// The device's process: it serves each thread of the program on a thread of its own, until the
// program is gone.
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "simulator/link/notices.hpp"
#include "simulator/runtime/serve_call.hpp"
#include "simulator/runtime/server.hpp"
#include "support/system_calls.hpp"

namespace warpschool::runtime {
namespace {

using link::Farewell;

/// A host function may call CUDA, and a signal handler may interrupt that.
constexpr unsigned kDeepestNesting = 4;
constexpr unsigned kSecondsForLastWords = 2;
constexpr unsigned kSecondsForLastLaunch = 10;
constexpr int kMillisecondsBetweenNews = 200;

[[noreturn]] void leave(const link::Arena& arena, Farewell why, int code) {
    arena.bid_farewell(why, code);
    _exit(0);
}

[[noreturn]] void leave(const link::Arena& arena, const Ending& ending) {
    if (!ending.complaint.empty())
        std::fprintf(stderr, "warpschool: %s\n", ending.complaint.c_str());
    leave(arena, Farewell::Exit, ending.status);
}

class Server {
public:
    Server(Runtime& runtime, link::Arena arena) : runtime_(runtime), arena_(arena) {}

    const link::Arena& arena() const { return arena_; }

    /// The program takes mailboxes in order, so each thread starts the next when it gets a call.
    void start_thread(unsigned mailbox) {
        if (mailbox < arena_.mailboxes()) std::thread(&Server::serve, this, mailbox).detach();
    }

    /// Records a last finding, if the lock comes in time, and ends the run.
    [[noreturn]] void end_with(const trace::Finding& finding, int status, bool needs_lock) {
        last_status_ = status;
        alarm(kSecondsForLastWords);
        if (needs_lock) runtime_.lock.lock();
        try {
            runtime_.recorder.report_last(finding);
        } catch (const Ending& ending) {
            leave(arena_, ending);
        }
        give_up();
    }

    [[noreturn]] void give_up() const { leave(arena_, Farewell::Exit, last_status_); }

    [[noreturn]] void end_over_nonsense() {
        end_with({trace::FindingKind::Api,
                  trace::Severity::Error,
                  phrase("call.damaged-link"),
                  {},
                  phrase("call.damaged-link.advice")},
                 trace::kExitFailed, true);
    }

    /// Ends the run if the program has closed its pipe, or written to it, within that time.
    void watch_pipe(int milliseconds) {
        pollfd pipe{STDIN_FILENO, POLLIN, 0};
        if (poll(&pipe, 1, milliseconds) <= 0) return;
        if ((pipe.revents & POLLIN) != 0) end_over_nonsense();
        if (runtime_.launcher.monitor().interrupt()) record_running_launch();
        leave(arena_, Farewell::Deserted, 0);
    }

private:
    /// The launch's own thread records it, and then gives up the lock.
    void record_running_launch() {
        alarm(kSecondsForLastLaunch);
        runtime_.lock.lock();
        runtime_.recorder.flush();
    }

    void serve(unsigned mailbox) {
        unsigned depth = 0;
        Caller caller(arena_.mailbox(mailbox), [&](const link::Request& request, bool interrupts) {
            if (++depth > kDeepestNesting) throw link::Nonsense{};
            serve_one(request, interrupts);
            --depth;
        });
        ThreadState thread;
        set_this_thread(thread);
        try {
            for (bool is_first = true;; is_first = false) {
                const link::Request request = caller.next_call();
                if (is_first) start_thread(mailbox + 1);
                if (is_first || request.is_new_thread) thread = new_thread_state(caller);
                // So that the verdict does not depend on which thread is quicker.
                if (request.name == link::Exit::kName) watch_pipe(0);
                serve_one(request, false);
                depth = 0;
            }
        } catch (const link::Nonsense&) {
            end_over_nonsense();
        } catch (const std::exception& error) {
            leave(arena_,
                  {trace::kExitOurFault, std::string("the device failed: ") + error.what()});
        }
    }

    void serve_one(const link::Request& request, bool interrupts) {
        try {
            serve_call(runtime_, request, interrupts);
        } catch (const Ending& ending) {
            leave(arena_, ending);
        } catch (const CallerIsGone&) {
            // Nobody is left to hear of it, and the other processes go on.
            return;
        }
    }

    ThreadState new_thread_state(Caller& caller) {
        return {
            .id = ++last_thread_,
            .caller = &caller,
            .before_host_access = [this](std::uint64_t address, std::uint64_t bytes, bool writes) {
                runtime_.host_accesses.check(address, bytes, writes);
            }};
    }

    Runtime& runtime_;
    link::Arena arena_;
    std::atomic<std::uint64_t> last_thread_ = 0;
    std::atomic<int> last_status_ = trace::kExitOurFault;
};

Server* signalled_server = nullptr;  // A signal handler has no other way to it.

void on_signal(int number, siginfo_t* info, void* /*context*/) {
    Server& server = *signalled_server;
    if (number == SIGALRM) server.give_up();
    if (number == SIGXCPU || number == SIGXFSZ) leave(server.arena(), Farewell::Signal, number);
    // A signal that another process sent is no fault of ours.
    if (info->si_code <= 0 && info->si_pid != getpid()) _exit(1);
    server.end_with({trace::FindingKind::Unsupported,
                     trace::Severity::Error,
                     phrase("gap.crash"),
                     {},
                     phrase("gap.crash.advice")},
                    trace::kExitOurFault, false);
}

void handle_signals(Server& server) {
    signalled_server = &server;
    struct sigaction action {};
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = on_signal;
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM, SIGXCPU, SIGXFSZ}) {
        sigaction(number, &action, nullptr);
    }
    // The terminal sends these to the program too, which may have more to do before it ends.
    for (const int number : {SIGINT, SIGQUIT, SIGHUP, SIGPIPE}) std::signal(number, SIG_IGN);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
}

/// Keeps the pipe, as standard input, and standard error. Any other would stay open for too long.
void drop_descriptors(int pipe) {
    dup2(pipe, STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    support::close_descriptors_from(STDERR_FILENO + 1);
}

}  // namespace

void run_device(char** arguments) {
    const auto number = [&](link::DeviceArgument place) {
        return std::strtoull(arguments[place], nullptr, 10);
    };
    // The program runs as the same user, and could otherwise reach us through /proc.
    prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);
    const int arena_file = static_cast<int>(number(link::kArenaDescriptor));
    void* const start = mmap(nullptr, number(link::kArenaBytes), PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_NORESERVE, arena_file, 0);
    if (start == MAP_FAILED) {
        std::perror("warpschool: the device cannot share memory with the program");
        _exit(1);
    }
    const link::Arena arena(start, number(link::kArenaBytes));
    close(arena_file);
    drop_descriptors(static_cast<int>(number(link::kPipeDescriptor)));

    try {
        Runtime runtime{Settings::from_environment(),
                        {arena,
                         number(link::kArenaAddress),
                         {number(link::kRangeAddress), number(link::kRangeBytes)}}};
        Server server(runtime, arena);
        handle_signals(server);
        server.start_thread(0);
        LaunchMonitor& monitor = runtime.launcher.monitor();
        while (true) {
            server.watch_pipe(monitor.is_on() ? kMillisecondsBetweenNews : -1);
            monitor.publish();
        }
    } catch (const Ending& ending) {
        leave(arena, ending);
    } catch (const std::exception& error) {
        leave(arena,
              {trace::kExitOurFault, std::string("cannot start the device: ") + error.what()});
    }
}

}  // namespace warpschool::runtime
