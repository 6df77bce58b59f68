#include "classroom/handins/history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "support/moments.hpp"

namespace warpschool::classroom {
namespace {

/// Two honest clocks may differ by this many seconds.
constexpr std::int64_t kClockSlack = 300;
constexpr std::size_t kMostFlags = 3;
constexpr std::size_t kMostBranches = 20;

}  // namespace

History::History(const Repository& repository, const std::vector<Push>& pushes,
                 std::int64_t deadline)
    : head_(repository.head()), branches_(repository.branches()) {
    for (Commit& commit : repository.commits()) {
        places_[commit.id] = commits_.size();
        commits_.push_back({std::move(commit)});
    }
    date_by_commits(deadline);
    if (std::any_of(pushes.begin(), pushes.end(),
                    [](const Push& push) { return !push.commit.empty(); })) {
        date_by_pushed_commits(pushes, deadline);
    } else if (!pushes.empty()) {
        date_by_times(pushes);
    }
}

void History::flag(const std::string& commit, const std::string& oddity) {
    if (flags_.size() < kMostFlags)
        flags_.push_back(fmt::format("Commit {} {}.", short_id(commit), oddity));
}

void History::date_by_commits(std::int64_t deadline) {
    using support::describe_moment;
    const std::int64_t now = std::time(nullptr);
    for (auto& [commit, time] : commits_) {
        std::int64_t parents_date = 0;
        time = commit.committed;
        for (const std::string& id : commit.parents) {
            const auto parent = places_.find(id);
            if (parent == places_.end()) continue;
            time = std::max(time, commits_[parent->second].time);
            parents_date = std::max(parents_date, commits_[parent->second].commit.committed);
        }
        const std::string dated = "is dated " + describe_moment(commit.committed);
        if (commit.committed == 0) {
            flag(commit.id, "has a date that cannot be read");
        } else if (commit.committed < parents_date - kClockSlack) {
            flag(commit.id, fmt::format("{}, which is out of order: its parent is of {}", dated,
                                        describe_moment(parents_date)));
        } else if (commit.committed > now + kClockSlack) {
            flag(commit.id, dated + ", which is in the future");
        } else if (commit.committed <= deadline && commit.written - kClockSlack > deadline) {
            flag(commit.id, fmt::format("{}, which is out of order: its author's date is {}", dated,
                                        describe_moment(commit.written)));
        }
    }
}

/// A commit came with the first push after it was made, and the head with the last.
void History::date_by_times(const std::vector<Push>& pushes) {
    std::set<std::int64_t> times;
    for (const Push& push : pushes) times.insert(push.time);
    for (auto& [commit, time] : commits_) {
        const auto next = times.lower_bound(time - kClockSlack);
        if (next != times.end()) time = commit.id == head_ ? *times.rbegin() : *next;
    }
}

void History::date_by_pushed_commits(const std::vector<Push>& pushes, std::int64_t deadline) {
    std::vector<std::int64_t> pushed(commits_.size(), kNoCutoff);
    for (const Push& push : pushes) {
        if (push.commit.empty()) continue;
        const auto found = places_.lower_bound(push.commit);
        if (found != places_.end() && found->first.starts_with(push.commit)) {
            pushed[found->second] = std::min(pushed[found->second], push.time);
        } else {
            flag(push.commit, "was pushed, and is no longer in the repository");
        }
    }
    for (std::size_t place = commits_.size(); place-- > 0;) {
        auto& [commit, time] = commits_[place];
        for (const std::string& id : commit.parents) {
            if (const auto parent = places_.find(id); parent != places_.end())
                pushed[parent->second] = std::min(pushed[parent->second], pushed[place]);
        }
        if (pushed[place] != kNoCutoff) {
            time = pushed[place];
        } else if (time <= deadline && deadline != kNoCutoff) {
            flag(commit.id, "is dated in time, but came with no listed push, so counts as late");
            time = deadline + 1;
        }
    }
}

std::vector<History::State> History::states_at(const std::string& tip, std::int64_t cutoff) const {
    std::vector<State> states;
    std::set<std::string> wanted{tip};
    std::set<std::string> covered;
    for (auto each = commits_.rbegin(); each != commits_.rend(); ++each) {
        const auto& [commit, time] = *each;
        const bool is_covered = covered.contains(commit.id);
        if (!is_covered && !wanted.contains(commit.id)) continue;
        if (!is_covered && time <= cutoff) states.push_back({commit.id, time});
        (is_covered || time <= cutoff ? covered : wanted)
            .insert(commit.parents.begin(), commit.parents.end());
    }
    std::ranges::stable_sort(states, std::greater(), &State::time);
    return states;
}

History::State History::head_at(std::int64_t cutoff) const {
    const std::vector<State> states = states_at(head_, cutoff);
    return states.empty() ? State() : states.front();
}

std::map<std::string, History::State> History::branches_at(std::int64_t cutoff) const {
    std::map<std::string, State> others;
    std::set<std::string> seen{head_at(cutoff).commit};
    std::vector<Branch> tips = branches_;
    tips.resize(std::min(tips.size(), kMostBranches));
    tips.push_back({"HEAD", head_});
    for (const Branch& tip : tips) {
        for (const State& state : states_at(tip.commit, cutoff)) {
            if (others.size() < kMostBranches && seen.insert(state.commit).second)
                others[others.contains(tip.name) ? short_id(state.commit) : tip.name] = state;
        }
    }
    return others;
}

bool History::changes_between(std::int64_t after, std::int64_t until) const {
    return std::any_of(commits_.begin(), commits_.end(),
                       [&](const Dated& each) { return each.time > after && each.time <= until; });
}

}  // namespace warpschool::classroom
