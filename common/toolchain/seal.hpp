/// @file
/// Tells whether the files of a cache entry are still as they were made.
#pragma once

#include <filesystem>

namespace warpschool::toolchain {

/// Adds a checksum of the names, bytes and execute bits of a folder's plain files.
void seal(const std::filesystem::path& folder);

/// Reads the whole folder. False if it is missing, unreadable or not sealed, or has changed since.
bool is_intact(const std::filesystem::path& folder);

}  // namespace warpschool::toolchain
