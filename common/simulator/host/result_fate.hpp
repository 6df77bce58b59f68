/// @file
/// Follows the host's code from a return address, to see what becomes of the returned value.
#pragma once

#include <cstdint>

#include "simulator/host/disassembler.hpp"

namespace warpschool::host {

/// What happens to a returned value. Where paths differ, the later of these wins.
enum class Fate : std::uint8_t {
    Dropped,   ///< It is overwritten unread.
    Returned,  ///< It is still there when the function returns.
    Unknown,   ///< It is still there where the code cannot be followed.
    Read,
};

/// Reads only bytes that the processor could go on to execute.
Fate fate_of_result(Disassembler& disassembler, const std::uint8_t* code);

}  // namespace warpschool::host
