/// @file
/// A launch as it is tried on a mirror of memory.
#pragma once

#include <memory>

#include "simulator/machine/builtins/device_runtime.hpp"
#include "simulator/machine/launch_config.hpp"

namespace warpschool::device {

/// It has a budget of its own, never pauses, and launches no children.
class TrialConfig : public machine::LaunchConfig {
public:
    TrialConfig(const machine::LaunchConfig& real, std::uint64_t instructions)
        : LaunchConfig(real),
          understudy_(device_runtime != nullptr ? device_runtime->understudy() : nullptr) {
        budget = instructions;
        may_pause = false;
        device_runtime = understudy_.get();
    }

private:
    std::unique_ptr<machine::DeviceRuntime> understudy_;
};

}  // namespace warpschool::device
