/// @file
/// What is remembered of each student once their reports are written: enough for the class page.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classroom/likeness/comparison.hpp"
#include "classroom/reports/run.hpp"

namespace warpschool::classroom {

/// A class's results in brief. Students are known by their place in `students`.
struct Overview {
    /// One student.
    struct Line {
        std::string id;
        std::string name;
        GradeStatus status = GradeStatus::Missing;
        std::optional<double> score{};
    };
    using Students = std::vector<std::size_t>;
    /// Things to say, each with those of whom it is said.
    using Remarks = std::map<std::string, Students>;
    /// One distinct answer.
    struct Copy {
        std::string key;
        Students authors{};  ///< One for each hand-in that has it.
    };
    /// The answers to one exercise.
    struct Answers {
        std::size_t passed = 0;
        std::size_t graded = 0;
        Remarks by_mistake;
        std::map<std::string, Copy> by_copy;  ///< Without starters.
    };
    /// Two answers that are nearly the same.
    struct Pair {
        const course::Exercise* exercise = nullptr;
        std::size_t first = 0;
        std::optional<std::size_t> second{};  ///< None for the course's solution.
        Likeness likeness{};
        std::string page{};  ///< From the folder of results; empty if it has none.
    };

    std::vector<Line> students;
    std::map<std::string, Answers> answers;  ///< By exercise.
    Remarks undecided;                       ///< With no score.
    Remarks flagged;                         ///< With a score, and something odd.
    Remarks kept_marks;
    Remarks zeros;  ///< With a hand-in that earned nothing, or that lacks an answer.
    Remarks late;
    Students absent;     ///< Who handed in nothing.
    Students unmatched;  ///< With a hand-in, and not on the sheet.
    std::vector<std::string> strays;
    std::vector<std::string> notes;  ///< On the run as a whole.
    std::vector<Pair> pairs;         ///< By exercise, the closest first.

    /// @param is_first_author False for all but one of those who share a hand-in.
    void add(const StudentGrade& student, bool is_first_author);

    std::size_t count(GradeStatus status) const;

    /// "Ann Test (101)".
    std::string who(std::size_t student) const;

    /// The lists that the terminal and the class page both show, with their headings.
    std::vector<std::pair<const char*, const Remarks*>> lists() const;

    /// How many students there are in each state, and their mean.
    std::string headline(const Run& run) const;

    /// Of those who were graded, the lowest first.
    std::vector<double> graded_scores() const;
};

/// The counts, and all who need a person, for the terminal.
std::string class_summary(const Run& run, const Overview& overview);

}  // namespace warpschool::classroom
