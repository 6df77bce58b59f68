/// @file
/// nvcc's options, as people type them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "toolchain/architectures.hpp"
#include "toolchain/build.hpp"

namespace warpschool::toolchain {

/// One option, however it was spelt.
struct NvccOption {
    std::string name;  ///< The short form, such as "-arch".
    std::string value{};
};

/// Adds the option that `words` begin with. A plain -D, -I or -l is left to the caller.
/// @return How many words it took: 0 if they begin with no option of nvcc's.
/// @throws support::UsageError if its value is missing.
std::size_t take_nvcc_option(std::span<const std::string> words, std::vector<NvccOption>& options);

/// Puts options into a build, but for its architecture. Paths are from the working directory.
/// @throws support::UsageError for one that makes no program.
void apply_nvcc_options(const std::vector<NvccOption>& options, CudaBuild& build);

/// What -arch, -code and -gencode name. `native` and `all` name none.
/// @throws support::UsageError if there is no such architecture.
std::vector<Architecture> architectures_in(const std::vector<NvccOption>& options);

/// Whether nvcc takes a word as it is. It splits others at commas, and hands them to a shell.
bool is_plain(std::string_view text);

}  // namespace warpschool::toolchain
