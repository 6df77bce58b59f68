/// @file
/// One call of a compiler, through the cache. CUDA and host builds are both made of these.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "toolchain/toolchain.hpp"

namespace warpschool::toolchain {

/// A command that turns sources into one file, in an empty folder of its own.
struct Compilation {
    support::Command command;
    std::string product;  ///< The name of the file that it makes.
    std::vector<std::filesystem::path> sources{};
    std::vector<std::filesystem::path> include_folders{};
    std::map<std::string, std::string> files{};  ///< Written into the folder first, by name.
    std::map<std::string, std::filesystem::path> links{};  ///< Likewise, as symbolic links.
    std::string identity{};  ///< Whatever else decides the product, such as the compiler's version.
};

/// Takes the product from the cache, or makes it. Failures are not kept, and neither is the product
/// of sources that were saved while the compiler ran: that compile is repeated.
Built compile(const Toolchain& tools, const Compilation& compilation);

/// The key in the cache that compile() would use now.
std::string cache_key_of(const Toolchain& tools, const Compilation& compilation);

/// The same paths, from the root.
std::vector<std::filesystem::path> absolute_paths(std::vector<std::filesystem::path> paths);

/// Puts a folder first in a search path of a command's environment, such as CPATH.
void prepend_to_path(support::Command& command, const char* variable, const std::string& folder);

}  // namespace warpschool::toolchain
