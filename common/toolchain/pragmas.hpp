/// @file
/// Finds the pragmas of OpenACC and OpenMP in sources.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpschool::toolchain {

/// A `#pragma` or a `_Pragma`, by its first two words.
struct Pragma {
    std::filesystem::path file;
    long line = 0;
    std::string family;     ///< "acc" or "omp".
    std::string directive;  ///< Such as "parallel" or "target".
};

/// Those in some sources and in their own headers, whatever conditions stand round them.
std::vector<Pragma> pragmas_in(const std::vector<std::filesystem::path>& sources,
                               const std::vector<std::filesystem::path>& include_folders);

}  // namespace warpschool::toolchain
