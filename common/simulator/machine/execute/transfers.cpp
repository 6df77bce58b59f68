#include "simulator/machine/execute/transfers.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/machine/execute/block.hpp"
#include "simulator/machine/execute/locator.hpp"
#include "simulator/machine/execute/usual_access.hpp"
#include "simulator/machine/execute/warp.hpp"
#include "simulator/machine/execute/worker.hpp"

namespace warpschool::machine {
namespace {

// Up to this long, a span's bits are quicker to test than its lanes'.
constexpr std::uint64_t kShortSpan = 1024;

// So few are quicker to load one by one.
constexpr unsigned kFewLanes = 8;

Shape::Octets octets_of(const Access& access) {
    return access.shape != nullptr ? access.shape->octets : Shape::Octets::Other;
}

template <class T>
T value_in(const std::byte* place) {
    T value;
    std::memcpy(&value, place, sizeof value);
    return value;
}

template <class T, unsigned kElements>
inline void read_values(const Access& access) {
    constexpr unsigned kBytes = sizeof(T) * kElements;
    const std::byte* first = access.storage->data() + access.base;
    const auto cells = [&](unsigned element) {
        return access.registers.cells<Cell<T>>(access.instruction->operand[1 + element]);
    };
    const Shape::Octets octets = octets_of(access);
    if (octets == Shape::Octets::Alike) {
        for (unsigned element = 0; element < kElements; ++element) {
            Cell<T>* const target = cells(element);
            for (unsigned lane = 0; lane < kWarpSize; lane += Shape::kOctet) {
                const Cell<T> value = value_in<T>(first + access.delta[lane] + element * sizeof(T));
                for (unsigned next = 0; next < Shape::kOctet; ++next) target[lane + next] = value;
            }
        }
        return;
    }
    if (lane_count(access.lanes) <= kFewLanes) {
        for (unsigned element = 0; element < kElements; ++element) {
            Cell<T>* const target = cells(element);
            for (const unsigned lane : EachLane(access.lanes))
                target[lane] = value_in<T>(first + access.delta[lane] + element * sizeof(T));
        }
        return;
    }
    alignas(32) std::array<T, kWarpSize * kElements> packed;
    if (octets == Shape::Octets::Contiguous) {
        for (unsigned lane = 0; lane < kWarpSize; lane += Shape::kOctet) {
            for (unsigned next = 0; next < Shape::kOctet * kElements; ++next)
                packed[lane * kElements + next] =
                    value_in<T>(first + access.delta[lane] + next * sizeof(T));
        }
    } else {
        // A lane that takes no part reads the first lane's value, and drops it.
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            std::memcpy(&packed[lane * kElements], first + access.delta[lane], kBytes);
    }
    alignas(32) std::array<Lanes<Cell<T>>, kElements> values;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        for (unsigned element = 0; element < kElements; ++element)
            values[element][lane] = packed[lane * kElements + element];
    }
    for (unsigned element = 0; element < kElements; ++element)
        access.registers.commit(access.instruction->operand[1 + element], values[element],
                                access.lanes);
}

template <class T, unsigned kElements>
inline void write_values(const Access& access) {
    std::byte* const first = access.storage->data() + access.base;
    std::array<const Cell<T>*, kElements> cells;
    for (unsigned element = 0; element < kElements; ++element)
        cells[element] = access.registers.cells<Cell<T>>(access.instruction->operand[1 + element]);
    alignas(32) std::array<T, kWarpSize * kElements> packed;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        for (unsigned element = 0; element < kElements; ++element)
            packed[lane * kElements + element] = static_cast<T>(cells[element][lane]);
    }
    if (octets_of(access) == Shape::Octets::Contiguous) {
        for (unsigned lane = 0; lane < kWarpSize; lane += Shape::kOctet) {
            T* const target = reinterpret_cast<T*>(first + access.delta[lane]);
            for (unsigned next = 0; next < Shape::kOctet * kElements; ++next)
                target[next] = packed[lane * kElements + next];
        }
        return;
    }
    for (const unsigned lane : EachLane(access.lanes))
        std::memcpy(first + access.delta[lane], &packed[lane * kElements], sizeof(T) * kElements);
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

template <class T, unsigned kElements>
Handler handler_for(const MemoryOperation& operation) {
    if constexpr (sizeof(T) * kElements > 16) {
        return nullptr;
    } else {
        return operation.narrow_address ? handler_for<T, kElements, std::uint32_t>(operation.kind)
                                        : handler_for<T, kElements, std::uint64_t>(operation.kind);
    }
}

template <class T>
Handler handler_for(const MemoryOperation& operation) {
    switch (operation.bytes / sizeof(T)) {
        case 1: return handler_for<T, 1>(operation);
        case 2: return handler_for<T, 2>(operation);
        case 4: return handler_for<T, 4>(operation);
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
    switch (operation.element_bytes) {
        case 1: return handler_for<std::uint8_t>(operation);
        case 2: return handler_for<std::uint16_t>(operation);
        case 4: return handler_for<std::uint32_t>(operation);
        case 8: return handler_for<std::uint64_t>(operation);
        default: return nullptr;
    }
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
