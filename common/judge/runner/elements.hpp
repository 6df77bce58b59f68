/// @file
/// The elements of arrays whose type is known only at run time.
#pragma once

#include <string>
#include <string_view>

#include "judge/runner/array_data.hpp"

namespace warpschool::judge::runner {

/// The bytes of one element.
inline std::string_view element(checks::ElementType type, std::string_view array,
                                std::size_t index) {
    return array.substr(index * type.size, type.size);
}

/// The value of an element that is a number.
long double number_in(checks::ElementType type, std::string_view bytes);

/// An element as a person reads it.
std::string show(checks::ElementType type, std::string_view bytes);

/// What an output's elements hold before the call: a NaN, or bytes of 0xA5.
std::string poison(checks::ElementType type);

/// What an array holds before the call.
std::string initial_bytes(const checks::ArrayData& array);

/// "[17]", or "[1][5]" for an array with a shape.
std::string show_index(const checks::ArrayData& array, std::size_t index);

}  // namespace warpschool::judge::runner
