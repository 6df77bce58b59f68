/// @file
/// Tells when a command is about to use up the machine's memory.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "support/machine_memory.hpp"
#include "support/process.hpp"
#include "support/process_tree.hpp"

namespace warpschool::support {

/// What a command holds, beside what is left.
struct MemoryUse {
    std::uint64_t held = 0;
    MemoryRoom room;

    /// How much more it may take. A command that holds little may go on however full the machine
    /// is.
    std::uint64_t headroom() const;

    /// Marks an outcome as that of a command which was stopped at this point.
    void explain(Outcome& outcome) const;
};

/// Watches a tree of processes. The less headroom they have, the more often it looks. It also
/// applies `ulimit -m`, which Linux itself does not.
class MemoryGuard {
public:
    explicit MemoryGuard(ProcessTree tree) : tree_(std::move(tree)) {}

    /// @return what the command holds, if it has no headroom.
    std::optional<MemoryUse> find_shortage();

    /// The time between its looks, at present.
    std::chrono::milliseconds interval() const { return interval_; }

private:
    ProcessTree tree_;
    std::chrono::steady_clock::time_point looked_ = std::chrono::steady_clock::now();
    std::chrono::milliseconds interval_{10};
};

}  // namespace warpschool::support
