#include "simulator/machine/arithmetic/forms.hpp"
#include "simulator/machine/arithmetic/integers.hpp"

namespace warpschool::machine::arithmetic {
namespace {

template <class C>
C bit_and(C a, C b) {
    return a & b;
}
template <class C>
C bit_or(C a, C b) {
    return a | b;
}
template <class C>
C bit_xor(C a, C b) {
    return a ^ b;
}
template <class C>
C bit_not(C a) {
    return ~a;
}
template <class T>
Cell<T> logical_not(T a) {
    return a == 0 ? 1 : 0;
}

/// A predicate holds all its lanes in one word, so one operation serves the warp.
template <U32 (*function)(U32, U32)>
void on_predicates(const Instruction& instruction, Registers registers, LaneMask lanes, Warp&) {
    const LaneMask result = function(registers.predicate(instruction.operand[1]),
                                     registers.predicate(instruction.operand[2]));
    registers.commit_predicate(instruction.operand[0], result, lanes);
}

struct TruthTable {
    U32 rows;
};

U32 look_up(U32 a, U32 b, U32 c, TruthTable table) {
    const auto row = [table](U32 index) { return -((table.rows >> index) & 1); };
    const auto choose = [](U32 by, U32 set, U32 clear) { return (by & set) | (~by & clear); };
    return choose(a, choose(b, choose(c, row(7), row(6)), choose(c, row(5), row(4))),
                  choose(b, choose(c, row(3), row(2)), choose(c, row(1), row(0))));
}

template <class C>
C shift_left(C a, U32 amount) {
    const C count = amount;
    return (a << (count % kBits<C>)) & (count < kBits<C> ? ~C{0} : 0);
}

template <class T>
Cell<T> shift_right(T a, U32 amount) {
    using C = Cell<T>;
    const C count = amount;
    // Complementing a negative value before and after makes a logical shift an arithmetic one.
    const C fill = std::is_signed_v<T> ? -(to_cell(a) >> (kBits<C> - 1)) : 0;
    return (((to_cell(a) ^ fill) >> (count % kBits<C>)) & (count < kBits<C> ? ~C{0} : 0)) ^ fill;
}

template <bool left, bool clamps>
U32 funnel_shift(U32 low, U32 high, U32 amount) {
    const U32 count = clamps ? std::min(amount, 32U) : amount % 32;
    const U32 up = left ? count : 32 - count;
    return shift_left(high, up) | shift_right(low, 32 - up);
}

Type take_bits_type(Decoding& decoding) {
    return take_type_among(decoding, {Type::Pred, Type::B16, Type::B32, Type::B64});
}

template <U32 (*narrow)(U32, U32), U64 (*wide)(U64, U64)>
void decode_bitwise(Decoding& decoding) {
    const Type type = take_bits_type(decoding);
    declare_alike(decoding, type, 2);
    decoding.emit(type == Type::Pred ? on_predicates<narrow>
                                     : by_cell(type, vectorised<narrow>, vectorised<wide>),
                  Class::Integer, Flow::Moves);
}

void decode_not(Decoding& decoding) {
    const Type type = take_bits_type(decoding);
    declare_alike(decoding, type, 1);
    Handler handler = by_cell(type, vectorised<bit_not<U32>>, vectorised<bit_not<U64>>);
    if (type == Type::Pred) {
        decoding.constant(1, Type::Pred);
        handler = on_predicates<bit_xor<U32>>;
    }
    decoding.emit(handler, Class::Integer, Flow::Moves);
}

void decode_cnot(Decoding& decoding) {
    const Type type = decoding.take_type();
    const Handler handler = by_integer(decoding, type, []<class T>(T) {
        return lane_by_lane<logical_not<std::make_unsigned_t<T>>>;
    });
    declare_alike(decoding, type, 1);
    decoding.emit(handler, Class::Integer, Flow::Computes);
}

void decode_lop3(Decoding& decoding) {
    const Type type = take_type_among(decoding, {Type::B32});
    expect_operands(decoding, 5);
    if (decoding.operand(4).kind != ptx::Operand::Kind::Integer) decoding.refuse();
    decoding.output(decoding.operand(0), type);
    for (unsigned index = 1; index <= 3; ++index) decoding.input(decoding.operand(index), type);
    decoding.emit(vectorised<look_up>, Class::Integer, Flow::Moves,
                  static_cast<U32>(decoding.operand(4).value));
}

void decode_shl(Decoding& decoding) {
    const Type type = take_type_among(decoding, {Type::B16, Type::B32, Type::B64});
    declare(decoding, type, {type, Type::U32});
    decoding.emit(by_cell(type, vectorised<shift_left<U32>>, vectorised<shift_left<U64>>),
                  Class::Integer, Flow::Moves);
}

void decode_shr(Decoding& decoding) {
    const Type type = decoding.take_type();
    const Handler handler =
        by_integer(decoding, type, []<class T>(T) { return vectorised<shift_right<T>>; });
    declare(decoding, type, {type, Type::U32});
    decoding.emit(handler, Class::Integer, Flow::Moves);
}

void decode_shf(Decoding& decoding) {
    constexpr Handler kHandlers[2][2] = {
        {vectorised<funnel_shift<false, false>>, lane_by_lane<funnel_shift<false, true>>},
        {vectorised<funnel_shift<true, false>>, lane_by_lane<funnel_shift<true, true>>}};
    const unsigned direction = take_required(decoding, {"r", "l"});
    const unsigned mode = take_required(decoding, {"wrap", "clamp"});
    declare_alike(decoding, take_type_among(decoding, {Type::B32}), 3);
    decoding.emit(kHandlers[direction][mode], Class::Integer, Flow::Moves);
}

constexpr Form kLogicForms[] = {
    {Opcode::And, "pred, b16, b32, b64", decode_bitwise<bit_and<U32>, bit_and<U64>>},
    {Opcode::Or, "pred, b16, b32, b64", decode_bitwise<bit_or<U32>, bit_or<U64>>},
    {Opcode::Xor, "pred, b16, b32, b64", decode_bitwise<bit_xor<U32>, bit_xor<U64>>},
    {Opcode::Not, "pred, b16, b32, b64", decode_not},
    {Opcode::Cnot, "b16, b32, b64", decode_cnot},
    {Opcode::Lop3, "b32, without a predicate result", decode_lop3},
    {Opcode::Shl, "16, 32 and 64 bits", decode_shl},
    {Opcode::Shr, "16, 32 and 64 bits", decode_shr},
    {Opcode::Shf, "l, r; wrap, clamp", decode_shf},
};

}  // namespace

std::span<const Form> logic_forms() { return kLogicForms; }

}  // namespace warpschool::machine::arithmetic
