#include "simulator/machine/execute/transfers.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/machine/execute/block.hpp"
#include "simulator/machine/execute/locator.hpp"
#include "simulator/machine/execute/usual_access.hpp"
#include "simulator/machine/execute/values.hpp"
#include "simulator/machine/execute/warp.hpp"
#include "simulator/machine/execute/worker.hpp"

namespace warpschool::machine {
namespace {

// Up to this long, a span's bits are quicker to test than its lanes'.
constexpr std::uint64_t kShortSpan = 1024;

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

Origin::UnwrittenMemory unwritten_memory_of(const Access& load, std::uint64_t offset) {
    const Region& region = *load.region;
    Origin::UnwrittenMemory memory{
        .offset = offset - region.start,
        .bytes = region.bytes,
        .is_private_copy = load.low == load.high && load.operation->is_stacked};
    if (region.allocation != nullptr) memory.allocation = region.allocation->info;
    if (region.array != nullptr) memory.shared_array = region.array->name;
    return memory;
}

void mark_stored(const Access& access) {
    const Storage& storage = *access.storage;
    if (storage.is_known_written(access.span_start(), access.span_bytes())) return;
    if (!access.is_contiguous && is_all_written(access)) return;
    access.visit_stretches(
        [&](std::uint64_t offset, std::uint64_t bytes) { storage.mark_written(offset, bytes); });
}

/// Moves the values of one access. It is all that differs between the types.
using MoveValues = void (*)(const Access&);

[[gnu::always_inline]] inline void make_load(Warp& warp, const Access& access, MoveValues read) {
    read(access);
    if (!access.storage->is_known_written(access.span_start(), access.span_bytes()) &&
        !is_all_written(access))
        load_unwritten(warp, access);
    const MemoryOperation& operation = *access.operation;
    if (operation.strength == Strength::Signal)
        warp.note_poll({operation.instruction, access.address}, access.lanes);
    if (operation.is_block_signal) warp.block().note_look(warp.index(), access.address);
}

[[gnu::always_inline]] inline void make_store(Warp& warp, const Access& access, MoveValues write) {
    prepare_store(access);
    write(access);
    mark_stored(access);
    if (warp.taints().any()) store_undefined(warp, access);
    if (access.region->space != ptx::Space::Local) warp.worker().note_progress();
}

[[gnu::noinline]] void load_in_parts(const Instruction& instruction, LaneMask lanes, Warp& warp,
                                     MoveValues read) {
    const MemoryOperation& operation = operation_of(instruction, warp);
    LaneMask missed = lanes;
    for (Locator locator(warp, instruction, operation, lanes); locator.next();) {
        make_load(warp, locator.access(), read);
        missed &= ~locator.access().lanes;
    }
    for (unsigned byte = 0, place = 1; missed != 0 && byte < operation.bytes;
         byte += operation.element_bytes, ++place) {
        if (operation.element_bytes == 8) {
            warp.registers().commit(instruction.operand[place], Lanes<std::uint64_t>{}, missed);
        } else {
            warp.registers().commit(instruction.operand[place], Lanes<std::uint32_t>{}, missed);
        }
    }
}

[[gnu::noinline]] void store_in_parts(const Instruction& instruction, LaneMask lanes, Warp& warp,
                                      MoveValues write) {
    for (Locator locator(warp, instruction, operation_of(instruction, warp), lanes);
         locator.next();)
        make_store(warp, locator.access(), write);
}

[[gnu::noinline]] void clear_targets(const Instruction& instruction, LaneMask lanes, Warp& warp) {
    const MemoryOperation& operation = operation_of(instruction, warp);
    for (unsigned element = 0; element * operation.element_bytes < operation.bytes; ++element)
        warp.taints().clear(instruction.operand[1 + element], lanes);
}

/// @tparam C The cells of the address register.
template <class C>
[[gnu::always_inline]] inline void load(const Instruction& instruction, Registers registers,
                                        LaneMask lanes, Warp& warp, MoveValues read) {
    if (warp.taints().any()) [[unlikely]]
        clear_targets(instruction, lanes, warp);
    const Access* access = locate_as_usual<C>(warp, instruction, registers, lanes);
    if (access == nullptr) return load_in_parts(instruction, lanes, warp, read);
    make_load(warp, *access, read);
}

template <class C>
[[gnu::always_inline]] inline void store(const Instruction& instruction, Registers registers,
                                         LaneMask lanes, Warp& warp, MoveValues write) {
    const Access* access = locate_as_usual<C>(warp, instruction, registers, lanes);
    if (access == nullptr) return store_in_parts(instruction, lanes, warp, write);
    make_store(warp, *access, write);
}

/// Null unless all the loads are like the first one's last, and read what is written.
const Access* find_usual_burst(const Instruction& instruction, const Burst& burst, LaneMask lanes,
                               Warp& warp) {
    const auto find = burst.loads.front().operation->narrow_address
                          ? find_usual_access<std::uint32_t>
                          : find_usual_access<std::uint64_t>;
    const Access* first =
        warp.taints().any() ? nullptr : find(warp, instruction, warp.registers(), lanes);
    if (first == nullptr) return nullptr;
    const std::uint64_t start = first->span_start() + burst.low;
    const std::uint64_t bytes = first->span_bytes() + (burst.high - burst.low);
    if (!first->region->holds(first->address + first->low + burst.low, bytes)) return nullptr;
    const Storage& storage = *first->storage;
    if (storage.is_known_written(start, bytes) ||
        (bytes <= kShortSpan * burst.loads.size() && storage.learn_if_written(start, bytes)))
        return first;
    bool is_written = true;
    first->visit_burst(burst, [&](const Access& access) { is_written &= is_all_written(access); });
    return is_written ? first : nullptr;
}

[[gnu::noinline]] void load_burst(const Instruction& instruction, LaneMask lanes, Warp& warp,
                                  void (*read)(const Access&, const Burst&)) {
    const MemoryOperation& operation = operation_of(instruction, warp);
    const Burst& burst = warp.worker().code().bursts[operation.burst - 1];
    if (const Access* first = find_usual_burst(instruction, burst, lanes, warp)) {
        warp.note_access(operation, lanes);
        warp.worker().notify(*first, burst);
        return read(*first, burst);
    }
    for (const Burst::Load& load : burst.loads) {
        // The first has had its address looked at, on its way here.
        if (warp.taints().any() && load.operation != &operation) {
            run_with_taints(*load.instruction, lanes, warp);
        } else {
            load.instruction->handler(*load.instruction, warp.registers(), lanes, warp);
        }
    }
}

template <auto transfer>
[[gnu::noinline]] void transfer_by(const Instruction& instruction, Registers registers,
                                   LaneMask lanes, Warp& warp, MoveValues move) {
    transfer(instruction, registers, lanes, warp, move);
}

/// Only the commonest type gets a copy of all the code, as that takes long to compile.
template <auto transfer, MoveValues move, bool kIsCommon>
void handle_transfer(const Instruction& instruction, Registers registers, LaneMask lanes,
                     Warp& warp) {
    if constexpr (kIsCommon) {
        transfer(instruction, registers, lanes, warp, move);
    } else {
        transfer_by<transfer>(instruction, registers, lanes, warp, move);
    }
}

template <class T, unsigned kElements, class C>
Handler handler_for(AccessKind kind) {
    constexpr bool kIsCommon = sizeof(T) == 4 && kElements == 1;
    return kind == AccessKind::Load
               ? handle_transfer<load<C>, read_values<T, kElements>, kIsCommon>
               : handle_transfer<store<C>, write_values<T, kElements>, kIsCommon>;
}

/// Calls `choose<T, kElements>()` for the values of an operation. Null if there are no such.
template <class Choose>
Handler by_values(const MemoryOperation& operation, Choose choose) {
    const auto by_count = [&]<class T>(T) -> Handler {
        if (operation.bytes == sizeof(T)) return choose.template operator()<T, 1>();
        if (operation.bytes == 2 * sizeof(T)) return choose.template operator()<T, 2>();
        if constexpr (sizeof(T) < 8) {
            if (operation.bytes == 4 * sizeof(T)) return choose.template operator()<T, 4>();
        }
        return nullptr;
    };
    switch (operation.element_bytes) {
        case 1: return by_count(std::uint8_t{});
        case 2: return by_count(std::uint16_t{});
        case 4: return by_count(std::uint32_t{});
        case 8: return by_count(std::uint64_t{});
        default: return nullptr;
    }
}

}  // namespace

bool is_all_written(const Access& access) {
    const Storage& storage = *access.storage;
    if (storage.is_known_written(access.span_start(), access.span_bytes())) return true;
    if (access.span_bytes() <= kShortSpan &&
        storage.learn_if_written(access.span_start(), access.span_bytes()))
        return true;
    // A lane that takes no part stands for the first.
    std::uint64_t common = ~std::uint64_t{0};
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
        common &= storage.written_bits_from(access.offset(lane));
    return (~common & low_bits(access.bytes)) == 0;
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

Handler transfer_handler(const MemoryOperation& operation) {
    return by_values(operation, [&]<class T, unsigned kElements>() {
        return operation.narrow_address ? handler_for<T, kElements, std::uint32_t>(operation.kind)
                                        : handler_for<T, kElements, std::uint64_t>(operation.kind);
    });
}

Handler burst_handler(const MemoryOperation& first) {
    return by_values(first, []<class T, unsigned kElements>() -> Handler {
        return [](const Instruction& instruction, Registers, LaneMask lanes, Warp& warp) {
            load_burst(instruction, lanes, warp, read_burst<T, kElements>);
        };
    });
}

Taint taint_of_unwritten(Warp& warp, const Access& access, unsigned lane, std::uint64_t offset) {
    const Taint held = access.storage->taint_at(offset);
    if (held.origin != 0) return held;
    Worker& worker = warp.worker();
    std::uint32_t& origin = worker.origin_of(access.instruction->index);
    if (origin == 0) {
        worker.require_one_core();
        origin = worker.grid().memory.origins().add(
            {unwritten_memory_of(access, offset),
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
