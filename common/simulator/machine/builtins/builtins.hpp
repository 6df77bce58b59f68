/// @file
/// The functions that kernels call and the driver supplies.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "simulator/machine/access.hpp"
#include "simulator/machine/launch_config.hpp"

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

    std::size_t arguments() const { return call_.arguments.size(); }
    std::uint64_t argument(std::size_t index) const;
    /// For an argument of any size.
    void copy_argument(std::size_t index, void* to, std::size_t bytes) const;
    void set_result(std::uint64_t value) const;

    /// @name Who calls, and where.
    /// @{
    BlockId block() const;
    unsigned thread() const;
    const Code& code() const;
    const trace::Location& line() const { return code().location_of(instruction_.index); }
    Memory& memory() const;
    /// @}

    /// The region in which the caller can reach all these bytes, or null.
    const Region* region_holding(std::uint64_t address, std::uint64_t bytes) const;

    /// @name Copies from and to a generic address, unseen by observers. False if it is a bad one.
    /// @{
    bool load(std::uint64_t address, void* to, std::uint64_t bytes) const;
    bool store(std::uint64_t address, const void* from, std::uint64_t bytes) const;
    /// @}

    /// As `malloc`. @return 0 if the heap has no room.
    std::uint64_t allocate(std::uint64_t bytes) const;
    /// As `free`. @return false after emitting the fault of a bad address.
    bool release(std::uint64_t address) const;

    /// Uses up some of the launch's budget.
    void charge(std::uint64_t instructions) const;
    /// Ends the launch.
    [[noreturn]] void stop(Stop how) const;

    /// Reads up to eight bytes at a generic address, for output. A bad address is reported and
    /// stops the launch; an unwritten value is reported.
    std::uint64_t read(std::uint64_t address, unsigned bytes) const;

    /// Reads a string likewise, up to its terminator or the limit.
    std::string read_string(std::uint64_t address, std::size_t limit = std::string::npos) const;

private:
    /// Gets the bytes ready for use. @return Their offset in the region's Storage.
    std::uint64_t reach(const Region& region, std::uint64_t address, std::uint64_t bytes) const;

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
