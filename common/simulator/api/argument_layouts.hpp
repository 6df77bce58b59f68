/// @file
/// Lets a launch carry its arguments, so that the device need not ask for them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "simulator/machine/program.hpp"

namespace warpschool::runtime {

/// Where a kernel's arguments go. The device tells a thread of the program at its first launch.
struct ArgumentLayout {
    static constexpr std::size_t kMostArguments = 16;
    static constexpr std::size_t kMostBytes = 256;

    bool is_known = false;
    std::uint32_t count = 0;
    std::array<machine::Parameter, kMostArguments> parameters{};
};

/// The arguments of one launch, as they lie in the kernel's parameters.
struct CarriedArguments {
    ArgumentLayout* unknown_layout = nullptr;  ///< If it is set, they are not here.
    std::array<std::byte, ArgumentLayout::kMostBytes> bytes{};
};

/// In the program: packs the arguments, if this thread has launched the kernel lately.
CarriedArguments carry_arguments(const void* function, void** arguments);

/// In the program: a module is going away, and another kernel may get one of its addresses.
void forget_argument_layouts();

/// In the device: answers CarriedArguments::unknown_layout, unless the kernel has too many.
void tell_layout(ArgumentLayout* to, const machine::Kernel& kernel);

}  // namespace warpschool::runtime
