#include <vector>

#include "simulator/machine/arithmetic/floats.hpp"

namespace warpschool::machine::arithmetic {
namespace {

using OperandKind = ptx::Operand::Kind;

template <class C>
C copy_cell(C a) {
    return a;
}
template <class C>
C select_cell(C a, C b, bool first) {
    return first ? a : b;
}

void copy_predicate(const Instruction& instruction, Registers registers, LaneMask lanes, Warp&) {
    registers.commit_predicate(instruction.operand[0], registers.predicate(instruction.operand[1]),
                               lanes);
}

template <class C, class Part>
C pack_two(Part low, Part high) {
    return C{low} | C{high} << kBits<Part>;
}

template <class C, class Part>
C pack_four(Part a, Part b, Part c, Part d) {
    return pack_two<C>(a, b) | pack_two<C>(c, d) << (2 * kBits<Part>);
}

/// Operands: the whole, and then its parts. The options hold their count and their size.
struct Split {
    std::uint8_t parts;
    std::uint8_t part_bits;
};

template <class C>
void unpack_cell(const Instruction& instruction, Registers registers, LaneMask lanes, Warp&) {
    const auto split = options_of<Split>(instruction);
    Lanes<C> whole;
    std::memcpy(whole.data(), registers.cells<C>(instruction.operand[0]), sizeof whole);
    for (unsigned part = 0; part < split.parts; ++part) {
        const C shift = part * split.part_bits;
        Lanes<U32> cells;
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            cells[lane] = static_cast<U32>(whole[lane] >> shift);
        }
        registers.commit(instruction.operand[1 + part], cells, lanes);
    }
}

struct SignTest {
    bool is_float;
    bool flushes;
};

template <class C>
C select_by_sign(C a, C b, U32 c, SignTest test) {
    if (!test.is_float) return static_cast<S32>(c) >= 0 ? a : b;
    return from_cell<float>(test.flushes ? flush(kSingle, c) : c) >= 0 ? a : b;
}

/// The type of each part of a vector that makes up one `whole`.
Type part_type(const Decoding& decoding, Type whole, const ptx::Operand& vector) {
    const std::size_t parts = vector.parts.size();
    if ((parts != 2 && parts != 4) || ptx::size_of(whole) < parts) decoding.refuse();
    const std::size_t bytes = ptx::size_of(whole) / parts;
    return bytes == 1 ? Type::B8 : bytes == 2 ? Type::B16 : Type::B32;
}

void decode_pack(Decoding& decoding, Type type) {
    const ptx::Operand& vector = decoding.operand(1);
    const Type part = part_type(decoding, type, vector);
    const bool two = vector.parts.size() == 2;
    Handler handler = vectorised<pack_two<U64, U32>>;
    if (part == Type::B16) {
        handler = two ? vectorised<pack_two<U32, U16>> : lane_by_lane<pack_four<U64, U16>>;
    } else if (part == Type::B8) {
        handler = two ? lane_by_lane<pack_two<U32, std::uint8_t>>
                      : lane_by_lane<pack_four<U32, std::uint8_t>>;
    }
    decoding.output(decoding.operand(0), type);
    for (const ptx::Operand& operand : vector.parts) decoding.input(operand, part);
    decoding.emit(handler, Class::Move, Flow::Moves);
}

void decode_unpack(Decoding& decoding, Type type) {
    const ptx::Operand& vector = decoding.operand(0);
    const Type part = part_type(decoding, type, vector);
    const Split split{static_cast<std::uint8_t>(vector.parts.size()),
                      static_cast<std::uint8_t>(8 * ptx::size_of(part))};
    decoding.input(decoding.operand(1), type);
    for (const ptx::Operand& operand : vector.parts) decoding.output(operand, part);
    decoding.emit(by_cell(type, unpack_cell<U32>, unpack_cell<U64>), Class::Move, Flow::Moves,
                  pack_options(split));
}

void emit_copy(Decoding& decoding, const ptx::Operand& to, const ptx::Operand& from, Type type,
               Class counted_as) {
    decoding.output(to, type);
    decoding.input(from, type);
    decoding.emit(type == Type::Pred
                      ? copy_predicate
                      : by_cell(type, vectorised<copy_cell<U32>>, vectorised<copy_cell<U64>>),
                  counted_as, Flow::Moves);
}

/// Copies through temporaries, as the two vectors may share registers in another order.
void decode_vector_copy(Decoding& decoding, Type element, std::size_t width) {
    const std::vector<ptx::Operand>& to = decoding.operand(0).parts;
    const std::vector<ptx::Operand>& from = decoding.operand(1).parts;
    if (to.size() != width || from.size() != width) decoding.refuse();
    std::vector<ptx::Operand> held;
    for (const ptx::Operand& part : from) {
        emit_copy(decoding, held.emplace_back(decoding.temporary(element)), part, element,
                  Class::Hidden);
    }
    for (std::size_t index = 0; index < width; ++index) {
        emit_copy(decoding, to[index], held[index], element,
                  index == 0 ? Class::Move : Class::Hidden);
    }
}

void decode_mov(Decoding& decoding) {
    expect_operands(decoding, 2);
    if (decoding.take("b128")) return decode_vector_copy(decoding, Type::B64, 2);
    const Type type = decoding.take_type();
    if (const auto width = decoding.take_one_of({"v2", "v4"})) {
        return decode_vector_copy(decoding, type, 2U << *width);
    }
    if (decoding.operand(0).kind == OperandKind::Vector) return decode_unpack(decoding, type);
    if (decoding.operand(1).kind == OperandKind::Vector) return decode_pack(decoding, type);
    emit_copy(decoding, decoding.operand(0), decoding.operand(1), type, Class::Move);
}

void decode_selp(Decoding& decoding) {
    const Type type = decoding.take_type();
    if (type == Type::Pred) decoding.refuse();
    declare(decoding, type, {type, type, Type::Pred});
    decoding.emit(by_cell(type, vectorised<select_cell<U32>>, vectorised<select_cell<U64>>),
                  Class::Move, Flow::Moves);
}

void decode_slct(Decoding& decoding) {
    const Type type = decoding.take_type();
    if (type == Type::Pred) decoding.refuse();
    const Type tested = take_type_among(decoding, {Type::S32, Type::F32});
    const SignTest test{tested == Type::F32, decoding.take("ftz")};
    declare(decoding, type, {type, type, tested});
    decoding.emit(
        by_cell(type, lane_by_lane<select_by_sign<U32>>, lane_by_lane<select_by_sign<U64>>),
        Class::Move, Flow::Moves, pack_options(test));
}

constexpr Form kMoveForms[] = {
    {Opcode::Mov, "all types, b128 and vectors; packing and unpacking", decode_mov},
    {Opcode::Selp, "all types", decode_selp},
    {Opcode::Slct, "all types; ftz", decode_slct},
};

}  // namespace

std::span<const Form> move_forms() { return kMoveForms; }

}  // namespace warpschool::machine::arithmetic
