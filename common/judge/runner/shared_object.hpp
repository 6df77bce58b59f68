/// @file
/// Reads a compiled answer without running any of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge/runner/call_terms.hpp"

namespace warpschool::judge::runner {

/// A C++ symbol as it is written in source; any other name as it is.
std::string demangle(const std::string& symbol);

/// The symbols of a shared object.
struct Symbols {
    std::vector<std::string> functions;    ///< Those that it defines, if only for its own use.
    std::vector<std::string> exports;      ///< The functions that others can call.
    std::vector<std::string> imports;      ///< Those that it needs.
    std::vector<std::string> libraries{};  ///< Those that it names; as a path, if it says where.
};

/// @throws support::Fault if the file cannot be read.
Symbols read_symbols(const std::string& file);

/// The shapes of a function's result and parameters, from the debugging information. A symbol
/// alone says nothing of the result or of a struct's size.
std::optional<std::vector<checks::detail::TypeShape>> read_shapes(const std::string& file,
                                                                  const std::string& symbol);

}  // namespace warpschool::judge::runner
