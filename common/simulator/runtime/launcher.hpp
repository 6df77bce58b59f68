/// @file
/// Checks and runs kernel launches.
#pragma once

#include <string>

#include "simulator/runtime/launch_request.hpp"
#include "simulator/runtime/limits.hpp"
#include "simulator/runtime/loader.hpp"
#include "simulator/runtime/settings.hpp"
#include "simulator/runtime/work.hpp"

namespace warpschool::runtime {

/// Stands between launches and the device.
class Launcher {
public:
    using Visitor = void (*)(const void* data, std::size_t bytes);

    Launcher(const Settings& settings, const Limits& limits, machine::Memory& memory,
             Loader& loader, Recorder& recorder)
        : settings_(settings),
          limits_(limits),
          memory_(memory),
          loader_(loader),
          recorder_(recorder) {}

    /// Copies the arguments. A launch that a GPU would refuse fails the call in progress.
    KernelLaunch plan(const LaunchRequest& request) const;

    /// Runs a launch and records it. What it prints is held back.
    Effects run(const KernelLaunch& launch, const trace::Location& location);

    /// Hands what kernels have printed to the program's own streams.
    void flush_output();

    /// A warning, if there is output that nothing flushed.
    std::optional<trace::Finding> lost_output() const;

    /// See warpschool_sim_skip_kernels().
    void skip_kernels(Visitor visit) { visitor_ = visit; }

    /// Whether the device's work is being skipped. If so, it shows the visitor all memory.
    bool skip_work() const;

    /// See warpschool_sim_has_listened().
    bool has_listened() const { return has_listened_; }

    std::shared_ptr<machine::Textures> textures;  ///< Null until one is made.

private:
    device::Replayer* replayer_of(Module& module) const;
    static trace::Launch skip(const KernelLaunch& launch, const trace::Location& location);

    const Settings& settings_;
    const Limits& limits_;
    machine::Memory& memory_;
    Loader& loader_;
    Recorder& recorder_;
    Visitor visitor_ = nullptr;
    bool has_listened_ = false;
    std::string output_;
    std::string error_output_;
    trace::Location first_printer_;
};

}  // namespace warpschool::runtime
