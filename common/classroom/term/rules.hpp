/// @file
/// Finds whom the assignment's rules for single students, and its list of times, are about.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "classroom/handins/history.hpp"
#include "classroom/term/class_list.hpp"
#include "classroom/term/student_index.hpp"
#include "course/settings.hpp"

namespace warpschool::classroom {

/// What it takes to read one hand-in.
struct Terms {
    std::set<std::int64_t> dues{};  ///< Its students' due times; empty if there is none.
    std::vector<Push> pushes{};
    std::vector<std::string> choices{};  ///< Paths that settle an ambiguous answer.
};

/// The rules of one class. Students are known by their places in its list.
class Rules {
public:
    /// @throws support::UsageError if the list of times cannot be read.
    Rules(const course::Settings& settings, const ClassList& list, const std::string& encoding);

    const StudentIndex& index() const { return index_; }

    /// All that is decided about a student, and about their group.
    course::StudentRule of(std::size_t student) const;

    /// What is decided about their group alone.
    course::StudentRule of_group(std::size_t student) const;

    Terms terms_for(const std::string& handin) const;

    /// Rules and times that fit nobody.
    const std::vector<std::string>& notes() const { return notes_; }

private:
    void read_times(const std::filesystem::path& file, const ClassList& list,
                    const std::string& encoding);

    StudentIndex index_;
    std::multimap<std::size_t, const course::StudentRule*> own_;
    std::multimap<std::size_t, const course::StudentRule*> groups_;
    std::map<std::string, Terms> terms_;  ///< By hand-in.
    std::vector<std::string> notes_;
};

}  // namespace warpschool::classroom
