/// @file
/// Advice in the terms of OpenACC and OpenMP, whose users write no kernel and no cudaMalloc.
#pragma once

#include <set>
#include <string>

#include "simulator/trace/finding.hpp"

namespace warpschool::runtime {

/// The finding, with such advice if it is a common one and lies in one of those files.
trace::Finding with_offload_advice(trace::Finding finding, const std::set<std::string>& files);

}  // namespace warpschool::runtime
