/// @file
/// Gives a group's hand-in to each of its members.
#pragma once

#include <string>

#include "classroom/term/class_list.hpp"

namespace warpschool::classroom {

/// Puts students in the groups that the assignment gives. If no sheet has listed the class, the
/// groups' members are the class.
void read_groups(const course::ClassRules& rules, const std::string& encoding, ClassList& list);

/// @return If a download looks like the work of groups that are not known: why nobody gets a zero.
std::string share_group_work(const ClassHandins& handins, const course::ClassRules& rules,
                             ClassList& list);

}  // namespace warpschool::classroom
