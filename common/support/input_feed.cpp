#include "support/input_feed.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "support/descriptor.hpp"

namespace warpschool::support {
namespace {

constexpr std::size_t kChunk = 4096;

/// Feeds through a pipe. We keep the reading end too, so a child that leaves raises no SIGPIPE.
class PipeFeed : public InputFeed {
public:
    PipeFeed() { fcntl(pipe_.write.get(), F_SETFL, O_NONBLOCK); }
    int child_end() const override { return pipe_.read.get(); }

protected:
    /// Sends what fits of `pending`, and removes that from it.
    void send(std::string_view& pending) const {
        const ssize_t sent = write(pipe_.write.get(), pending.data(), pending.size());
        if (sent > 0) pending.remove_prefix(static_cast<std::size_t>(sent));
    }

    pollfd wait_for(bool room) const {
        if (!pipe_.write) return {-1, 0, 0};
        return room ? pollfd{pipe_.write.get(), POLLOUT, 0} : pollfd{STDIN_FILENO, POLLIN, 0};
    }

    Pipe pipe_ = make_pipe();
};

class TextFeed : public PipeFeed {
public:
    explicit TextFeed(std::string_view text) : pending_(text) {}
    pollfd interest() const override { return wait_for(true); }

    void pump() override {
        send(pending_);
        if (pending_.empty()) pipe_.write.close();
    }

private:
    std::string_view pending_;
};

/// For a terminal, which a child outside its foreground group may not read.
class RelayFeed : public PipeFeed {
public:
    pollfd interest() const override {
        const pid_t foreground = tcgetpgrp(STDIN_FILENO);
        if (pending_.empty() && foreground > 0 && foreground != getpgrp()) return {-1, 0, 0};
        return wait_for(!pending_.empty());
    }

    void pump() override {
        if (!pending_.empty()) return send(pending_);
        const ssize_t count = read(STDIN_FILENO, chunk_.data(), chunk_.size());
        pending_ = {chunk_.data(), static_cast<std::size_t>(std::max<ssize_t>(0, count))};
        if (pending_.empty()) pipe_.write.close();
    }

private:
    std::array<char, kChunk> chunk_{};
    std::string_view pending_;
};

/// For a file, a pipe or a socket: the child reads it itself, and leaves what it does not read.
class SharedFeed : public InputFeed {
public:
    int child_end() const override { return STDIN_FILENO; }
};

}  // namespace

std::unique_ptr<InputFeed> InputFeed::make(const Command& command) {
    if (!command.inherit_input || fcntl(STDIN_FILENO, F_GETFD) < 0) {
        return std::make_unique<TextFeed>(command.input);
    }
    if (isatty(STDIN_FILENO) != 0) return std::make_unique<RelayFeed>();
    return std::make_unique<SharedFeed>();
}

}  // namespace warpschool::support
