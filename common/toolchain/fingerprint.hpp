/// @file
/// Tells when the inputs of a build have changed.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpschool::toolchain {

/// A file's real path, size and time of change; empty if it is missing.
std::string stamp_of(const std::filesystem::path& file);

/// The state of some sources, and of the local headers that they may include.
struct Fingerprint {
    std::string content;  ///< Of paths and bytes. Unique each time if a macro names a header.
    std::string stamps;   ///< Differs after any save, even one that restores the old bytes.
    std::vector<std::filesystem::path> files{};  ///< The sources and those headers.
};

/// Follows every `#include` and `__has_include`, whatever conditions stand round it, through the
/// including file's folder and `include_folders`. Headers found in neither belong to the system.
/// @param only_within If not empty, no header is opened that lies outside these folders.
/// @throws support::UsageError if a source cannot be read.
Fingerprint fingerprint_of(const std::vector<std::filesystem::path>& sources,
                           const std::vector<std::filesystem::path>& include_folders,
                           const std::vector<std::string>& only_within = {});

}  // namespace warpschool::toolchain
