/// @file
/// Judges what the host's own code does to memory.
#pragma once

#include "simulator/link/notices.hpp"
#include "simulator/runtime/page_guard.hpp"
#include "simulator/runtime/recorder.hpp"

namespace warpschool::runtime {

/// Its findings are at the line of the call in progress.
class HostAccesses {
public:
    HostAccesses(const machine::Memory& memory, const order::Checker& checker, PageGuard& guard,
                 Recorder& recorder)
        : memory_(memory), checker_(checker), guard_(guard), recorder_(recorder) {}

    /// Judges an access to managed or pinned memory, and opens its pages so that it can go ahead.
    link::PageTouched::Outcome check(std::uint64_t address, std::uint64_t bytes, bool writes);

    /// Reports an access that is about to end the program.
    /// @param call The CUDA function that made it; empty for the program's own code.
    void report_bad(std::string_view call, std::uint64_t address, bool writes);

private:
    const machine::Memory& memory_;
    const order::Checker& checker_;
    PageGuard& guard_;
    Recorder& recorder_;
};

}  // namespace warpschool::runtime
