/// @file
/// Finds the student whom an instructor means.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "classroom/results/student.hpp"

namespace warpschool::classroom {

/// Its answers are places among the students that it was made of.
class StudentIndex {
public:
    explicit StudentIndex(const std::vector<Student>& students);

    /// The one student with that id or, failing that, that login or address, or that name.
    std::optional<std::size_t> student(const std::string& who) const;

    /// That student or, failing that, the members of the group with that name or hand-in.
    std::set<std::size_t> students(const std::string& who) const;

private:
    using Places = std::map<std::string, std::set<std::size_t>>;

    std::array<Places, 3> by_rank_;
    Places by_group_;
};

/// "Ann Test (101)", or the id alone.
std::string who_is(const std::string& id, const std::string& name);

}  // namespace warpschool::classroom
