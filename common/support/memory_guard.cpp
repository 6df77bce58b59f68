#include "support/memory_guard.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>

#include "support/process_usage.hpp"
#include "support/sandbox.hpp"
#include "support/text.hpp"

namespace warpschool::support {
namespace {

constexpr std::uint64_t kMebibyte = std::uint64_t{1} << 20U;

/// More than processes can touch in a millisecond.
constexpr std::uint64_t kFastestGrowth = 16 * kMebibyte;

/// What stays free for the rest of the machine. docs/running.md states it.
std::uint64_t reserve_of(const MemoryRoom& room) {
    return std::clamp(room.total / 16, 64 * kMebibyte, 1024 * kMebibyte);
}

}  // namespace

std::uint64_t MemoryUse::headroom() const {
    const std::uint64_t reserve = reserve_of(room);
    return std::max(room.left - std::min(room.left, reserve), reserve - std::min(reserve, held));
}

void MemoryUse::explain(Outcome& outcome) const {
    outcome.ending = Ending::Stopped;
    outcome.offence = fmt::format(
        "was about to use up the machine's memory (it held {} MiB, and {} of {} MiB were left)",
        with_commas(held / kMebibyte), with_commas(room.left / kMebibyte),
        with_commas(room.total / kMebibyte));
    const bool is_greedy = held >= std::min(room.total / 2, Sandbox{}.memory_bytes);
    outcome.shortage = is_greedy ? Shortage::OwnDoing : Shortage::MachineWasFull;
}

std::optional<MemoryUse> MemoryGuard::find_shortage() {
    const auto now = std::chrono::steady_clock::now();
    if (now - looked_ < interval_) return std::nullopt;
    looked_ = now;

    rlimit own{};
    getrlimit(RLIMIT_RSS, &own);
    MemoryUse use{.room =
                      tightest_memory_room().value_or(MemoryRoom{RLIM_INFINITY, RLIM_INFINITY})};
    // To find the processes costs far more than the rest.
    if (own.rlim_cur < use.room.total || use.room.left < 2 * reserve_of(use.room)) {
        use.held = memory_of(tree_.look().processes);
        const std::uint64_t left = own.rlim_cur - std::min<std::uint64_t>(own.rlim_cur, use.held);
        if (left < use.room.left) use.room = {own.rlim_cur, left};
    }
    interval_ = std::chrono::milliseconds(
        std::clamp<std::uint64_t>(use.headroom() / kFastestGrowth, 4, 250));
    return use.headroom() == 0 ? std::optional(use) : std::nullopt;
}

}  // namespace warpschool::support
