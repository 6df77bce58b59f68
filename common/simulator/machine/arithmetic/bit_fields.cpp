#include "simulator/machine/arithmetic/forms.hpp"
#include "simulator/machine/arithmetic/integers.hpp"

namespace warpschool::machine::arithmetic {
namespace {

constexpr U32 kNoBit = ~U32{0};

template <class C>
U32 count_ones(C a) {
    return std::popcount(a);
}
template <class C>
U32 count_leading_zeros(C a) {
    return std::countl_zero(a);
}

template <class C>
C reverse_bits(C a) {
    C mask = ~C{0};
    for (U32 step = kBits<C> / 2; step > 0; step /= 2) {
        mask ^= mask << step;
        a = ((a >> step) & mask) | ((a << step) & ~mask);
    }
    return a;
}

struct BitSearch {
    bool is_signed;
    bool gives_shift;
};

template <class C>
U32 find_top_bit(C a, BitSearch search) {
    if (search.is_signed && (a >> (kBits<C> - 1)) != 0) a = ~a;
    if (a == 0) return kNoBit;
    const U32 zeros = std::countl_zero(a);
    return search.gives_shift ? zeros : kBits<C> - 1 - zeros;
}

U32 find_nth_set(U32 mask, U32 base, S32 offset) {
    if (offset == 0) return base < 32 && has_lane(mask, base) ? base : kNoBit;
    S64 left = offset > 0 ? S64{offset} : -S64{offset};
    const S32 step = offset > 0 ? 1 : -1;
    for (U32 position = base; position < 32; position += step) {
        if (has_lane(mask, position) && --left == 0) return position;
    }
    return kNoBit;
}

/// A field's position or length.
template <class C>
U32 field_measure(U32 operand) {
    return sizeof(C) == 4 ? operand & 0xFF : operand;
}

template <class T>
Cell<T> extract_field(T a, U32 position, U32 length) {
    using C = Cell<T>;
    const U32 start = std::min(field_measure<C>(position), kBits<C>);
    const U32 width = std::min(field_measure<C>(length), kBits<C>);
    const C mask = low_bits<C>(std::min(width, kBits<C> - start));
    const C field = (to_cell(a) >> (start % kBits<C>)) & mask;
    if (std::is_unsigned_v<T> || width == 0) return field;
    const U32 top = std::min(start + width, kBits<C>) - 1;
    return ((to_cell(a) >> top) & 1) != 0 ? field | ~mask : field;
}

template <class C>
C insert_field(C field, C into, U32 position, U32 length) {
    const U32 start = field_measure<C>(position);
    if (start >= kBits<C>) return into;
    const C mask = low_bits<C>(field_measure<C>(length)) << start;
    return (into & ~mask) | ((field << start) & mask);
}

struct WidthRule {
    bool clamps;
    bool is_signed;

    U32 operator()(U32 width) const { return clamps ? std::min(width, 32U) : width % 32; }
};

U32 bit_mask(U32 position, U32 width, WidthRule rule) {
    return static_cast<U32>(low_bits<U64>(rule(width)) << rule(position));
}

U32 extend_field(U32 a, U32 width, WidthRule rule) {
    return rule(width) == 0 ? 0 : static_cast<U32>(extend(a, rule(width), rule.is_signed));
}

U32 permute(U32 a, U32 b, U32 selectors) {
    const auto byte = [=](U32 place) {
        const U32 selector = selectors >> (4 * place);
        const U32 chosen = ((selector & 4) != 0 ? b : a) >> (8 * (selector & 3));
        const U32 sign = -((chosen >> 7) & 1);
        return (((selector & 8) != 0 ? sign : chosen) & 0xFF) << (8 * place);
    };
    return byte(0) | byte(1) | byte(2) | byte(3);
}

struct PermuteMode {
    std::uint8_t row;
};

/// In the order of the modifiers in decode_prmt().
constexpr U16 kModeSelectors[][4] = {
    {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
    {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
    {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232},
};

U32 permute_by_mode(U32 a, U32 b, U32 c, PermuteMode mode) {
    return permute(a, b, kModeSelectors[mode.row][c % 4]);
}

Type take_word_type(Decoding& decoding) {
    return take_type_among(decoding,
                           {Type::B32, Type::U32, Type::S32, Type::B64, Type::U64, Type::S64});
}

template <auto narrow, auto wide>
void decode_bit_count(Decoding& decoding) {
    const Type type = take_word_type(decoding);
    declare(decoding, Type::U32, {type});
    decoding.emit(by_cell(type, vectorised<narrow>, lane_by_lane<wide>), Class::Integer,
                  Flow::Computes);
}

void decode_bfind(Decoding& decoding) {
    const Type type = take_word_type(decoding);
    const BitSearch search{ptx::is_signed(type), decoding.take("shiftamt")};
    declare(decoding, Type::U32, {type});
    decoding.emit(by_cell(type, lane_by_lane<find_top_bit<U32>>, lane_by_lane<find_top_bit<U64>>),
                  Class::Integer, Flow::Computes, pack_options(search));
}

void decode_fns(Decoding& decoding) {
    declare_alike(decoding, take_type_among(decoding, {Type::B32}), 3);
    decoding.emit(lane_by_lane<find_nth_set>, Class::Integer, Flow::Computes);
}

void decode_brev(Decoding& decoding) {
    const Type type = take_word_type(decoding);
    declare_alike(decoding, type, 1);
    decoding.emit(by_cell(type, lane_by_lane<reverse_bits<U32>>, lane_by_lane<reverse_bits<U64>>),
                  Class::Integer, Flow::Moves);
}

void decode_bfe(Decoding& decoding) {
    const Type type = take_word_type(decoding);
    declare(decoding, type, {type, Type::U32, Type::U32});
    decoding.emit(
        ptx::is_signed(type)
            ? by_cell(type, lane_by_lane<extract_field<S32>>, lane_by_lane<extract_field<S64>>)
            : by_cell(type, vectorised<extract_field<U32>>, lane_by_lane<extract_field<U64>>),
        Class::Integer, Flow::Moves);
}

void decode_bfi(Decoding& decoding) {
    const Type type = take_word_type(decoding);
    declare(decoding, type, {type, type, Type::U32, Type::U32});
    decoding.emit(by_cell(type, lane_by_lane<insert_field<U32>>, lane_by_lane<insert_field<U64>>),
                  Class::Integer, Flow::Moves);
}

template <auto function, Flow flow>
void decode_with_width_rule(Decoding& decoding) {
    const Type type = take_type_among(decoding, {Type::B32, Type::U32, Type::S32});
    const WidthRule rule{take_required(decoding, {"wrap", "clamp"}) == 1, ptx::is_signed(type)};
    declare_alike(decoding, type, 2);
    decoding.emit(lane_by_lane<function>, Class::Integer, flow, pack_options(rule));
}

void decode_prmt(Decoding& decoding) {
    const auto mode = decoding.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
    declare_alike(decoding, take_type_among(decoding, {Type::B32}), 3);
    decoding.emit(mode ? lane_by_lane<permute_by_mode> : vectorised<permute>, Class::Integer,
                  Flow::Moves,
                  pack_options(PermuteMode{static_cast<std::uint8_t>(mode.value_or(0))}));
}

constexpr Form kBitForms[] = {
    {Opcode::Popc, "b32, b64", decode_bit_count<count_ones<U32>, count_ones<U64>>},
    {Opcode::Clz, "b32, b64", decode_bit_count<count_leading_zeros<U32>, count_leading_zeros<U64>>},
    {Opcode::Bfind, "32 and 64 bits; shiftamt", decode_bfind},
    {Opcode::Fns, "b32", decode_fns},
    {Opcode::Brev, "b32, b64", decode_brev},
    {Opcode::Bfe, "32 and 64 bits", decode_bfe},
    {Opcode::Bfi, "b32, b64", decode_bfi},
    {Opcode::Bmsk, "wrap, clamp", decode_with_width_rule<bit_mask, Flow::Computes>},
    {Opcode::Szext, "wrap, clamp", decode_with_width_rule<extend_field, Flow::Moves>},
    {Opcode::Prmt, "every mode", decode_prmt},
};

}  // namespace

std::span<const Form> bit_forms() { return kBitForms; }

}  // namespace warpschool::machine::arithmetic
