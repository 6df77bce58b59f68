/// @file
/// What keeps modules from being linked.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/ptx/module.hpp"

namespace warpschool::ptx {

/// A name with no definition, or with two.
struct LinkProblem {
    bool is_undefined = true;
    std::string symbol;
    std::size_t module = 0;  ///< The one that uses it, or that defines it again.
};

/// An undefined name counts only where a kernel or a variable leads to it, as a linker drops the
/// rest.
/// @param is_provided Whether the driver supplies a function of that name.
std::vector<LinkProblem> link_problems(std::span<const Module> modules,
                                       const std::function<bool(std::string_view)>& is_provided);

}  // namespace warpschool::ptx
