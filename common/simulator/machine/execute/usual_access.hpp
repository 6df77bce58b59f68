/// @file
/// What most accesses need, and no more.
#pragma once

#include <utility>

#include "simulator/machine/addresses.hpp"
#include "simulator/machine/execute/block.hpp"

namespace warpschool::machine {

/// True if the lanes' addresses lie as those of the access do.
template <class C>
[[gnu::always_inline]] inline bool lie_as(const C* addresses, C first, const Access& access) {
    C unlike = 0;
    if (access.lanes == kAllLanes) {
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            unlike |= (addresses[lane] - first) ^ static_cast<C>(access.delta[lane]);
    } else {
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            const std::int32_t taken = (access.lanes & kLaneBits[lane]) != 0 ? -1 : 0;
            unlike |= ((addresses[lane] - first) & static_cast<C>(taken)) ^
                      static_cast<C>(access.delta[lane]);
        }
    }
    return unlike == 0;
}

/// A warp's next access is often too far away for the host's own prefetcher. It is expected to be
/// as far from this one as this one is from the last.
inline void fetch_ahead(const Access& access, Provenance& provenance) {
    constexpr std::uint64_t kStepsAhead = 2;
    const std::uint64_t step = access.base - std::exchange(provenance.last_base, access.base);
    const std::uint64_t ahead = access.base + kStepsAhead * step;
    if (ahead >= access.region->bytes) return;
    __builtin_prefetch(access.storage->data() + ahead);
    __builtin_prefetch(access.storage->data() + ahead + access.delta.back());
}

/// The short way to one valid access with the same shape and region as the instruction's last.
/// Observers hear of it as from a Locator.
/// @return null if that is not what the addresses are. It is good until the host thread's next.
[[gnu::always_inline]] inline const Access* locate_as_usual(Warp& warp,
                                                            const Instruction& instruction,
                                                            const MemoryOperation& operation,
                                                            LaneMask lanes) {
    Worker& worker = warp.worker();
    Provenance& provenance = worker.regions().provenance_of(operation);
    Shape* const shape = provenance.habit.latest;
    if (shape == nullptr || shape->access.lanes != lanes) return nullptr;
    Access& access = shape->access;
    std::uint64_t address = window_of(operation.space);
    if (operation.narrow_address) {
        const auto* addresses = warp.registers().cells<std::uint32_t>(operation.address);
        const std::uint32_t first = addresses[first_lane(lanes)];
        if (!lie_as(addresses, first, access)) return nullptr;
        address += static_cast<std::uint32_t>(first + operation.offset);
    } else {
        const auto* addresses = warp.registers().cells<std::uint64_t>(operation.address);
        const std::uint64_t first = addresses[first_lane(lanes)];
        if (!lie_as(addresses, first, access)) return nullptr;
        address += first + operation.offset;
    }
    const Region& region = *provenance.recent;
    if ((address & (access.bytes - 1)) != 0 ||
        !region.holds(address + access.low, access.span_bytes()))
        return nullptr;

    access.operation = &operation;
    access.instruction = &instruction;
    access.region = &region;
    access.storage = &warp.block().storage_of(region);
    access.registers = warp.registers();
    access.block = warp.block().id();
    access.warp = warp.index();
    access.address = address;
    access.base = address - region.address + region.start;
    if (region.allocation != nullptr) fetch_ahead(access, provenance);
    warp.note_access(operation, lanes);
    worker.notify(access);
    return &access;
}

}  // namespace warpschool::machine
