/// @file
/// The functions that kernels call and the driver supplies.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "simulator/machine/code.hpp"
#include "simulator/machine/memory/storage.hpp"

namespace warpschool::machine {

/// One such function. Its handler runs in place of the call instruction.
struct Builtin {
    std::string_view name;
    std::size_t arguments = 0;
    Handler handler = nullptr;
    bool communicates = false;  ///< Its results depend on the order of blocks.
};

/// The built-in with this name, or null.
const Builtin* find_builtin(std::string_view name);

/// One lane's call of a built-in.
class BuiltinCall {
public:
    BuiltinCall(Warp& warp, const Instruction& instruction, unsigned lane);

    std::uint64_t argument(std::size_t index) const;
    void set_result(std::uint64_t value) const;

    /// Reads up to eight bytes at a generic address, for output. A bad address is reported and
    /// stops the launch; an unwritten value is reported.
    std::uint64_t read(std::uint64_t address, unsigned bytes) const;

    /// Reads a string likewise, up to its terminator or the limit.
    std::string read_string(std::uint64_t address, std::size_t limit = std::string::npos) const;

private:
    Warp& warp_;
    const Instruction& instruction_;
    unsigned lane_;
    const Call& call_;
    std::uint64_t frame_;
};

/// cudaGraphSetConditional. It leaves its value in Memory::condition_writes.
void call_set_conditional(const Instruction& instruction, Registers, LaneMask lanes, Warp& warp);

/// What `printf` prints, given the addresses of its format and packed arguments.
/// @param count Set to the number of arguments used.
std::string format_printf(const BuiltinCall& call, std::uint64_t format, std::uint64_t arguments,
                          unsigned& count);

}  // namespace warpschool::machine
