/// @file
/// What kernels enqueue, and what the grids of one family share.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "simulator/device/nested/family_races.hpp"
#include "simulator/runtime/work.hpp"

namespace warpschool::runtime {

/// What a launch from a kernel costs of the budget, so that endless launching ends soon too.
inline constexpr std::uint64_t kCostOfChild = 2000;

/// A launch's place among those that cudaLimitDevRuntimePendingLaunchCount limits.
enum class Slot : std::uint8_t {
    None,
    Held,
    /// Its thread has launched before. An H100 finishes small children as fast as one thread
    /// launches them, so it may take over the place of the one before.
    Reused,
};

/// The launches that have been made and are not complete.
struct PendingLaunches {
    std::uint64_t limit = 0;
    std::uint64_t held = 0;
    std::uint64_t reused = 0;
    /// One was refused. So are all after it, or recursion that branches would still never end.
    bool has_overflowed = false;
    std::optional<trace::Finding> crowding{};  ///< Set once the reused ones exceed the limit.

    void take(Slot slot) { ++(slot == Slot::Held ? held : reused); }
    void give_back(Slot slot) {
        if (slot != Slot::None) --(slot == Slot::Held ? held : reused);
    }
};

/// A launch, copy or fill that a kernel has enqueued.
struct ChildWork {
    std::variant<KernelLaunch, Copy, Fill> action;
    const trace::Location* line = nullptr;
    device::Birth birth{};
    Slot slot = Slot::None;
};

/// The state of a launch from the host and of all that descends from it.
struct Household {
    PendingLaunches pending;
    device::FamilyRaces races{};
    std::uint64_t handles = 0;  ///< How many streams and events have been made.
    std::vector<trace::Finding> findings{};
    std::map<std::string, std::size_t> known_findings{};  ///< By identity.

    /// Adds a finding, or counts a repeat.
    void report(trace::Finding finding) {
        const auto [place, is_new] =
            known_findings.try_emplace(identity_of(finding), findings.size());
        if (is_new) {
            findings.push_back(std::move(finding));
        } else {
            findings[place->second].count += finding.count;
        }
    }
};

}  // namespace warpschool::runtime
