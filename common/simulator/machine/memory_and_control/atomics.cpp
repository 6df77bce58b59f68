#include <algorithm>
#include <cmath>
#include <cstring>

#include "simulator/machine/arithmetic/floats.hpp"
#include "simulator/machine/arithmetic/half.hpp"
#include "simulator/machine/execute/block.hpp"
#include "simulator/machine/execute/locator.hpp"
#include "simulator/machine/execute/transfers.hpp"
#include "simulator/machine/execute/usual_access.hpp"
#include "simulator/machine/memory_and_control/memory_forms.hpp"
#include "simulator/machine/memory_and_control/tables.hpp"

namespace warpschool::machine {
namespace {

/// The first ten are in the order of their modifiers.
enum class Update : std::uint8_t {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
    Increment,
    Decrement,
    Exchange,
    Swap,
    SignedMin,
    SignedMax,
    AddFloat,
    AddDouble,
    AddHalves,
    AddBfloats,
};

float flushed(float value) {
    return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value) : value;
}

/// Only the adders of global memory flush denormals.
std::uint32_t add_floats(std::uint32_t left, std::uint32_t right, bool flushes) {
    const auto a = std::bit_cast<float>(left);
    const auto b = std::bit_cast<float>(right);
    const float sum = flushes ? flushed(flushed(a) + flushed(b)) : a + b;
    return std::isnan(sum) ? 0x7FFFFFFFU : std::bit_cast<std::uint32_t>(sum);
}

/// The adders of global memory pass a NaN on without making it quiet.
std::uint64_t add_doubles(std::uint64_t old, std::uint64_t value, bool is_global) {
    const auto a = std::bit_cast<double>(old);
    const auto b = std::bit_cast<double>(value);
    if (is_global && (std::isnan(a) || std::isnan(b))) return std::isnan(b) ? value : old;
    return std::bit_cast<std::uint64_t>(arithmetic::with_chip_nan(a + b, b, a));
}

std::uint32_t add_pairs(std::uint32_t left, std::uint32_t right, bool is_bfloat) {
    std::uint32_t sums = 0;
    for (const unsigned shift : {0U, 16U}) {
        const auto a = static_cast<std::uint16_t>(left >> shift);
        const auto b = static_cast<std::uint16_t>(right >> shift);
        const std::uint32_t sum =
            is_bfloat ? arithmetic::to_bfloat(double{arithmetic::bfloat_to_float(a)} +
                                              arithmetic::bfloat_to_float(b))
                      : arithmetic::to_half(double{arithmetic::half_to_float(a)} +
                                            arithmetic::half_to_float(b));
        sums |= sum << shift;
    }
    return sums;
}

template <class T>
T updated(Update update, T old, T value, T swapped, bool is_global) {
    using Signed = std::make_signed_t<T>;
    const auto old32 = static_cast<std::uint32_t>(old);
    const auto value32 = static_cast<std::uint32_t>(value);
    switch (update) {
        case Update::Add: return old + value;
        case Update::Min: return std::min(old, value);
        case Update::Max: return std::max(old, value);
        case Update::And: return old & value;
        case Update::Or: return old | value;
        case Update::Xor: return old ^ value;
        case Update::Increment: return old >= value ? 0 : old + 1;
        case Update::Decrement: return old == 0 || old > value ? value : old - 1;
        case Update::Exchange: return value;
        case Update::Swap: return old == value ? swapped : old;
        case Update::SignedMin:
            return std::min(static_cast<Signed>(old), static_cast<Signed>(value));
        case Update::SignedMax:
            return std::max(static_cast<Signed>(old), static_cast<Signed>(value));
        case Update::AddFloat: return static_cast<T>(add_floats(old32, value32, is_global));
        case Update::AddHalves: return static_cast<T>(add_pairs(old32, value32, false));
        case Update::AddBfloats: return static_cast<T>(add_pairs(old32, value32, true));
        case Update::AddDouble: break;
    }
    return static_cast<T>(add_doubles(old, value, is_global));
}

template <class T>
void apply_late(unsigned kind, std::span<const LateUpdates::Update> updates) {
    for (const auto& [place, value] : updates) {
        T& held = *reinterpret_cast<T*>(place);
        held = updated<T>(static_cast<Update>(kind), held, static_cast<T>(value), 0, true);
    }
}

/// One execution of an atomic. Its operands are the address, the old value, the value, and for a
/// swap the new value.
template <class T>
class Updater {
public:
    Updater(const Instruction& instruction, Warp& warp)
        : warp_(warp),
          update_(static_cast<Update>(memory_options(instruction))),
          values_(warp.registers().cells<Cell<T>>(instruction.operand[2])),
          swapped_(warp.registers().cells<Cell<T>>(
              instruction.operand[update_ == Update::Swap ? 3 : 2])) {}

    void make(const Access& access) {
        const bool is_written = is_all_written(access);
        if (access.region->allocation != nullptr) {
            // The first depends on what other blocks have done, and a late update has one value.
            if (!is_written || update_ == Update::Swap) warp_.worker().require_one_core();
            prepare_store(access);
        }
        LateUpdates* late = access.region->is_tally ? warp_.worker().late_updates() : nullptr;
        if (late != nullptr) put_off(access, *late);
        const bool changed = late == nullptr && change_memory(access, is_written);
        const MemoryOperation& operation = *access.operation;
        if (changed || access.region->is_tally) {
            warp_.worker().note_progress();
        } else if (operation.result_is_used) {
            warp_.note_poll({operation.instruction, access.address}, access.lanes);
            if (operation.is_block_signal) warp_.block().note_look(warp_.index(), access.address);
        }
    }

    void give_old_values(Slot target, LaneMask lanes) {
        warp_.registers().commit(target, olds_, lanes);
        warp_.taints().clear(target, lanes);
        for (const auto& [lane, taint] : unwritten_)
            warp_.taints().spoil({target, sizeof(T)}, lane_bit(lane), taint);
    }

private:
    void put_off(const Access& access, LateUpdates& late) const {
        LateUpdates::Update* next =
            late.add(apply_late<T>, static_cast<unsigned>(update_), lane_count(access.lanes));
        for (const unsigned lane : EachLane(access.lanes))
            *next++ = {access.storage->data() + access.offset(lane), values_[lane]};
    }

    bool change_memory(const Access& access, bool is_written) {
        const bool is_global = access.region->space == ptx::Space::Global;
        std::byte* const first = access.storage->data() + access.base;
        bool changed = false;
        if (is_written && update_ == Update::Add) {
            const Cell<T>* const values = values_;
            for (const unsigned lane : EachLane(access.lanes)) {
                T& held = *reinterpret_cast<T*>(first + access.delta[lane]);
                const auto value = static_cast<T>(values[lane]);
                olds_[lane] = std::exchange(held, static_cast<T>(held + value));
                changed |= value != 0;
            }
            return changed;
        }
        for (const unsigned lane : EachLane(access.lanes)) {
            T& held = *reinterpret_cast<T*>(first + access.delta[lane]);
            const T old = is_written ? held : read_unsure(access, lane);
            held = updated<T>(update_, old, static_cast<T>(values_[lane]),
                              static_cast<T>(swapped_[lane]), is_global);
            changed |= held != old;
            olds_[lane] = old;
        }
        return changed;
    }

    [[gnu::noinline]] T read_unsure(const Access& access, unsigned lane) {
        const std::uint64_t offset = access.offset(lane);
        if (update_ != Update::Exchange) {
            require_written(warp_, access, lane, ValueUse::Atomic);
        } else if (access.operation->result_is_used &&
                   access.storage->unwritten_bytes(offset, sizeof(T)) != 0) {
            unwritten_.emplace_back(lane, taint_of_unwritten(warp_, access, lane, offset));
        }
        T old = 0;
        access.storage->read(offset, &old, sizeof old);
        access.storage->mark_written(offset, sizeof old);
        return old;
    }

    Warp& warp_;
    Update update_;
    const Cell<T>* values_;
    const Cell<T>* swapped_;
    Lanes<Cell<T>> olds_{};
    std::vector<std::pair<unsigned, Taint>> unwritten_;  ///< An exchange only hands these on.
};

template <class T>
void update_memory(const Instruction& instruction, Registers registers, LaneMask lanes,
                   Warp& warp) {
    const MemoryOperation& operation = operation_of(instruction, warp);
    // A swap on a word may be meant for one part of it, and carry the rest along unwritten.
    if (static_cast<Update>(memory_options(instruction)) != Update::Swap)
        require_defined(warp, instruction, {instruction.operand[2], sizeof(T)}, lanes,
                        ValueUse::Atomic);
    Updater<T> updater(instruction, warp);
    const auto locate =
        operation.narrow_address ? locate_as_usual<std::uint32_t> : locate_as_usual<std::uint64_t>;
    if (const Access* access = locate(warp, instruction, registers, lanes)) {
        updater.make(*access);
    } else {
        for (Locator locator(warp, instruction, operation, lanes); locator.next();)
            updater.make(locator.access());
    }
    updater.give_old_values(instruction.operand[1], lanes);
}

Update take_update(Decoding& decoding, ptx::Type type) {
    const auto named = decoding.take_one_of(
        {"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"});
    if (!named) decoding.refuse();
    const auto update = static_cast<Update>(*named);
    if (ptx::is_signed(type) && update == Update::Min) return Update::SignedMin;
    if (ptx::is_signed(type) && update == Update::Max) return Update::SignedMax;
    if (!ptx::is_float(type) || update == Update::Exchange) return update;
    if (update != Update::Add) decoding.refuse();
    decoding.take("noftz");
    if (type == ptx::Type::F32) return Update::AddFloat;
    if (type == ptx::Type::F64) return Update::AddDouble;
    return type == ptx::Type::F16 || type == ptx::Type::F16x2 ? Update::AddHalves
                                                              : Update::AddBfloats;
}

void decode_atomic(Decoding& decoding) {
    const std::size_t address = decoding.statement().kind == Opcode::Atom ? 1 : 0;
    MemoryOperation operation{AccessKind::Atomic, decoding.take_space(), Strength::Signal};
    take_ordering(decoding, operation);
    take_cache_hints(decoding);
    decoding.code().has_global_atomics |= operation.space != ptx::Space::Shared;
    const ptx::Type type = decoding.take_type();
    const Update update = take_update(decoding, type);
    operation.bytes = operation.element_bytes = static_cast<std::uint8_t>(ptx::size_of(type));
    if (update == Update::Exchange || update == Update::Swap) operation.purpose = Purpose::Swap;
    operation.is_idempotent = update != Update::Add && update != Update::Xor &&
                              update != Update::Increment && update != Update::Decrement &&
                              update <= Update::SignedMax;
    declare_address(decoding, decoding.operand(address), operation);
    decoding.output(address == 1 ? decoding.operand(0) : ptx::Operand{}, type);
    decoding.input(decoding.operand(address + 1), type);
    if (update == Update::Swap) decoding.input(decoding.operand(address + 2), type);
    Handler handler = nullptr;
    if (operation.bytes == 2) handler = update_memory<std::uint16_t>;
    if (operation.bytes == 4) handler = update_memory<std::uint32_t>;
    if (operation.bytes == 8) handler = update_memory<std::uint64_t>;
    emit_memory(decoding, handler, operation, InstructionClass::Memory,
                static_cast<std::uint32_t>(update));
}

void fence_lanes(const Instruction& instruction, Registers, LaneMask lanes, Warp& warp) {
    warp.worker().notify(Sync{Sync::Kind::Fence, warp.block().id(), warp.index(), lanes,
                              lanes == warp.live(), 0, static_cast<Scope>(instruction.options)});
}

void decode_fence(Decoding& decoding) {
    decoding.take_one_of({"sc", "acq_rel", "acquire", "release"});
    const Scope scope = take_scope(decoding);
    decoding.code().has_fences = true;
    decoding.emit(fence_lanes, InstructionClass::Control, Flow::Own,
                  static_cast<std::uint32_t>(scope));
}

constexpr std::array kAtomicForms{
    Form{Opcode::Atom, "every operation, type, ordering and scope", decode_atomic},
    Form{Opcode::Red, "every operation, type, ordering and scope", decode_atomic},
    Form{Opcode::Membar, "`.cta`, `.gl`, `.sys`", decode_fence},
    Form{Opcode::Fence, "`.sc`, `.acq_rel`; every scope", decode_fence},
};

}  // namespace

FormTable atomic_table() { return {"Atomics and fences", kAtomicForms}; }

}  // namespace warpschool::machine
