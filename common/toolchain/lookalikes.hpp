/// @file
/// Punctuation from input methods and word processors, which looks like C++ and is not.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpschool::toolchain {

/// One line for each such character, in the order they come, that says what to type instead.
/// Comments and strings may hold any.
/// @param sources The texts of the files that did not compile.
/// @param diagnostics The compiler's errors, which quote the faulty lines of headers too.
std::vector<std::string> retyping_hints(const std::vector<std::string>& sources,
                                        std::string_view diagnostics);

}  // namespace warpschool::toolchain
