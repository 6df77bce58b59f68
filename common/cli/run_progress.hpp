/// @file
/// Shows how far a long run has come.
#pragma once

#include <filesystem>
#include <future>

#include "support/files.hpp"

namespace warpschool::cli {

/// For as long as it lives, shows the running launch on standard error: on the last row of a
/// terminal, and elsewhere by a line now and then. A short run shows nothing.
class RunProgress {
public:
    RunProgress();
    ~RunProgress() { ending_.set_value(); }
    RunProgress(const RunProgress&) = delete;
    RunProgress& operator=(const RunProgress&) = delete;

    /// For toolchain::SimulatorOptions::progress_file.
    std::filesystem::path file() const { return folder_.path() / "progress"; }

private:
    support::TemporaryFolder folder_;
    std::promise<void> ending_;
    std::future<void> showing_;  ///< Its destructor waits.
};

}  // namespace warpschool::cli
