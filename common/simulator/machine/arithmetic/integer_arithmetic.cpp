#include "simulator/machine/arithmetic/forms.hpp"
#include "simulator/machine/arithmetic/integers.hpp"

namespace warpschool::machine::arithmetic {
namespace {

// Sums and low products are taken on unsigned cells, where they wrap.
template <class C>
C wrapping_add(C a, C b) {
    return a + b;
}
template <class C>
C wrapping_sub(C a, C b) {
    return a - b;
}
template <class C>
C wrapping_neg(C a) {
    return -a;
}
template <class C>
C multiply_low(C a, C b) {
    return a * b;
}
template <class C>
C mad_low(C a, C b, C c) {
    return a * b + c;
}
template <class T>
Cell<T> mad_high(T a, T b, Cell<T> c) {
    return to_cell(multiply_high(a, b)) + c;
}
template <class T>
Cell<Wider<T>> mad_wide(T a, T b, Cell<Wider<T>> c) {
    return to_cell(multiply_wide(a, b)) + c;
}
template <class T>
Cell<T> integer_abs(T a) {
    return a < 0 ? -to_cell(a) : to_cell(a);
}
template <class T>
T integer_min(T a, T b) {
    return a < b ? a : b;
}
template <class T>
T integer_max(T a, T b) {
    return a < b ? b : a;
}

S32 saturate_s32(S64 value) { return static_cast<S32>(saturate(value, 32, true)); }
S32 saturating_add(S32 a, S32 b) { return saturate_s32(S64{a} + b); }
S32 saturating_sub(S32 a, S32 b) { return saturate_s32(S64{a} - b); }
S32 saturating_mad_high(S32 a, S32 b, S32 c) { return saturating_add(multiply_high(a, b), c); }

/// The truncated quotient, which wraps where it overflows. Any value if `b` is zero.
template <class T>
Cell<T> wrapping_quotient(T a, T b) {
    const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);
    const T divisor = b == 0 || negates ? 1 : b;
    T result = 0;
    if constexpr (sizeof(T) == 8) {
        result = a / divisor;
    } else {
        // Exact for 32 bits, and unlike integer division it has vector instructions.
        result = static_cast<T>(static_cast<double>(a) / static_cast<double>(divisor));
    }
    return negates ? -to_cell(result) : to_cell(result);
}

// PTX leaves division by zero to the machine. The chip gives all ones.
template <class T>
Cell<T> quotient(T a, T b) {
    return wrapping_quotient(a, b) | (b == 0 ? ~Cell<T>{0} : 0);
}

template <class T>
Cell<T> remainder_of(T a, T b) {
    return (to_cell(a) - wrapping_quotient(a, b) * to_cell(b)) | (b == 0 ? ~Cell<T>{0} : 0);
}

template <class T>
Cell<T> sum_of_difference(T a, T b, Cell<T> c) {
    return c + (a < b ? to_cell(b) - to_cell(a) : to_cell(a) - to_cell(b));
}

struct Product24 {
    bool is_signed;
    bool high;
    bool saturates;
};

U32 mad_24(U32 a, U32 b, U32 c, Product24 form) {
    const S64 product = extend(a, 24, form.is_signed) * extend(b, 24, form.is_signed);
    const auto part = static_cast<U32>(form.high ? product >> 16 : product);
    return form.saturates ? saturating_add(static_cast<S32>(part), static_cast<S32>(c)) : part + c;
}

struct DotProduct {
    bool a_signed;
    bool b_signed;
    std::uint8_t a_bits;
    std::uint8_t first_b;
};

U32 dot_product(U32 a, U32 b, U32 c, DotProduct form) {
    for (U32 term = 0; term * form.a_bits < 32; ++term) {
        c += static_cast<U32>(extend(a >> (term * form.a_bits), form.a_bits, form.a_signed) *
                              extend(b >> (8 * (form.first_b + term)), 8, form.b_signed));
    }
    return c;
}

/// Only 32-bit integers are common enough to earn a vector loop.
template <class T, auto function>
constexpr Handler vectorised_if_32() {
    if constexpr (sizeof(T) == 4) {
        return vectorised<function>;
    } else {
        return lane_by_lane<function>;
    }
}

void decode_wide_product(Decoding& decoding, bool adds, Type type) {
    const Handler handler = by_integer(decoding, type, [&]<class T>(T) -> Handler {
        if constexpr (sizeof(T) == 8) {
            decoding.refuse();
        } else {
            return adds ? vectorised_if_32<T, mad_wide<T>>() : vectorised<multiply_wide<T>>;
        }
    });
    const Type wide = ptx::size_of(type) == 2 ? Type::B32 : Type::B64;
    adds ? declare(decoding, wide, {type, type, wide}) : declare(decoding, wide, {type, type});
    decoding.emit(handler, Class::Integer, Flow::Computes);
}

Handler saturating_handler(Decoding& decoding, Operation operation) {
    if (operation == Operation::Add) return lane_by_lane<saturating_add>;
    if (operation == Operation::Sub) return lane_by_lane<saturating_sub>;
    if (operation == Operation::Mad && decoding.take("hi"))
        return lane_by_lane<saturating_mad_high>;
    decoding.refuse();
}

template <class T>
Handler integer_handler(Decoding& decoding, Operation operation) {
    using C = Cell<T>;
    const auto is_low = [&] { return take_required(decoding, {"lo", "hi"}) == 0; };
    switch (operation) {
        case Operation::Add: return vectorised<wrapping_add<C>>;
        case Operation::Sub: return vectorised<wrapping_sub<C>>;
        case Operation::Neg: return vectorised<wrapping_neg<C>>;
        case Operation::Abs: return vectorised_if_32<T, integer_abs<std::make_signed_t<T>>>();
        case Operation::Min: return vectorised<integer_min<T>>;
        case Operation::Max: return vectorised<integer_max<T>>;
        case Operation::Div: return vectorised_if_32<T, quotient<T>>();
        case Operation::Mul:
            return is_low() ? vectorised<multiply_low<C>> : vectorised_if_32<T, multiply_high<T>>();
        case Operation::Mad: return is_low() ? vectorised<mad_low<C>> : lane_by_lane<mad_high<T>>;
    }
    decoding.refuse();
}

void decode_rem(Decoding& decoding) {
    const Type type = decoding.take_type();
    const Handler handler = by_integer(
        decoding, type, []<class T>(T) { return vectorised_if_32<T, remainder_of<T>>(); });
    declare_alike(decoding, type, 2);
    decoding.emit(handler, Class::IntegerDivide, Flow::Computes);
}

void decode_sad(Decoding& decoding) {
    const Type type = decoding.take_type();
    const Handler handler =
        by_integer(decoding, type, []<class T>(T) { return lane_by_lane<sum_of_difference<T>>; });
    declare_alike(decoding, type, 3);
    decoding.emit(handler, Class::Integer, Flow::Computes);
}

template <bool adds>
void decode_product_24(Decoding& decoding) {
    const Type type = take_type_among(decoding, {Type::U32, Type::S32});
    const Product24 form{type == Type::S32, take_required(decoding, {"lo", "hi"}) == 1,
                         adds && decoding.take("sat")};
    declare_alike(decoding, type, adds ? 3 : 2);
    if (!adds) decoding.constant(0, type);
    decoding.emit(lane_by_lane<mad_24>, Class::Integer, Flow::Computes, pack_options(form));
}

template <std::uint8_t a_bits>
void decode_dot_product(Decoding& decoding) {
    DotProduct form{take_type_among(decoding, {Type::U32, Type::S32}) == Type::S32,
                    take_type_among(decoding, {Type::U32, Type::S32}) == Type::S32, a_bits, 0};
    if (a_bits == 16 && take_required(decoding, {"lo", "hi"}) == 1) form.first_b = 2;
    declare_alike(decoding, Type::B32, 3);
    decoding.emit(lane_by_lane<dot_product>, Class::Integer, Flow::Computes, pack_options(form));
}

constexpr Form kIntegerForms[] = {
    {Opcode::Rem, "16, 32 and 64 bits", decode_rem},
    {Opcode::Sad, "16, 32 and 64 bits", decode_sad},
    {Opcode::Mul24, "lo, hi", decode_product_24<false>},
    {Opcode::Mad24, "lo, hi, sat", decode_product_24<true>},
    {Opcode::Dp4a, "signed and unsigned", decode_dot_product<8>},
    {Opcode::Dp2a, "signed and unsigned; lo, hi", decode_dot_product<16>},
};

}  // namespace

void decode_integer(Decoding& decoding, Operation operation, Type type) {
    if (decoding.take("cc")) return decode_with_carry(decoding, operation, type, false, true);
    const bool multiplies = operation == Operation::Mul || operation == Operation::Mad;
    if (multiplies && decoding.take("wide")) {
        return decode_wide_product(decoding, operation == Operation::Mad, type);
    }
    const bool saturates = type == Type::S32 && decoding.take("sat");
    const bool sums =
        operation == Operation::Add || operation == Operation::Sub || operation == Operation::Neg;
    const Handler handler = saturates ? saturating_handler(decoding, operation)
                                      : by_integer(decoding, type, [&]<class T>(T) {
                                            return integer_handler<T>(decoding, operation);
                                        });
    declare_alike(decoding, type, inputs_of(operation));
    decoding.emit(handler, operation == Operation::Div ? Class::IntegerDivide : Class::Integer,
                  sums && !saturates ? Flow::Sums : Flow::Computes);
}

std::span<const Form> integer_forms() { return kIntegerForms; }

}  // namespace warpschool::machine::arithmetic
