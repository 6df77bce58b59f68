/// @file
/// When each commit of a repository came, as far as that can be known.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "classroom/handins/repository.hpp"

namespace warpschool::classroom {

/// A cutoff that every commit is before.
inline constexpr std::int64_t kNoCutoff = std::numeric_limits<std::int64_t>::max();

/// A time that a server recorded, and that a student could therefore not choose.
struct Push {
    std::int64_t time = 0;
    std::string commit{};  ///< The start of its id; empty if only the time is known.
};

/// A commit is no earlier than its parents, whatever it says, and pushes outrank all dates.
class History {
public:
    /// A commit, and when it came.
    struct State {
        std::string commit;
        std::int64_t time = 0;
    };

    /// @param deadline A commit that no listed push brought counts as later than this.
    History(const Repository& repository, const std::vector<Push>& pushes, std::int64_t deadline);

    bool empty() const { return commits_.empty(); }

    /// The branch that is checked out as it stood at a time; with no commit if it had none.
    State head_at(std::int64_t cutoff) const;

    /// Each other branch that then differed from it, by name.
    std::map<std::string, State> branches_at(std::int64_t cutoff) const;

    /// Whether any commit came after one time, and no later than another.
    bool changes_between(std::int64_t after, std::int64_t until) const;

    /// What is wrong with the dates, for the instructor.
    const std::vector<std::string>& flags() const { return flags_; }

private:
    struct Dated {
        Commit commit;
        std::int64_t time = 0;
    };

    /// The last commit by then on each line of work that leads to a tip, the latest first.
    std::vector<State> states_at(const std::string& tip, std::int64_t cutoff) const;
    void date_by_commits(std::int64_t deadline);
    void date_by_times(const std::vector<Push>& pushes);
    void date_by_pushed_commits(const std::vector<Push>& pushes, std::int64_t deadline);
    void flag(const std::string& commit, const std::string& oddity);

    std::vector<Dated> commits_;  ///< Each after its parents.
    std::map<std::string, std::size_t> places_;
    std::string head_;
    std::vector<Branch> branches_;
    std::vector<std::string> flags_;
};

/// A commit's id as people quote it.
inline std::string short_id(const std::string& commit) { return commit.substr(0, 7); }

}  // namespace warpschool::classroom
