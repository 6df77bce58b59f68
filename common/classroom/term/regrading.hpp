/// @file
/// How a run's hand-ins meet those that its folder of results has already.
#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "classroom/results/records.hpp"
#include "classroom/term/class_list.hpp"
#include "course/settings.hpp"

namespace warpschool::classroom {

/// @throws support::UsageError if going on would lose a student's grade, or give them another's.
void require_fit(const Roll& roll, const ClassHandins& handins, const course::Settings& settings,
                 const std::filesystem::path& out);

/// Gives a hand-in that was just read what is known of the one that it replaces.
/// @param is_wanted The instructor named it.
/// @return False if it was itself replaced before, as when an old download is graded again.
bool take_over(const std::optional<Work>& earlier, Work& work, bool is_wanted);

/// A new sheet tells of a student's newest hand-in, which is not the one that was kept.
void keep_earlier_lateness(const Roll& roll, const std::set<std::string>& kept, ClassList& list);

}  // namespace warpschool::classroom
