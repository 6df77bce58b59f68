/// @file
/// NVIDIA's maths libraries, which the part `libraries` brings and stands in for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpschool::toolchain {

/// The part's name, for require_part().
inline constexpr const char* kLibrariesPart = "libraries";
/// NCCL is a part of its own, as few programs use it and it is no piece of the toolkit.
inline constexpr const char* kNcclPart = "nccl";

/// What the simulator has in place of a library, both as after -l; empty if it has nothing.
std::string stand_in_for(std::string_view library);

/// Whether a name begins as that of NCCL's library or header.
inline bool is_nccl(std::string_view name) { return name.starts_with("nccl"); }

/// Whether any of these, named as after -l, needs the part.
bool needs_libraries_part(const std::vector<std::string>& libraries);

/// Whether a compiler says that it cannot find a header that the part brings.
bool misses_library_header(std::string_view diagnostics);

}  // namespace warpschool::toolchain
