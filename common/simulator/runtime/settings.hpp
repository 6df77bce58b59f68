/// @file
/// What the environment asks of the simulator.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "simulator/profiles/profile.hpp"

namespace warpschool::runtime {

/// @name The statuses with which the simulator ends a process.
/// @{
inline constexpr int kExitFailed = 1;
inline constexpr int kExitUsage = 2;
inline constexpr int kExitOurFault = 3;
/// @}

/// The variables of trace/control.hpp.
struct Settings {
    std::string trace_file;
    profiles::Profile profile;  ///< With the memory that was asked for.
    std::uint64_t seed = 0;
    std::uint64_t budget = 0;
    unsigned cores = 1;
    std::vector<std::string> replay_files{};

    /// Ends the process, naming the variable, if one holds nonsense.
    static Settings from_environment();
};

/// Flushes the program's output and ends the process, with none of its exit handlers.
/// @param complaint For stderr, unless it is empty.
[[noreturn]] void end_process(int status, const std::string& complaint = {});

}  // namespace warpschool::runtime
