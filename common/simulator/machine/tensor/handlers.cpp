#include "simulator/machine/tensor/handlers.hpp"

#include "simulator/machine/execute/block.hpp"
#include "simulator/machine/execute/emit_fault.hpp"
#include "simulator/machine/execute/worker.hpp"

namespace warpschool::machine::tensor {
namespace {

Options options_of(const Instruction& instruction) {
    return std::bit_cast<Options>(instruction.options);
}

void conclude_assembly(const Meeting& meeting) {
    Warp& warp = meeting.warp;
    const Instruction* instruction = meeting.parties[0].instruction;
    LaneMask present = 0;
    for (const Party& party : meeting.parties)
        present |= party.instruction == instruction ? party.lanes : 0;
    if (present != kAllLanes)
        emit_fault(warp, instruction->index, first_lane(present), fault::PartialWarp{present});
    if (instruction->options == 0) return;
    warp.worker().notify(Sync{.kind = Sync::Kind::WarpAssembly,
                              .block = warp.block().id(),
                              .warp = warp.index(),
                              .members = meeting.lanes,
                              .whole_warp = meeting.lanes == warp.live()});
}

/// Takes a matrix from the operands at `next`, and moves `next` past them.
template <class Layout>
void collect_operands(const Layout& layout, Warp& warp, const Slot*& next, Matrix& matrix) {
    for (unsigned number = 0; number < layout.registers(); ++number)
        matrix.collect(warp, *next++, layout.holding(number));
}

/// Deals a matrix to all the operands from `first` on, however many times they hold it.
template <class Layout>
void deal_operands(const Layout& layout, Warp& warp, const Instruction& instruction,
                   const Slot* first, const Matrix& matrix) {
    const Slot* end =
        instruction.all_operands + warp.worker().code().details[instruction.index].operands.size();
    for (unsigned number = 0; first + number != end; ++number)
        matrix.deal(warp, first[number], layout.holding(number));
}

template <class From, class To>
void rearrange(const From& from, const To& to, const Instruction& instruction, Warp& warp) {
    Matrix matrix;
    const Slot* next = instruction.all_operands;
    collect_operands(from, warp, next, matrix);
    deal_operands(to, warp, instruction, next, matrix);
}

}  // namespace

Transfer Options::transfer() const {
    return {Fragment(static_cast<Role>(role), shape(), static_cast<Element>(a)), along_lines != 0,
            whole_lines != 0};
}

Product Options::product() const {
    return {Fragment(Role::A, shape(), static_cast<Element>(a)),
            Fragment(Role::B, shape(), static_cast<Element>(b)),
            Fragment(Role::C, shape(), static_cast<Element>(c)), shape().k >> in_halves,
            saturates != 0};
}

void assemble_warp(const Instruction& instruction, Registers /*registers*/, LaneMask lanes,
                   Warp& warp) {
    warp.meetings().join(warp, instruction, lanes, conclude_assembly);
}

void address_in_matrix(const Instruction& instruction, Registers registers, LaneMask lanes,
                       Warp& /*warp*/) {
    const Options options = options_of(instruction);
    const Transfer transfer = options.transfer();
    const auto* starts = registers.cells<std::uint64_t>(instruction.operand[1]);
    const auto* strides = registers.cells<std::uint32_t>(instruction.operand[2]);
    Lanes<std::uint64_t> addresses;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        addresses[lane] = starts[lane] + transfer.offset_of(options.request, lane, strides[lane]) *
                                             transfer.fragment().bits() / 8;
    }
    registers.commit(instruction.operand[0], addresses, lanes);
}

void address_in_lines(const Instruction& instruction, Registers registers, LaneMask lanes,
                      Warp& warp) {
    constexpr unsigned kLineBytes = 16;
    const unsigned bytes = options_of(instruction).transfer().bytes_per_lane();
    const auto* lines = registers.cells<std::uint64_t>(instruction.operand[1]);
    Lanes<std::uint64_t> addresses;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        addresses[lane] = lines[lane * bytes / kLineBytes] + lane * bytes % kLineBytes;
    }
    const LaneMask suppliers = kAllLanes >> (kWarpSize - kWarpSize * bytes / kLineBytes);
    require_defined(warp, instruction, {instruction.operand[1], 8}, lanes & suppliers,
                    ValueUse::Address);
    registers.commit(instruction.operand[0], addresses, lanes);
}

void unpack_transfer(const Instruction& instruction, Registers /*registers*/, LaneMask /*lanes*/,
                     Warp& warp) {
    const Transfer transfer = options_of(instruction).transfer();
    rearrange(transfer, transfer.fragment(), instruction, warp);
}

void pack_transfer(const Instruction& instruction, Registers /*registers*/, LaneMask /*lanes*/,
                   Warp& warp) {
    const Transfer transfer = options_of(instruction).transfer();
    rearrange(transfer.fragment(), transfer, instruction, warp);
}

void multiply_fragments(const Instruction& instruction, Registers /*registers*/, LaneMask /*lanes*/,
                        Warp& warp) {
    const Product product = options_of(instruction).product();
    Matrix a;
    Matrix b;
    Matrix sums;
    const Slot* next = instruction.all_operands;
    collect_operands(product.a, warp, next, a);
    collect_operands(product.b, warp, next, b);
    collect_operands(product.c, warp, next, sums);
    accumulate(product, a, b, sums);
    deal_operands(product.c, warp, instruction, next, sums);
}

}  // namespace warpschool::machine::tensor
