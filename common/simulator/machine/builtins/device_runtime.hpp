/// @file
/// The door from a kernel to CUDA's device runtime, through which kernels launch kernels.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "simulator/machine/builtins/builtins.hpp"

namespace warpschool::machine {

class Observer;
class Program;

/// How many launches a thread can be preparing at once. One launch's arguments may make another.
inline constexpr unsigned kLaunchBuffers = 3;

/// The start of each such buffer is for the launch's kernel and shape. Its arguments follow.
inline constexpr std::uint32_t kLaunchHeaderBytes = 48;

/// Answers the calls of one grid. It lives above the machine, which knows no stream and no status.
class DeviceRuntime {
public:
    virtual ~DeviceRuntime() = default;

    /// @param function Its name without "cuda", such as "GetLastError".
    /// @return What the call returns, or nothing if the simulator lacks the function.
    virtual std::optional<std::uint64_t> serve(std::string_view function,
                                               const BuiltinCall& call) = 0;

    /// What must watch the grid, to compare it with its parents and its siblings.
    virtual Observer& observer() = 0;

    /// One for a trial of the same grid on a mirror of memory. It answers alike, and starts
    /// nothing.
    virtual std::unique_ptr<DeviceRuntime> understudy() const = 0;
};

/// Makes a kernel ready to call a function of the device runtime.
/// @return The call's handler, or null if the name is not of that runtime.
Handler link_device_runtime(std::string_view name, const Program& program, Code& code);

}  // namespace warpschool::machine
