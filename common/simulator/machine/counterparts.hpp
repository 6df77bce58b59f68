/// @file
/// Tells which names of two builds of the same sources mean the same thing.
#pragma once

#include <map>
#include <vector>

#include "simulator/ptx/module.hpp"

namespace warpschool::machine {

/// For definitions of a second build, those of the first. What only one has is left out.
struct Counterparts {
    std::map<const ptx::Function*, const ptx::Function*> functions;
    std::map<const ptx::Variable*, const ptx::Variable*> variables;
};

/// Pairs the definitions. Both builds must have their modules in the same order.
Counterparts find_counterparts(const std::vector<ptx::Module>& second,
                               const std::vector<ptx::Module>& first);

}  // namespace warpschool::machine
