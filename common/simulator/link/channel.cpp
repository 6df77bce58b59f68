#include "simulator/link/channel.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "simulator/link/messages.hpp"

namespace warpschool::link {
namespace {

// To sleep and be woken costs more than most calls do, so an end first watches for this long.
constexpr std::chrono::microseconds kLongestSpin{100};
constexpr unsigned kLooksPerClock = 64;
constexpr unsigned kMostVainSpins = 8;
constexpr timespec kLongestSleep{0, 50'000'000};

/// Leaves the core to its other hardware thread, which may be the other end.
void relax() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
}

}  // namespace

void Channel::send(std::size_t bytes) {
    mailbox_.bytes.store(static_cast<std::uint32_t>(bytes), std::memory_order_relaxed);
    if (mailbox_.turn.exchange(turn_ + 1) != turn_) throw Nonsense{};
    ++turn_;
    if (mailbox_.is_asleep[other()] != 0) wake(mailbox_);
}

std::optional<std::string_view> Channel::receive() {
    if (!spin()) sleep();
    const std::uint32_t turn = mailbox_.turn;
    if (turn == turn_) return std::nullopt;
    const std::uint32_t bytes = mailbox_.bytes.load(std::memory_order_relaxed);
    if (turn != ++turn_ || bytes > kMessageBytes) throw Nonsense{};
    return std::string_view(mailbox_.from[other()], bytes);
}

// On a busy machine the other end may be waiting for this very core. So each spin in vain doubles
// the number of times that this end goes straight to sleep.
bool Channel::spin() {
    if (sleeps_before_spin_ > 0) {
        --sleeps_before_spin_;
        return has_mail();
    }
    const auto limit = std::chrono::steady_clock::now() + kLongestSpin;
    for (unsigned looks = 1; !has_mail(); ++looks) {
        relax();
        if (looks % kLooksPerClock != 0 || std::chrono::steady_clock::now() < limit) continue;
        sleeps_before_spin_ = (1U << vain_spins_) - 1;
        vain_spins_ = std::min(vain_spins_ + 1, kMostVainSpins);
        return false;
    }
    if (vain_spins_ > 0) --vain_spins_;
    return true;
}

void Channel::sleep() {
    std::atomic<std::uint32_t>& is_asleep = mailbox_.is_asleep[static_cast<int>(end_)];
    is_asleep = 1;
    syscall(SYS_futex, &mailbox_.turn, FUTEX_WAIT, turn_, &kLongestSleep);
    is_asleep = 0;
}

}  // namespace warpschool::link
