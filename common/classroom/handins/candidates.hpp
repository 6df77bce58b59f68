/// @file
/// Finds the files of a hand-in that may be the answer to an exercise.
#pragma once

#include <string>
#include <vector>

#include "classroom/handins/contents.hpp"
#include "classroom/handins/sources.hpp"
#include "course/settings.hpp"

namespace warpschool::classroom {

/// Begins the note on a file that was read, and is not the answer.
inline constexpr const char* kPassedOver = "passed over: ";

/// Whether the files that are found by looking further count.
enum class Reach { Near, Far };

/// Knows one exercise's answer by its name or, failing that, by the functions that it defines.
class CandidateFinder {
public:
    CandidateFinder(const course::Exercise& exercise, const course::Course& course,
                    const course::Settings& settings, std::string encoding);

    /// The candidates that differ from one another, nearest the top first.
    std::vector<Candidate> find(const Contents& contents, Reach reach) const;

    /// Whether it is the starter, but for comments, layout and `main`.
    bool is_starter(const Candidate& candidate) const;

    /// Whether it is the starter, or has no code.
    bool is_idle(const Candidate& candidate) const;

    /// Whether a person should look into a file before this answer is called missing.
    bool may_hold_answer(const Entry& file) const;

    /// "vector_add.cu".
    const std::string& file_name() const { return file_name_; }

private:
    /// How well a file's name fits.
    enum class Fit { None, Unrelated, Partial, Exact };

    /// The ways to know an answer, each tried if the one before finds no work.
    enum class Search { ByName, ByFunction, ByPartOfName };

    Fit fit_of(const Entry& file, Reach reach) const;
    bool defines_answer(const Candidate& candidate) const;
    std::vector<Candidate> gather(const Contents& contents, Reach reach, Search search) const;
    void drop_lesser(std::vector<Candidate>& candidates) const;

    std::string file_name_;
    std::string encoding_;
    std::string key_;
    std::string starter_;
    std::string starter_place_;  ///< "NN-id/id.cu", as in a copy of the course.
    std::vector<std::string> other_keys_;
    std::vector<std::string> functions_;
    bool functions_tell_ = true;  ///< No other exercise that is set has the same.
};

}  // namespace warpschool::classroom
