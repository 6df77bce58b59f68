/// @file
/// Moves values between registers and memory, with what is undefined of them.
#pragma once

#include "simulator/machine/access.hpp"

namespace warpschool::machine {

/// Carries out a load of elements of type T, an unsigned integer, into the operands after the
/// address. A lane with a bad address gets zero.
template <class T>
void load(Warp& warp, const Instruction& instruction, const MemoryOperation& operation,
          LaneMask lanes);

/// Carries out a store, likewise. A lane with a bad address stores nothing.
template <class T>
void store(Warp& warp, const Instruction& instruction, const MemoryOperation& operation,
           LaneMask lanes);

/// The history of an unwritten byte that a lane reads. If it has none yet, it starts at this
/// access.
/// @param offset The byte's place in the access's Storage.
Taint taint_of_unwritten(Warp& warp, const Access& access, unsigned lane, std::uint64_t offset);

/// Emits a fault if none of a lane's bytes was written.
void require_written(Warp& warp, const Access& access, unsigned lane, ValueUse use);

}  // namespace warpschool::machine
