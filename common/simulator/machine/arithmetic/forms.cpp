#include "simulator/machine/arithmetic/forms.hpp"

#include <algorithm>

namespace warpschool::machine::arithmetic {

void expect_operands(const Decoding& decoding, std::size_t count) {
    if (decoding.statement().operands.size() != count) decoding.refuse();
}

void declare(Decoding& decoding, Type result, std::initializer_list<Type> inputs) {
    expect_operands(decoding, 1 + inputs.size());
    decoding.output(decoding.operand(0), result);
    std::size_t index = 1;
    for (const Type type : inputs) decoding.input(decoding.operand(index++), type);
}

void declare_alike(Decoding& decoding, Type type, unsigned inputs) {
    expect_operands(decoding, 1 + inputs);
    decoding.output(decoding.operand(0), type);
    for (unsigned index = 1; index <= inputs; ++index)
        decoding.input(decoding.operand(index), type);
}

Type take_type_among(Decoding& decoding, std::initializer_list<Type> allowed) {
    const Type type = decoding.take_type();
    if (std::find(allowed.begin(), allowed.end(), type) == allowed.end()) decoding.refuse();
    return type;
}

unsigned take_required(Decoding& decoding, std::initializer_list<std::string_view> modifiers) {
    const std::optional<unsigned> place = decoding.take_one_of(modifiers);
    if (!place) decoding.refuse();
    return *place;
}

}  // namespace warpschool::machine::arithmetic
