/// @file
/// What an operation in a stream does to memory.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "simulator/machine/memory/byte_set.hpp"
#include "simulator/order/clock.hpp"
#include "simulator/trace/finding.hpp"

namespace warpschool::order {

/// The kinds of operation whose place in the order surprises people.
enum class Trait : std::uint8_t {
    None,
    StagedUpload,    ///< A blocking copy from pageable memory, which returns before it has landed.
    LibraryRoutine,  ///< It runs in its handle's stream.
};

/// An operation, as a finding names it.
struct Actor {
    std::string name;  ///< The kernel's, or else the call's.
    bool is_in_graph = false;
    trace::Location location;  ///< The host line that enqueued it.
    std::uint64_t thread = 0;  ///< The host thread that did.
    Trait trait = Trait::None;
    Clock clock{};  ///< It, and all that it comes after.
};

/// What an access does to its bytes.
enum class Effect : std::uint8_t { Reads, Writes, Updates /* atomically */, Allocates, Frees };

/// What one operation does to one allocation.
struct Access {
    Point point{};
    std::shared_ptr<const Actor> actor{};
    Effect effect = Effect::Reads;
    machine::ByteSet bytes{};
    std::optional<trace::Location> kernel_line{};  ///< Set if a kernel did it.
    /// The kernel signals to the host, so the two may have an order that no CUDA call shows.
    bool talks_to_host = false;
    /// The kernel's own atomics may be what touches these bytes, or may guard them as a lock does.
    bool may_be_atomic = false;
    /// The bytes by which the kernel waits for others. It comes after whoever writes them.
    machine::ByteSet awaited{};

    bool writes() const { return effect != Effect::Reads; }
};

}  // namespace warpschool::order
