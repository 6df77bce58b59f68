/// @file
/// One end of a mailbox.
#pragma once

#include <optional>
#include <string_view>

#include "simulator/link/arena.hpp"

namespace warpschool::link {

/// The two ends send in turn, and the program begins.
class Channel {
public:
    /// The program's end goes on where the mailbox's last user stopped.
    Channel(Mailbox& mailbox, End end)
        : mailbox_(mailbox), end_(end), turn_(end == End::Program ? mailbox.turn.load() : 0) {}

    /// Where to write the next message: kMessageBytes of room.
    char* outbox() const { return mailbox_.from[static_cast<int>(end_)]; }
    /// @throws Nonsense if the mailbox was written over.
    void send(std::size_t bytes);

    /// The other end's message, or nothing if it has not come within a moment. The other end can
    /// still change its bytes, so read each of them once.
    /// @throws Nonsense if the mailbox was written over.
    std::optional<std::string_view> receive();

private:
    int other() const { return 1 - static_cast<int>(end_); }
    bool has_mail() const { return mailbox_.turn.load() != turn_; }
    bool spin();
    void sleep();

    Mailbox& mailbox_;
    End end_;
    std::uint32_t turn_;
    unsigned vain_spins_ = 0;
    unsigned sleeps_before_spin_ = 0;
};

}  // namespace warpschool::link
