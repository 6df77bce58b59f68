/// @file
/// Copies and fills.
#pragma once

#include <driver_types.h>

#include <cstdint>
#include <map>
#include <optional>

#include "simulator/runtime/registered_memory.hpp"
#include "simulator/runtime/work.hpp"

namespace warpschool::runtime {

/// A side that is not resolved to its allocation yet.
inline Side side_at(const void* pointer, std::uint64_t pitch = 0, std::uint64_t rows = 0) {
    return {reinterpret_cast<std::uint64_t>(pointer), pitch, pitch * rows};
}

/// Checks and runs transfers. A bad one fails the call in progress.
class Transfers {
public:
    Transfers(machine::Memory& memory, RegisteredMemory& registered)
        : memory_(memory), registered_(registered) {}

    Copy plan_copy(Side to, Side from, Extent extent, cudaMemcpyKind direction) const;
    Fill plan_fill(Side to, Extent extent, std::uint32_t value, unsigned value_bytes) const;

    /// Finds the allocation of a side, and checks that the box lies inside it.
    /// @param verb What the call does there, as a key: "reads", "writes" or "names".
    Side resolve(Side side, Extent extent, std::string_view verb) const;

    /// The place `offset` bytes into a variable. Fails the call if `bytes` do not fit from there.
    static Side inside(const machine::Allocation& variable, std::uint64_t offset,
                       std::uint64_t bytes);

    /// A warning, if CUDA lets the direction pass although the pointers contradict it.
    static std::optional<trace::Finding> doubt_direction(const Copy& copy,
                                                         cudaMemcpyKind direction);

    Effects run(const Copy& copy, const trace::Location& location) const;
    Effects run(const Fill& fill) const;

    /// Judges what a kernel left in managed or pinned memory, now that the host may read it.
    std::optional<trace::Finding> hand_over(const machine::Allocation& allocation,
                                            const order::Access& access) const;

    /// See warpschool_sim_expect_result().
    void expect_result(std::uint64_t address, std::uint64_t bytes);

private:
    std::optional<trace::Finding> judge_row(const machine::Allocation& source, std::uint64_t offset,
                                            std::uint64_t target, std::uint64_t bytes,
                                            const trace::Location& location) const;

    void borrow(const Side& side, Extent extent) const;

    machine::Memory& memory_;
    RegisteredMemory& registered_;
    std::map<std::uint64_t, std::uint64_t> results_;  ///< The end of each range, by its start.
};

/// Fails a copy to or from an array or a variable, unless its direction is `usual` or agrees with
/// having the other end on the device too.
void require_direction(cudaMemcpyKind direction, cudaMemcpyKind usual);

/// Whether the host waits for a copy, as it does for some even if asked not to.
bool blocks_host(const Copy& copy, bool is_async);

/// Whether a copy goes from pageable memory to the device's own. The host never waits for such a
/// copy to land, only for the work before it.
bool is_staged_upload(const Copy& copy);

/// Takes the bytes of a pageable source now, for a copy that runs later.
void stage_source(Copy& copy);

/// Whether a copy goes from the memory of one device to that of another.
bool is_between_devices(const Copy& copy);

/// Whether the host waits for a fill.
bool blocks_host(const Fill& fill, bool is_async);

}  // namespace warpschool::runtime
