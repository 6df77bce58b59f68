/// @file
/// Compares a starter with its solution.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "judge/verify.hpp"

namespace warpschool::judge {

/// A gap opens with a `// TODO` comment, and runs to the next line that is blank or less indented.
/// Outside its gaps a starter must equal the solution, if it has any. The house style asks for at
/// least one, and that each truly says "about N lines".
/// @return What is wrong; empty if nothing is.
std::vector<std::string> gap_problems(std::string_view starter, std::string_view solution,
                                      Standard standard);

}  // namespace warpschool::judge
