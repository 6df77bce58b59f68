/// @file
/// What most accesses need, and no more.
#pragma once

#include <utility>

#include "simulator/machine/addresses.hpp"
#include "simulator/machine/execute/block.hpp"

namespace warpschool::machine {

/// True if the lanes' addresses lie as those of the access do.
template <class C>
[[gnu::always_inline]] inline bool lie_as(const C* addresses, C first, const Access& access,
                                          LaneMask lanes) {
    C unlike = 0;
    if (lanes == kAllLanes) [[likely]] {
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            unlike |= (addresses[lane] - first) ^ static_cast<C>(access.delta[lane]);
    } else {
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            const std::int32_t taken = (lanes & kLaneBits[lane]) != 0 ? -1 : 0;
            unlike |= ((addresses[lane] - first) & static_cast<C>(taken)) ^
                      static_cast<C>(access.delta[lane]);
        }
    }
    return unlike == 0;
}

/// A warp's next access is often too far away for the host's own prefetcher. It is expected to be
/// as far from this one as this one is from the last.
inline void fetch_ahead(const Access& access, std::uint64_t base, Usual& usual) {
    constexpr std::uint64_t kStepsAhead = 2;
    const std::uint64_t ahead = base + kStepsAhead * (base - std::exchange(usual.last_base, base));
    if (ahead > usual.slack) return;
    __builtin_prefetch(usual.storage->data() + ahead);
    __builtin_prefetch(usual.storage->data() + ahead + access.high);
}

/// The short way to one valid access with the same shape and region as the instruction's last.
/// Nobody has heard of it yet.
/// @return null if that is not what the addresses are. It is good until the host thread's next.
/// @tparam C The cells of the address register.
template <class C>
[[gnu::always_inline]] inline const Access* find_usual_access(Warp& warp,
                                                              const Instruction& instruction,
                                                              Registers registers, LaneMask lanes) {
    const MemoryOperation& operation = operation_of(instruction, warp);
    Usual& usual = warp.usuals()[operation_index(instruction)];
    if (usual.lanes != lanes) [[unlikely]]
        return nullptr;
    Access& access = usual.shape->access;
    const C first = *registers.cells<C>(usual.first_cell);
    const std::uint64_t address =
        window_of(operation.space) + static_cast<C>(first + operation.offset);
    if ((address & (operation.bytes - 1U)) != 0 || address - usual.least > usual.slack ||
        !lie_as(registers.cells<C>(operation.address), first, access, lanes)) [[unlikely]]
        return nullptr;

    const std::uint64_t base = address + usual.to_base;
    if (usual.storage != nullptr) fetch_ahead(access, base, usual);
    access.operation = &operation;
    access.instruction = &instruction;
    access.region = usual.region;
    access.storage = usual.storage != nullptr ? usual.storage : &warp.block().shared();
    access.registers = registers;
    access.block = warp.block().id();
    access.warp = warp.index();
    access.address = address;
    access.base = base;
    return &access;
}

/// The same, where observers hear of it as from a Locator.
template <class C>
[[gnu::always_inline]] inline const Access* locate_as_usual(Warp& warp,
                                                            const Instruction& instruction,
                                                            Registers registers, LaneMask lanes) {
    const Access* access = find_usual_access<C>(warp, instruction, registers, lanes);
    if (access == nullptr) return nullptr;
    warp.note_access(operation_of(instruction, warp), lanes);
    warp.worker().notify(*access);
    return access;
}

}  // namespace warpschool::machine
