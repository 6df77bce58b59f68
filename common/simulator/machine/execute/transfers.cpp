#include "simulator/machine/execute/transfers.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/machine/execute/block.hpp"
#include "simulator/machine/execute/locator.hpp"
#include "simulator/machine/execute/warp.hpp"
#include "simulator/machine/execute/worker.hpp"

namespace warpschool::machine {
namespace {

// Up to this long, a span's bits are quicker to test than its lanes'.
constexpr std::uint64_t kShortSpan = 1024;

bool is_all_written(const Access& access) {
    const Storage& storage = *access.storage;
    if (storage.is_whole()) return true;
    if (access.span_bytes() <= kShortSpan &&
        storage.is_written(access.span_start(), access.span_bytes()))
        return true;
    bool all = true;
    for (const unsigned lane : EachLane(access.lanes))
        all &= storage.is_value_written(access.offset(lane), access.bytes);
    return all;
}

template <class T>
void read_element(const Access& access, unsigned element, Cell<T>* __restrict cells) {
    const std::byte* first = access.storage->data() + access.base + element * sizeof(T);
    const auto read = [&](std::int64_t delta) {
        T value;
        std::memcpy(&value, first + delta, sizeof value);
        return value;
    };
    if (access.lanes != kAllLanes) {
        for (const unsigned lane : EachLane(access.lanes)) cells[lane] = read(access.delta[lane]);
    } else if (access.is_contiguous && access.bytes == sizeof(T)) {
        for (unsigned lane = 0; lane < kWarpSize; ++lane) cells[lane] = read(lane * sizeof(T));
    } else {
        for (unsigned lane = 0; lane < kWarpSize; ++lane) cells[lane] = read(access.delta[lane]);
    }
}

template <class T>
void write_element(const Access& access, unsigned element, const Cell<T>* __restrict cells) {
    std::byte* __restrict first = access.storage->data() + access.base + element * sizeof(T);
    const auto write = [&](std::int64_t delta, unsigned lane) {
        const auto value = static_cast<T>(cells[lane]);
        std::memcpy(first + delta, &value, sizeof value);
    };
    if (access.lanes == kAllLanes && access.is_contiguous && access.bytes == sizeof(T)) {
        for (unsigned lane = 0; lane < kWarpSize; ++lane) write(lane * sizeof(T), lane);
    } else {
        for (const unsigned lane : EachLane(access.lanes)) write(access.delta[lane], lane);
    }
}

/// Gives the unwritten bytes of a load their garbage, and marks them in the registers.
void load_unwritten(Warp& warp, const Access& access) {
    const unsigned size = access.operation->element_bytes;
    for (const unsigned lane : EachLane(access.lanes)) {
        for (unsigned element = 0; element * size < access.bytes; ++element) {
            const std::uint64_t offset = access.offset(lane) + element * size;
            const std::uint32_t unwritten = access.storage->unwritten_bytes(offset, size);
            if (unwritten == 0) continue;
            const Slot target = access.instruction->operand[1 + element];
            access.storage->read(
                offset, access.registers.cells<std::byte>(target) + lane * std::max(size, 4U),
                size);
            std::uint64_t bits = 0;
            Taint taint = taint_of_unwritten(warp, access, lane, offset + first_lane(unwritten));
            taint.shares_byte = 0;
            for (const unsigned byte : EachLane(unwritten)) {
                const std::uint64_t of_byte = access.storage->unwritten_bits(offset + byte);
                if (of_byte != Storage::kWholeByte) taint.shares_byte = 1;
                bits |= of_byte << (8 * byte);
            }
            const Unknown unknown =
                access.region->space == ptx::Space::Local
                    ? warp.taints().unknown_of_stacked({access.storage->data() + offset, size})
                    : 0;
            warp.taints().set(target, lane, bits, taint, unknown);
        }
    }
}

void store_undefined(Warp& warp, const Access& access) {
    const unsigned size = access.operation->element_bytes;
    for (unsigned element = 0; element * size < access.bytes; ++element) {
        const RegisterRef source{access.instruction->operand[1 + element],
                                 static_cast<std::uint8_t>(size)};
        for (const unsigned lane : EachLane(warp.taints().lanes_of(source, access.lanes))) {
            if (access.region->space == ptx::Space::Global) warp.worker().require_one_core();
            const std::uint64_t bits = warp.taints().bits_of(source, lane);
            const Taint taint = warp.taints().taint_of(source.slot, lane);
            const std::uint64_t offset = access.offset(lane) + element * size;
            if (access.region->space == ptx::Space::Local) {
                warp.taints().note_stacked({access.storage->data() + offset, size},
                                           warp.taints().unknown_of(source, lane));
            }
            for (unsigned byte = 0; byte < size; ++byte) {
                const auto undefined = static_cast<std::uint8_t>(bits >> (8 * byte));
                if (undefined == 0) continue;
                access.storage->mark_tainted(offset + byte, taint,
                                             taint.computed != 0 ? Storage::kWholeByte : undefined);
            }
        }
    }
}

bool is_private_copy(const Code& code, const Access& load) {
    if (load.low != load.high) return false;
    const Slot value = load.instruction->operand[1];
    return std::ranges::any_of(code.memory_operations, [&](const MemoryOperation& store) {
        return store.kind == AccessKind::Store && store.space == ptx::Space::Local &&
               code.instructions[store.instruction].operand[1] == value;
    });
}

Origin::UnwrittenMemory unwritten_memory_of(const Code& code, const Access& load,
                                            std::uint64_t offset) {
    const Region& region = *load.region;
    Origin::UnwrittenMemory memory{.offset = offset - region.start,
                                   .bytes = region.bytes,
                                   .is_private_copy = is_private_copy(code, load)};
    if (region.allocation != nullptr) memory.allocation = region.allocation->info;
    if (region.array != nullptr) memory.shared_array = region.array->name;
    return memory;
}

void prepare_store(const Access& access) {
    StorageUndo* undo = access.region->undo;
    if (undo == nullptr) return;
    if (access.span_bytes() <= StorageUndo::kChunkBytes) {
        undo->before_store(access.span_start(), access.span_bytes());
    } else {
        for (const unsigned lane : EachLane(access.lanes))
            undo->before_store(access.offset(lane), access.bytes);
    }
}

}  // namespace

template <class T>
void load(Warp& warp, const Instruction& instruction, const MemoryOperation& operation,
          LaneMask lanes) {
    const Registers registers = warp.registers();
    const unsigned elements = operation.bytes / sizeof(T);
    for (unsigned element = 0; element < elements; ++element)
        warp.taints().clear(instruction.operand[1 + element], lanes);
    LaneMask missed = lanes;
    for (Locator locator(warp, instruction, operation, lanes); locator.next();) {
        const Access& access = locator.access();
        for (unsigned element = 0; element < elements; ++element) {
            read_element<T>(access, element,
                            registers.cells<Cell<T>>(instruction.operand[1 + element]));
        }
        if (!is_all_written(access)) load_unwritten(warp, access);
        if (operation.strength == Strength::Signal)
            warp.note_poll({instruction.index, access.address}, access.lanes);
        if (operation.is_block_signal) warp.block().note_look(warp.index(), access.address);
        missed &= ~access.lanes;
    }
    for (unsigned element = 0; missed != 0 && element < elements; ++element) {
        registers.commit(instruction.operand[1 + element], Lanes<Cell<T>>{}, missed);
    }
}

template <class T>
void store(Warp& warp, const Instruction& instruction, const MemoryOperation& operation,
           LaneMask lanes) {
    for (Locator locator(warp, instruction, operation, lanes); locator.next();) {
        const Access& access = locator.access();
        prepare_store(access);
        for (unsigned element = 0; element * sizeof(T) < operation.bytes; ++element) {
            write_element<T>(access, element,
                             warp.registers().cells<Cell<T>>(instruction.operand[1 + element]));
        }
        if (access.is_contiguous) {
            access.storage->mark_written(access.base, access.span_bytes());
        } else if (!access.storage->is_whole()) {
            for (const unsigned lane : EachLane(access.lanes))
                access.storage->mark_written(access.offset(lane), access.bytes);
        }
        if (warp.taints().any()) store_undefined(warp, access);
        if (access.region->space != ptx::Space::Local) warp.worker().note_progress();
    }
}

template void load<std::uint8_t>(Warp&, const Instruction&, const MemoryOperation&, LaneMask);
template void load<std::uint16_t>(Warp&, const Instruction&, const MemoryOperation&, LaneMask);
template void load<std::uint32_t>(Warp&, const Instruction&, const MemoryOperation&, LaneMask);
template void load<std::uint64_t>(Warp&, const Instruction&, const MemoryOperation&, LaneMask);
template void store<std::uint8_t>(Warp&, const Instruction&, const MemoryOperation&, LaneMask);
template void store<std::uint16_t>(Warp&, const Instruction&, const MemoryOperation&, LaneMask);
template void store<std::uint32_t>(Warp&, const Instruction&, const MemoryOperation&, LaneMask);
template void store<std::uint64_t>(Warp&, const Instruction&, const MemoryOperation&, LaneMask);

Taint taint_of_unwritten(Warp& warp, const Access& access, unsigned lane, std::uint64_t offset) {
    const Taint held = access.storage->taint_at(offset);
    if (held.origin != 0) return held;
    Worker& worker = warp.worker();
    std::uint32_t& origin = worker.origin_of(access.instruction->index);
    if (origin == 0) {
        worker.require_one_core();
        origin = worker.grid().memory.origins().add(
            {unwritten_memory_of(worker.code(), access, offset),
             worker.code().location_of(access.instruction->index), warp.place_of(lane)});
    }
    return {origin, 0};
}

void require_written(Warp& warp, const Access& access, unsigned lane, ValueUse use) {
    if (access.storage->unwritten_bytes(access.offset(lane), access.bytes) !=
        low_bits(access.bytes))
        return;
    emit_undefined_use(warp, *access.instruction,
                       taint_of_unwritten(warp, access, lane, access.offset(lane)), lane_bit(lane),
                       use);
}

}  // namespace warpschool::machine
