/// @file
/// Turns a trace into the result of a run while it is read.
#pragma once

#include <vector>

#include "report/result.hpp"
#include "toolchain/build.hpp"

namespace warpschool::cli {

/// Fills in a RunReport. Unless launches are listed, its memory does not grow with their number.
class RunDigest {
public:
    RunDigest(report::RunReport& result, const std::vector<toolchain::KernelAssembly>& kernels,
              bool lists_launches)
        : result_(result), kernels_(kernels), lists_launches_(lists_launches) {}

    /// To read the trace with. It refers to this object.
    trace::Excerpt excerpt();

    /// Takes the trace that was read so.
    void finish(trace::Trace trace);

private:
    void add(std::size_t index, const trace::Launch& launch);
    void add(std::size_t index, const trace::Operation& operation);

    report::RunReport& result_;
    const std::vector<toolchain::KernelAssembly>& kernels_;
    bool lists_launches_;
    std::size_t operations_ = 0;
    std::uint64_t unread_boxes_ = 0;  ///< Of the picture of streams, after the excerpt's end.
    bool has_unawaited_work_ = false;
};

}  // namespace warpschool::cli
