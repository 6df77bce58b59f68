/// @file
/// The places where undefined values entered a program.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <variant>

#include "simulator/machine/memory/thread_place.hpp"
#include "simulator/trace/trace.hpp"

namespace warpschool::machine {

/// What a value does that makes it matter whether it is defined.
enum class ValueUse : std::uint8_t {
    Branch,
    Address,
    Atomic,
    Vote,     ///< At a block's barrier.
    Barrier,  ///< It is a barrier's state in memory.
    Print,
    DeviceMemory,  ///< A block leaves it there.
    Result,        ///< It is copied to the host.
};

/// A load of unwritten memory, say. That is no fault until the value is used, which may be in a
/// later launch, so an origin points to nothing of its own launch.
struct Origin {
    /// A register was read before anything was put into it.
    struct UnsetVariable {};

    /// A load met bytes that nothing had written.
    struct UnwrittenMemory {
        std::optional<trace::Allocation> allocation{};
        std::optional<std::string> shared_array{};  ///< With neither, it is a local array.
        std::uint64_t offset = 0;
        std::uint64_t bytes = 0;  ///< Of the whole array.
        /// Every lane loads the same bytes, and stores them unchanged on its stack.
        bool is_private_copy = false;
    };

    /// A shuffle read from a lane that took no part.
    struct AbsentLane {
        unsigned source = 0;
        std::uint32_t present = 0;  ///< A bit for each lane that did.
    };

    std::variant<UnsetVariable, UnwrittenMemory, AbsentLane> what;
    trace::Location location;
    ThreadPlace thread{};
};

/// Keeps origins under keys small enough for every register and word to carry one. Thread-safe.
class Origins {
public:
    /// @return its key, which is never 0. Launch after launch, the same origin gets the same one.
    std::uint32_t add(Origin origin);

    const Origin& at(std::uint32_t key) const;

private:
    mutable std::mutex mutex_;
    std::deque<Origin> origins_;
    std::map<std::string, std::uint32_t> keys_;
};

}  // namespace warpschool::machine
