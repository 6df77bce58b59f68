/// @file
/// Integer helpers that several lane functions share.
#pragma once

#include <algorithm>

#include "simulator/machine/arithmetic/lanewise.hpp"

namespace warpschool::machine::arithmetic {

/// The integer of twice the width, and the same signedness.
template <class T>
using Wider = std::conditional_t<
    std::is_signed_v<T>,
    std::conditional_t<sizeof(T) == 2, S32, std::conditional_t<sizeof(T) == 4, S64, S128>>,
    std::conditional_t<sizeof(T) == 2, U32, std::conditional_t<sizeof(T) == 4, U64, U128>>>;

template <class T>
constexpr Wider<T> multiply_wide(T a, T b) {
    return static_cast<Wider<T>>(a) * static_cast<Wider<T>>(b);
}

template <class T>
constexpr T multiply_high(T a, T b) {
    return static_cast<T>(multiply_wide(a, b) >> kBits<T>);
}

/// The lowest `count` bits set; all of them if there are no more than that.
template <class C>
constexpr C low_bits(U32 count) {
    return count >= kBits<C> ? ~C{0} : (C{1} << count) - 1;
}

/// The value of the lowest `width` bits, where 0 < width < 64.
constexpr S64 extend(U64 bits, U32 width, bool is_signed) {
    const U64 raised = bits << (64 - width);
    return is_signed ? static_cast<S64>(raised) >> (64 - width)
                     : static_cast<S64>(raised >> (64 - width));
}

/// The nearest value that `width` bits can hold.
constexpr S128 saturate(S128 value, U32 width, bool is_signed) {
    const S128 limit = S128{1} << (is_signed ? width - 1 : width);
    return std::clamp<S128>(value, is_signed ? -limit : 0, limit - 1);
}

}  // namespace warpschool::machine::arithmetic
