/// @file
/// The memory that a program and its device share. The program can write all of it at any time, so
/// the device trusts none of it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace warpschool::link {

/// How many threads can use one device at a time.
inline constexpr unsigned kMailboxes = 1024;
/// The longest message. Longer copies go in pieces.
inline constexpr std::size_t kMessageBytes = std::size_t{128} << 10U;

/// The two ends of the link.
enum class End : std::uint8_t { Program, Device };

/// Where one thread of the program and one of the device talk in turns.
struct Mailbox {
    std::atomic<std::uint32_t> turn;  ///< Counts the messages.
    std::atomic<std::uint32_t> bytes;
    std::atomic<std::uint32_t> is_asleep[2];  ///< By End.
    alignas(64) char from[2][kMessageBytes];  ///< Likewise.
};

/// Why a device has ended.
enum class Farewell : std::uint32_t {
    None,
    Exit,      ///< The program is to exit with a status. All that there was to say is said.
    Signal,    ///< The program is to die of the signal that ended the device.
    Deserted,  ///< Nobody holds the other end of the device's pipe.
};

/// A view of the shared memory: a header, the mailboxes, and then managed and pinned memory.
class Arena {
public:
    /// The least size that has room for the mailboxes, and for some memory after them.
    static std::uint64_t least_bytes();

    Arena(void* start, std::uint64_t bytes)
        : start_(static_cast<std::byte*>(start)), bytes_(bytes) {}

    std::byte* start() const { return start_; }
    std::uint64_t bytes() const { return bytes_; }
    /// Where managed and pinned memory begin.
    std::uint64_t pages_offset() const;

    /// How many mailboxes it has. A small arena has fewer than kMailboxes.
    unsigned mailboxes() const;
    Mailbox& mailbox(unsigned index) const;
    /// The process whose thread uses a mailbox, or 0.
    std::atomic<std::int32_t>& owner(unsigned index) const { return header().owners[index]; }

    /// Tells every thread of the program that the device is about to end. Safe in a signal handler.
    void bid_farewell(Farewell why, int code) const;
    Farewell farewell() const { return header().farewell; }
    /// The status or the signal.
    int farewell_code() const { return header().code; }

private:
    struct Header {
        std::atomic<Farewell> farewell;
        std::atomic<std::int32_t> code;
        std::atomic<std::int32_t> owners[kMailboxes];
    };

    Header& header() const { return *reinterpret_cast<Header*>(start_); }

    std::byte* start_;
    std::uint64_t bytes_;
};

/// Wakes whoever sleeps on a mailbox's turn.
void wake(Mailbox& mailbox);

/// False only if a process is known to be gone.
bool may_be_alive(std::int32_t process);

}  // namespace warpschool::link
