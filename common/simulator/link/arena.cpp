#include "simulator/link/arena.hpp"

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace warpschool::link {
namespace {

constexpr std::uint64_t kLargestPage = 65536;
constexpr std::uint64_t kHeaderBytes = kLargestPage;
constexpr std::uint64_t kMailboxBytes = (sizeof(Mailbox) / kLargestPage + 1) * kLargestPage;
constexpr unsigned kFewestMailboxes = 16;

}  // namespace

std::uint64_t Arena::least_bytes() { return 2 * kFewestMailboxes * kMailboxBytes; }

unsigned Arena::mailboxes() const {
    return static_cast<unsigned>(std::min<std::uint64_t>(kMailboxes, bytes_ / 2 / kMailboxBytes));
}

std::uint64_t Arena::pages_offset() const { return kHeaderBytes + mailboxes() * kMailboxBytes; }

Mailbox& Arena::mailbox(unsigned index) const {
    return *reinterpret_cast<Mailbox*>(start_ + kHeaderBytes + index * kMailboxBytes);
}

void Arena::bid_farewell(Farewell why, int code) const {
    header().code = code;
    header().farewell = why;
    for (unsigned index = 0; index < mailboxes(); ++index) {
        if (owner(index) != 0) wake(mailbox(index));
    }
}

void wake(Mailbox& mailbox) { syscall(SYS_futex, &mailbox.turn, FUTEX_WAKE, 2); }

// The sandbox allows this question, where it would take kill(process, 0) for an attack.
bool may_be_alive(std::int32_t process) {
    return sched_getscheduler(process) >= 0 || errno != ESRCH;
}

}  // namespace warpschool::link
