/// @file
/// Starts a child for a call, and makes sense of whatever it does.
#pragma once

#include <vector>

#include "judge/protocol/job.hpp"
#include "judge/runner/call.hpp"
#include "support/local_runner.hpp"
#include "toolchain/toolchain.hpp"

namespace warpschool::judge::runner {

/// Whether a call's kernels run. An answer that is right without them does its work on the host.
enum class Kernels { Run, Skip };

class Executor {
public:
    explicit Executor(const protocol::Job& job);

    /// @throws support::Fault if the call could not be made, through no fault of the answer.
    Execution execute(const Request& request, const std::vector<protocol::Binding>& bindings,
                      Kernels kernels);

private:
    toolchain::SimulatorOptions simulator_options(const Request& request) const;
    support::Outcome run_child(const support::Command& command);

    const protocol::Job& job_;
    support::LocalRunner runner_;
    toolchain::Toolchain tools_;
    std::vector<std::string> libraries_;  ///< The answer's, once they have been read.
};

}  // namespace warpschool::judge::runner
