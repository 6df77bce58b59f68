#include "support/local_runner.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "support/error.hpp"
#include "support/input_feed.hpp"
#include "support/memory_guard.hpp"
#include "support/process_group.hpp"
#include "support/process_tree.hpp"
#include "support/text.hpp"

namespace warpschool::support {
namespace {

/// How long a cancellation or a timeout can go unnoticed.
constexpr std::chrono::milliseconds kTick{20};

std::atomic<int> interrupt_signal = 0;

/// Takes one of a child's output streams.
class Sink {
public:
    Sink(Output mode, int ours, std::size_t limit) : ours_(ours), limit_(limit) {
        if (mode == Output::Capture) {
            pipe_ = make_pipe();
            fcntl(pipe_.read.get(), F_SETFL, O_NONBLOCK);
        } else if (mode == Output::Discard) {
            pipe_.write = Descriptor(open("/dev/null", O_WRONLY | O_CLOEXEC));
        }
    }

    int child_end() const { return pipe_.write ? pipe_.write.get() : ours_; }
    bool truncated() const { return truncated_; }
    void close_child_end() { pipe_.write.close(); }
    pollfd interest() const { return {pipe_.read.get(), POLLIN, 0}; }

    /// Reads as much as a pipe can hold, and no more: a child may write for ever.
    void drain() {
        std::array<char, 65536> buffer;
        for (int round = 0; round < 16 && pipe_.read; ++round) {
            const ssize_t count = read(pipe_.read.get(), buffer.data(), buffer.size());
            if (count == 0) pipe_.read.close();
            if (count <= 0) return;
            const auto received = static_cast<std::size_t>(count);
            const std::size_t kept = std::min(received, limit_ - text_.size());
            text_.append(buffer.data(), kept);
            truncated_ |= kept < received;
        }
    }

    std::string finish(Outcome& outcome) {
        drain();
        outcome.truncated |= truncated_;
        return std::move(text_);
    }

private:
    int ours_;
    std::size_t limit_;
    Pipe pipe_;
    std::string text_;
    bool truncated_ = false;
};

/// Tells when a command has had its time, of which a busy machine takes none.
class Deadline {
public:
    Deadline(const Command& command, const ProcessGroup& group)
        : command_(command), tree_(group.process(), ProcessTree::Root::Counted, group.id()) {}

    /// @throws Fault if the command has had hardly any time for very long.
    bool has_passed() {
        using namespace std::chrono_literals;
        const auto timeout = command_.timeout;
        const auto now = std::chrono::steady_clock::now();
        if (timeout == 0ms || now - looked_ < std::min(timeout / 10, 250ms)) return false;
        looked_ = now;
        clock_.advance(tree_.look());
        if (now - start_ > 30 * timeout + 10min) {
            throw Fault("the machine is too busy to run " + command_.arguments[0]);
        }
        return std::chrono::duration<double>(clock_.seconds()) >= timeout;
    }

private:
    const Command& command_;
    ProcessTree tree_;
    PatientClock clock_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::chrono::steady_clock::time_point looked_ = start_;
};

/// Hands Ctrl-C to a command, whose group is not the terminal's.
class InterruptRelay {
public:
    explicit InterruptRelay(const ProcessGroup& group) : group_(group.id()) {}

    /// @param number A signal that was caught.
    /// @return Whether the command has had its chance, and is to be ended.
    bool pass_on(int number) {
        using namespace std::chrono_literals;
        const auto now = std::chrono::steady_clock::now();
        // One interrupt may come twice, as `timeout` signals both a process and its group.
        if (passed_at_) return now - *passed_at_ > 250ms;
        passed_at_ = now;
        kill(-group_, number);
        return false;
    }

    bool has_passed() const { return passed_at_.has_value(); }

private:
    pid_t group_;
    std::optional<std::chrono::steady_clock::time_point> passed_at_;
};

void record_ending(Outcome& outcome, std::optional<int> status) {
    if (!status) {
        outcome.ending = Ending::TimedOut;
    } else if (WIFSIGNALED(*status)) {
        outcome.ending = Ending::Signalled;
        outcome.code = WTERMSIG(*status);
    } else {
        outcome.code = WEXITSTATUS(*status);
    }
}

}  // namespace

Outcome LocalRunner::run(const Command& command) {
    using Clock = std::chrono::steady_clock;
    check_cancelled();
    const auto feed = InputFeed::make(command);
    Sink out(command.out, STDOUT_FILENO, command.output_limit);
    Sink err(command.err, STDERR_FILENO, command.output_limit);
    const Clock::time_point start = Clock::now();
    ProcessGroup group(command, {feed->child_end(), out.child_end(),
                                 (command.merge_output ? out : err).child_end()});
    out.close_child_end();
    err.close_child_end();

    std::optional<int> status;
    Deadline deadline(command, group);
    InterruptRelay relay(group);
    MemoryGuard memory({group.process(), ProcessTree::Root::Counted, group.id()});
    std::optional<MemoryUse> shortage;
    const auto flooded = [&] {
        return command.stop_at_output_limit && (out.truncated() || err.truncated());
    };
    while (!status && !shortage && !flooded() && !deadline.has_passed()) {
        std::array<pollfd, 4> events{feed->interest(), out.interest(), err.interest(),
                                     pollfd{group.exit_descriptor(), POLLIN, 0}};
        const auto tick = command.guards_memory ? std::min(kTick, memory.interval()) : kTick;
        poll(events.data(), events.size(), static_cast<int>(tick.count()));
        const int caught = interrupt_signal;
        const bool is_relayed = caught == SIGINT && command.takes_interrupts;
        if (cancelled_ || (caught != 0 && !is_relayed)) throw Cancelled();
        if (is_relayed && relay.pass_on(interrupt_signal.exchange(0))) {
            group.kill_command();
            status = W_EXITCODE(0, SIGINT);
            break;
        }
        if (events[0].revents != 0) feed->pump();
        if (events[1].revents != 0) out.drain();
        if (events[2].revents != 0) err.drain();
        status = group.poll_status();
        if (!status && command.guards_memory) shortage = memory.find_shortage();
    }
    if (status && relay.has_passed() && command.after_interrupt) command.after_interrupt();
    group.kill();

    Outcome outcome;
    record_ending(outcome, status);
    if (relay.has_passed() && outcome.was_interrupted()) interrupt_signal = SIGINT;
    outcome.seconds = std::chrono::duration<double>(Clock::now() - start).count();
    outcome.out = out.finish(outcome);
    outcome.err = err.finish(outcome);
    if (shortage) shortage->explain(outcome);
    if (flooded()) {
        outcome.ending = Ending::Stopped;
        outcome.offence = "printed more than " + size_in_words(command.output_limit);
    }
    return outcome;
}

void LocalRunner::check_cancelled() const {
    if (cancelled_ || interrupt_signal != 0) throw Cancelled();
}

void catch_interrupts() {
    struct sigaction action {};
    action.sa_handler = [](int number) { interrupt_signal = number; };
    action.sa_flags = SA_RESTART;
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
        // nohup and background jobs start with some of these ignored, and mean it.
        struct sigaction before {};
        sigaction(number, nullptr, &before);
        if (before.sa_handler != SIG_IGN) sigaction(number, &action, nullptr);
    }
}

int caught_interrupt() { return interrupt_signal; }

}  // namespace warpschool::support
