/// @file
/// The instructor's view of a class, as a page.
#pragma once

#include <string>

#include "classroom/reports/overview.hpp"

namespace warpschool::classroom {

std::string class_page(const Run& run, const Overview& overview);

}  // namespace warpschool::classroom
