/// @file
/// The device's process.
#pragma once

namespace warpschool::runtime {

/// Serves a program until it is gone, and then ends this process.
/// @param arguments See link::DeviceArgument.
[[noreturn]] void run_device(char** arguments);

}  // namespace warpschool::runtime
