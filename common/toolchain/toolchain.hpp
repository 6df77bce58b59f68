/// @file
/// Builds programs through the cache, and runs them on the simulator.
#pragma once

#include <filesystem>

#include "support/process.hpp"
#include "toolchain/build.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/installation.hpp"
#include "toolchain/simulation.hpp"
#include "toolchain/toolkit.hpp"

namespace warpschool::toolchain {

/// Cheap to copy, and safe to use from several threads. Code that does not compile is a result; a
/// missing source is a support::UsageError, and a broken machine a support::Fault. Whatever starts
/// a process may throw support::Cancelled.
class Toolchain {
public:
    /// With this executable's installation, the machine's toolkit and the user's cache.
    explicit Toolchain(support::Runner& runner);
    Toolchain(support::Runner& runner, Installation installation, Toolkit toolkit, Cache cache);

    /// The same tools, started by another runner.
    Toolchain with_runner(support::Runner& runner) const;

    Built build(const CudaBuild& request) const;
    Built build(const HostBuild& request) const;

    /// Only the device code of a build, as unoptimised PTX: a file for each CUDA source, in order.
    /// Empty if one does not compile.
    std::vector<std::filesystem::path> build_for_replay(const CudaBuild& request) const;

    /// Runs a command with the simulator in place of CUDA, and reads its trace.
    Simulation simulate(support::Command command, const SimulatorOptions& options = {}) const;

    /// The command that simulate() would run, for a caller that reads the trace itself.
    support::Command on_simulator(support::Command command, const SimulatorOptions& options,
                                  const std::filesystem::path& trace_file) const;

    support::Runner& runner() const { return *runner_; }
    const Installation& installation() const { return installation_; }
    const Toolkit& toolkit() const { return toolkit_; }
    const Cache& cache() const { return cache_; }

private:
    support::Runner* runner_;
    Installation installation_;
    Toolkit toolkit_;
    Cache cache_;
};

}  // namespace warpschool::toolchain
