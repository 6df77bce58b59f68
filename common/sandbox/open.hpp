/// @file
/// Chooses the sandbox for students' code.
///
///     support::SandboxRunner confined(runner, sandbox::open(tools, options, secrets));
///     judge::check(tools.with_runner(confined), exercise, answer, judging);
///
/// An answer may read the folder that it lies in, so each needs a folder of its own.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "support/sandbox.hpp"
#include "toolchain/toolchain.hpp"

namespace warpschool::sandbox {

/// Names more folders that students' code may read, separated by colons: for a compiler whose
/// parts lie in many places.
inline constexpr const char* kShowVariable = "WARPSCHOOL_SANDBOX_SHOW";

/// What an instructor may choose.
struct Options {
    std::string kind = "auto";  ///< Or "bubblewrap", "landlock" or "none".
    std::uint64_t memory_bytes = support::Sandbox{}.memory_bytes;
    std::uint64_t compile_seconds = support::Sandbox{}.compile_seconds;
    /// If other machines will run the code, this one needs a sandbox only to unpack archives.
    bool runs_here = true;
};

/// The kinds that a choice allows, best first.
/// @throws support::UsageError if there is no such choice.
std::vector<support::Isolation> kinds_named(const std::string& kind);

/// Tries the kinds that `options` allows, bubblewrap first. "auto" never comes to "none".
/// @param secrets What students' code must not read: the course, the hand-ins, the results.
/// @throws support::Fault, with each kind's obstacle, if none works here and the code runs here.
/// @throws support::UsageError if a secret or the cache lies where the sandbox would show it.
support::Sandbox open(const toolchain::Toolchain& tools, const Options& options,
                      const std::vector<std::filesystem::path>& secrets);

/// "bubblewrap", "landlock" or "none".
std::string name_of(support::Isolation isolation);

}  // namespace warpschool::sandbox
