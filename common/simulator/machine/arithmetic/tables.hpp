/// @file
/// The tables of the instructions that only compute on registers.
#pragma once

#include "simulator/machine/decode/instruction_set.hpp"

namespace warpschool::machine {

/// In the order of the manual.
std::span<const FormTable> arithmetic_tables();

}  // namespace warpschool::machine
