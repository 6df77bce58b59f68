// As on the chip, a subtraction adds the complement, so its flag is set when there is no borrow.

#include "simulator/machine/arithmetic/forms.hpp"
#include "simulator/machine/arithmetic/integers.hpp"

namespace warpschool::machine::arithmetic {
namespace {

enum class CarryTerms : std::uint8_t {
    Sum,
    Difference,
    LowProduct,
    HighProduct,
    SignedHighProduct
};

/// The two terms that are added to the flag.
template <class C>
std::pair<C, C> carry_terms(C a, C b, C c, CarryTerms terms) {
    using Signed = std::make_signed_t<C>;
    switch (terms) {
        case CarryTerms::Sum: return {a, b};
        case CarryTerms::Difference: return {a, ~b};
        case CarryTerms::LowProduct: return {a * b, c};
        case CarryTerms::HighProduct: return {multiply_high(a, b), c};
        case CarryTerms::SignedHighProduct: break;
    }
    return {multiply_high(static_cast<Signed>(a), static_cast<Signed>(b)), c};
}

/// Operands: result, a, b, c, flag in, flag out.
template <class C>
void add_with_carry(const Instruction& instruction, Registers registers, LaneMask lanes, Warp&) {
    const auto cells = [&](unsigned index) {
        return registers.cells<C>(instruction.operand[index]);
    };
    const auto terms = static_cast<CarryTerms>(instruction.options);
    const LaneMask carry_in = registers.predicate(instruction.operand[4]);
    LaneMask carry_out = 0;
    for (const unsigned lane : EachLane(lanes)) {
        const auto [left, right] =
            carry_terms(cells(1)[lane], cells(2)[lane], cells(3)[lane], terms);
        const Wider<C> sum = Wider<C>{left} + right + (has_lane(carry_in, lane) ? 1 : 0);
        cells(0)[lane] = static_cast<C>(sum);
        carry_out |= static_cast<LaneMask>(sum >> kBits<C>) << lane;
    }
    registers.commit_predicate(instruction.operand[5], carry_out, lanes);
}

CarryTerms take_carry_terms(Decoding& decoding, Operation operation, Type type) {
    if (operation == Operation::Add) return CarryTerms::Sum;
    if (operation == Operation::Sub) return CarryTerms::Difference;
    if (operation != Operation::Mad) decoding.refuse();
    if (take_required(decoding, {"lo", "hi"}) == 0) return CarryTerms::LowProduct;
    return ptx::is_signed(type) ? CarryTerms::SignedHighProduct : CarryTerms::HighProduct;
}

template <Operation operation>
void decode_carry_in(Decoding& decoding) {
    decode_with_carry(decoding, operation, decoding.take_type(), true, decoding.take("cc"));
}

constexpr Form kCarryForms[] = {
    {Opcode::Addc, "32 and 64 bits; cc", decode_carry_in<Operation::Add>},
    {Opcode::Subc, "32 and 64 bits; cc", decode_carry_in<Operation::Sub>},
    {Opcode::Madc, "32 and 64 bits; lo, hi, cc", decode_carry_in<Operation::Mad>},
};

}  // namespace

void decode_with_carry(Decoding& decoding, Operation operation, Type type, bool carry_in,
                       bool carry_out) {
    if (ptx::size_of(type) < 4 || ptx::is_float(type)) decoding.refuse();
    const CarryTerms terms = take_carry_terms(decoding, operation, type);
    declare_alike(decoding, type, inputs_of(operation));
    if (operation != Operation::Mad) decoding.constant(0, type);
    if (carry_in) {
        decoding.input(decoding.carry(), Type::Pred);
    } else {
        decoding.constant(operation == Operation::Sub ? 1 : 0, Type::Pred);
    }
    decoding.output(carry_out ? decoding.carry() : ptx::Operand{}, Type::Pred);
    decoding.emit(by_cell(type, add_with_carry<U32>, add_with_carry<U64>), Class::Integer,
                  Flow::Computes, static_cast<U32>(terms));
}

std::span<const Form> carry_forms() { return kCarryForms; }

}  // namespace warpschool::machine::arithmetic
