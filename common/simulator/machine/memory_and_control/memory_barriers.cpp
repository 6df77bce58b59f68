#include "simulator/machine/memory_and_control/memory_barriers.hpp"

#include <cstring>

#include "simulator/machine/execute/block.hpp"
#include "simulator/machine/execute/locator.hpp"
#include "simulator/machine/execute/transfers.hpp"
#include "simulator/machine/execute/warp.hpp"
#include "simulator/machine/execute/worker.hpp"
#include "simulator/machine/memory_and_control/memory_forms.hpp"

namespace warpschool::machine {
namespace {

/// The eight bytes. A copy from before an arrival is that arrival's token.
struct BarrierWord {
    std::uint64_t pending : 31;
    std::uint64_t expected : 32;
    std::uint64_t phase : 1;
};

enum class BarrierStep : std::uint8_t { Init, Arrive, Drop, TestToken, TestParity };

BarrierWord after_step(BarrierWord word, BarrierStep step, std::uint32_t count) {
    if (step == BarrierStep::Init) return {count & 0x7FFFFFFFU, count, 0};
    if (step == BarrierStep::Drop) word.expected -= count;
    word.pending -= count;
    if (word.pending == 0)
        word = {word.expected & 0x7FFFFFFFU, word.expected, word.phase == 0 ? 1U : 0U};
    return word;
}

bool has_phase_ended(BarrierWord word, BarrierStep test, std::uint64_t argument) {
    return word.phase != (test == BarrierStep::TestToken
                              ? std::bit_cast<BarrierWord>(argument).phase
                              : argument % 2);
}

// The operands are the address, the result, and a count, token or parity.
void step_memory_barrier(const Instruction& instruction, Registers registers, LaneMask lanes,
                         Warp& warp) {
    const auto step = static_cast<BarrierStep>(memory_options(instruction));
    warp.taints().clear(instruction.operand[1], lanes);
    for (Locator locator(warp, instruction, operation_of(instruction, warp), lanes);
         locator.next();) {
        const Access& access = locator.access();
        for (const unsigned lane : EachLane(access.lanes)) {
            if (step != BarrierStep::Init) require_written(warp, access, lane, ValueUse::Barrier);
            BarrierWord word{};
            access.storage->read(access.offset(lane), &word, sizeof word);
            const std::uint64_t argument =
                registers.cells<std::uint64_t>(instruction.operand[2])[lane];
            if (step >= BarrierStep::TestToken) {
                registers.commit_predicate(instruction.operand[1],
                                           has_phase_ended(word, step, argument) ? kAllLanes : 0,
                                           lane_bit(lane));
                continue;
            }
            registers.cells<std::uint64_t>(instruction.operand[1])[lane] =
                std::bit_cast<std::uint64_t>(word);
            word = after_step(word, step, static_cast<std::uint32_t>(argument));
            access.storage->write(access.offset(lane), &word, sizeof word);
        }
        if (step >= BarrierStep::TestToken) {
            warp.note_poll({instruction.index, access.address}, access.lanes);
        } else {
            warp.worker().note_progress();
        }
    }
}

void emit_barrier_step(Decoding& decoding, BarrierStep step, const ptx::Operand& result,
                       const ptx::Operand& address, const ptx::Operand& argument,
                       Purpose arrival = Purpose::BarrierArrival) {
    const bool tests = step >= BarrierStep::TestToken;
    MemoryOperation operation{tests ? AccessKind::Load : AccessKind::Atomic, decoding.take_space(),
                              Strength::Signal};
    take_ordering(decoding, operation);
    decoding.take_type();
    operation.releases = step == BarrierStep::Arrive || step == BarrierStep::Drop;
    operation.acquires = tests;
    operation.purpose = tests ? Purpose::BarrierWait : arrival;
    operation.scope = Scope::Block;
    operation.route = Route::Uncounted;
    operation.bytes = operation.element_bytes = sizeof(BarrierWord);
    declare_address(decoding, address, operation);
    decoding.output(result, tests ? ptx::Type::Pred : ptx::Type::B64);
    decoding.input(argument, ptx::Type::B64);
    emit_memory(decoding, step_memory_barrier, operation, InstructionClass::Control,
                static_cast<std::uint32_t>(step));
}

ptx::Operand count_of(std::uint64_t count) {
    return {ptx::Operand::Kind::Integer, false, 0, count};
}

void read_pending_count(const Instruction& instruction, Registers registers, LaneMask lanes,
                        Warp&) {
    for (const unsigned lane : EachLane(lanes)) {
        registers.cells<std::uint32_t>(instruction.operand[0])[lane] =
            std::bit_cast<BarrierWord>(registers.cells<std::uint64_t>(instruction.operand[1])[lane])
                .pending;
    }
}

}  // namespace

BarrierState barrier_state_at(const Access& access, unsigned lane) {
    BarrierWord word{};
    access.storage->read(access.offset(lane), &word, sizeof word);
    const auto step = static_cast<BarrierStep>(memory_options(*access.instruction));
    const std::uint64_t argument =
        access.registers.cells<std::uint64_t>(access.instruction->operand[2])[lane];
    return {static_cast<unsigned>(word.pending), static_cast<unsigned>(argument),
            word.pending != word.expected,
            step >= BarrierStep::TestToken && has_phase_ended(word, step, argument)};
}

void decode_memory_barrier(Decoding& decoding) {
    if (decoding.take("init")) {
        emit_barrier_step(decoding, BarrierStep::Init, {}, decoding.operand(0),
                          decoding.operand(1));
    } else if (decoding.take("inval")) {
        emit_barrier_step(decoding, BarrierStep::Init, {}, decoding.operand(0), count_of(0));
    } else if (const auto arrival = decoding.take_one_of({"arrive", "arrive_drop"})) {
        decoding.take("noComplete");
        const bool has_count = decoding.statement().operands.size() > 2;
        emit_barrier_step(decoding, *arrival == 0 ? BarrierStep::Arrive : BarrierStep::Drop,
                          decoding.operand(0), decoding.operand(1),
                          has_count ? decoding.operand(2) : count_of(1));
    } else if (decoding.take("test_wait")) {
        emit_barrier_step(
            decoding, decoding.take("parity") ? BarrierStep::TestParity : BarrierStep::TestToken,
            decoding.operand(0), decoding.operand(1), decoding.operand(2));
    } else if (decoding.take("pending_count")) {
        decoding.output(decoding.operand(0), ptx::Type::U32);
        decoding.input(decoding.operand(1), decoding.take_type());
        decoding.emit(read_pending_count, InstructionClass::Integer, Flow::Computes);
    } else {
        decoding.refuse();
    }
}

// Without `.noinc` the pending count goes up, and down again when the copies are done: at once.
void decode_async_arrival(Decoding& decoding) {
    decoding.take("arrive");
    emit_barrier_step(decoding, BarrierStep::Arrive, {}, decoding.operand(0),
                      count_of(decoding.take("noinc") ? 1 : 0), Purpose::CopyArrival);
}

}  // namespace warpschool::machine
