/// @file
/// Moves values between registers and memory, with what is undefined of them.
#pragma once

#include "simulator/machine/access.hpp"

namespace warpschool::machine {

/// The handler of a load or a store, whose values are the operands after the address. A lane with a
/// bad address loads zero, and stores nothing. Null if there is none for such elements.
Handler transfer_handler(const MemoryOperation& operation);

/// The handler of the Burst that a load begins.
Handler burst_handler(const MemoryOperation& first);

/// True if every byte that an access touches is known to be written.
bool is_all_written(const Access& access);

/// Saves what an access is about to change, if its launch may have to be taken back.
void prepare_store(const Access& access);

/// The history of an unwritten byte that a lane reads. If it has none yet, it starts at this
/// access.
/// @param offset The byte's place in the access's Storage.
Taint taint_of_unwritten(Warp& warp, const Access& access, unsigned lane, std::uint64_t offset);

/// Emits a fault if none of a lane's bytes was written.
void require_written(Warp& warp, const Access& access, unsigned lane, ValueUse use);

}  // namespace warpschool::machine
