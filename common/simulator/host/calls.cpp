#include "simulator/host/calls.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "simulator/host/connection.hpp"
#include "simulator/host/orders.hpp"
#include "simulator/host/signals.hpp"
#include "simulator/link/channel.hpp"
#include "simulator/link/notices.hpp"
#include "simulator/trace/control.hpp"

namespace warpschool::host {
namespace {

/// A thread's end of the link.
struct Line {
    Connection& connection = Connection::open();
    unsigned mailbox = connection.claim_mailbox();
    link::Channel channel{connection.arena().mailbox(mailbox), link::End::Program};
    link::Request request{.name = {}, .process = getpid(), .is_new_thread = true};
    std::optional<int> early_status{};  ///< Of a call that a signal handler saw to its end.
};

thread_local Line* thread_line = nullptr;
thread_local volatile Activity thread_activity = Activity::Outside;

constexpr int kNotPermitted = 800;  // In both APIs.

/// A key's destructor runs after those of thread_local objects, and never for the main thread.
pthread_key_t make_line_key() {
    pthread_key_t key{};
    pthread_key_create(&key, [](void*) {
        if (thread_line != nullptr) thread_line->connection.arena().owner(thread_line->mailbox) = 0;
        delete std::exchange(thread_line, nullptr);
    });
    pthread_atfork(nullptr, nullptr, [] { delete std::exchange(thread_line, nullptr); });
    return key;
}

Line& own_line() {
    if (thread_line == nullptr) {
        static const pthread_key_t key = make_line_key();
        install_signal_handlers();
        thread_line = new Line;
        pthread_setspecific(key, thread_line);
    }
    return *thread_line;
}

/// Is filled before `main`, and outlives the program's static destructors.
struct KeptCalls {
    std::recursive_mutex mutex;
    std::vector<std::function<void()>> calls;
    std::atomic<bool> are_due = false;
};

KeptCalls& kept_calls() {
    static auto* const kept = new KeptCalls;
    return *kept;
}

void send_kept_calls() {
    KeptCalls& kept = kept_calls();
    if (!kept.are_due) return;
    const std::lock_guard lock(kept.mutex);
    if (kept.calls.empty()) return;
    for (const std::function<void()>& calls : std::exchange(kept.calls, {})) calls();
    kept.are_due = false;
}

// It takes none of the signals that are meant for the program's own threads.
void start_helper() {
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP})
        sigdelset(&blocked, own);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    try {
        std::thread([] { notify(link::HelperArrives{}); }).detach();
    } catch (const std::system_error& error) {
        end_process(trace::kExitOurFault, std::string("cannot start a thread: ") + error.what());
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

/// The device orders what different threads do for it. This shows that order to a race detector.
void pass_the_baton() {
    static std::atomic<unsigned> baton = 0;
    ++baton;
}

/// Carries out a list of orders. @return The call's status, if it is over.
std::optional<int> obey_all(std::string_view orders, link::Channel& channel) {
    pass_the_baton();
    std::size_t answered = link::kAnswerStart;
    while (orders.size() >= sizeof(link::Order)) {
        link::Order order;
        std::memcpy(&order, orders.data(), sizeof order);
        const std::string_view payload = orders.substr(sizeof order, order.payload_bytes);
        orders.remove_prefix(sizeof order + payload.size());
        if (order.kind == link::OrderKind::Return) return static_cast<int>(order.value);
        if (order.kind == link::OrderKind::StartHelper) start_helper();
        // Such an order comes alone, so the calls of the program's function overwrite nothing.
        if (order.kind == link::OrderKind::Run) thread_activity = Activity::Outside;
        answered += obey(order, payload, channel.outbox() + answered);
        thread_activity = Activity::Obeying;
    }
    pass_the_baton();
    link::begin_answer(channel.outbox());
    channel.send(answered);
    return std::nullopt;
}

/// Carries out orders until the call in progress is over. @return Its status.
int finish_call(Line& line) {
    while (true) {
        thread_activity = Activity::Waiting;
        const std::optional<std::string_view> orders = line.channel.receive();
        if (line.early_status) return *std::exchange(line.early_status, std::nullopt);
        if (!orders) {
            line.connection.follow_the_device();
            continue;
        }
        thread_activity = Activity::Obeying;
        if (const std::optional<int> status = obey_all(*orders, line.channel)) return *status;
    }
}

int make_call(Line& own, std::string_view name, std::string_view arguments,
              std::optional<trace::Location> line) {
    thread_activity = Activity::Obeying;
    pass_the_baton();
    link::Request& request = own.request;
    request.name = name;
    request.arguments = arguments;
    request.uses_own_stream = uses_own_stream();
    request.has_line = line.has_value();
    request.line = line ? line->line : 0;
    request.file = line ? std::move(line->file) : std::string();
    own.channel.send(link::write_request(request, own.channel.outbox()));
    request.is_new_thread = false;
    return finish_call(own);
}

/// Exit handlers run newest first, and this one is older than any static object of the program.
[[gnu::constructor]] void await_exit() {
    on_exit(
        [](int status, void*) {
            const Connection* connection = Connection::find();
            if (connection == nullptr || !connection->is_owner()) return;
            // A signal handler that exits must not wait for a kernel.
            if (activity() != Activity::Outside) return;
            notify(link::Exit{status});
        },
        nullptr);
}

}  // namespace

int send(std::string_view name, std::string_view arguments, std::optional<trace::Location> line) {
    const Activity before = thread_activity;
    if (before == Activity::Obeying && name != link::Crash::kName) return kNotPermitted;
    const int saved_errno = errno;
    if (before == Activity::Outside) send_kept_calls();
    Line& own = own_line();
    int status = 0;
    try {
        std::optional<int> interrupted;
        if (before == Activity::Waiting) interrupted = finish_call(own);
        status = make_call(own, name, arguments, std::move(line));
        own.early_status = interrupted;
    } catch (const link::Nonsense&) {
        end_process(trace::kExitFailed, "the program wrote over its link to the device");
    }
    thread_activity = before;
    errno = saved_errno;
    return status;
}

void send_later(std::function<void()> calls) {
    KeptCalls& kept = kept_calls();
    const std::lock_guard lock(kept.mutex);
    kept.calls.push_back(std::move(calls));
    kept.are_due = true;
}

Activity activity() { return thread_activity; }

bool& uses_own_stream() {
    thread_local bool uses = false;
    return uses;
}

}  // namespace warpschool::host
