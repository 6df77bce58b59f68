/// @file
/// Takes in one hand-in: finds each answer, mends it and keeps it, ready to be judged.
#pragma once

#include <filesystem>
#include <vector>

#include "classroom/grader.hpp"
#include "classroom/handins/candidates.hpp"
#include "classroom/results/store.hpp"
#include "classroom/results/work.hpp"
#include "classroom/term/rules.hpp"
#include "support/hash.hpp"

namespace warpschool::classroom {

/// Safe to use from several threads.
class Intake {
public:
    /// @param scratch A folder beside the store.
    Intake(const Grading& grading, const Store& store, std::filesystem::path scratch);

    /// Work whose answers have no verdicts yet. Our own failure is a grader error of theirs.
    Work take(const Handin& handin, const Terms& terms = {}) const;

    /// Fits what an earlier run took in to today's exercises. Its verdicts stay, and an answer that
    /// has none is to be judged.
    /// @return Whether any verdict is from other checks, another seed or another Warp School.
    bool resume(Work& work) const;

private:
    std::vector<Version> versions_of(const Handin& handin, const Terms& terms, Work& work) const;
    std::vector<Version> past_versions(const Handin& handin, const Terms& terms,
                                       const History& history) const;
    Version read_version(OpenedHandin& opened, const Terms& terms,
                         support::Hasher& all_candidates) const;
    std::vector<Candidate> candidates_for(std::size_t exercise, OpenedHandin& opened) const;
    void keep(std::size_t exercise, const Candidate& chosen, Version& version) const;
    void explain_missing(const Contents& contents, Version& version) const;
    std::string key_of(std::size_t exercise, const std::filesystem::path& copy) const;

    const Grading& grading_;
    const Store& store_;
    std::filesystem::path scratch_;
    Opening opening_;
    std::vector<CandidateFinder> finders_;
    std::vector<std::string> identities_;
};

}  // namespace warpschool::classroom
