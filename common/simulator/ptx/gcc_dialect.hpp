/// @file
/// The PTX that GCC makes of OpenACC and OpenMP.
#pragma once

#include <string_view>

#include "simulator/ptx/module.hpp"

namespace warpschool::ptx {

/// Whether GCC wrote the text.
bool is_from_gcc(std::string_view text);

/// Respells GCC's idioms as nvcc spells them, which is how the checkers know what they mean. The
/// module computes the same, with as many instructions.
void respell_gcc_idioms(Module& module);

}  // namespace warpschool::ptx
