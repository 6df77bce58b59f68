/// @file
/// Recognises a course's solutions in other files, whatever their comments and layout.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "course/course.hpp"

namespace warpschool::course {

/// An answer that a text gives away.
struct GivenAnswer {
    /// How much of it is there, from the least to the most.
    enum class Extent {
        Part,    ///< Nearly all that the starter lacks, and too much to be there by chance.
        Nearly,  ///< Nearly all of it.
        Whole,   ///< All of it in one piece, though perhaps not its `main`.
    };
    const Exercise* exercise = nullptr;
    std::filesystem::path file;
    Extent extent = Extent::Part;
};

/// The solutions of a course, with their rungs and the right answers that test the checks. They are
/// compared by runs of a few tokens, so a copy is also found inside a longer text.
class KnownAnswers {
public:
    /// @param course Must outlive this.
    explicit KnownAnswers(const Course& course);

    /// @param text Code, or a page that quotes code, even within a comment.
    std::vector<GivenAnswer> given_away_by(std::string_view text) const;

private:
    /// A number of different runs of tokens.
    struct Runs {
        std::size_t all = 0;
        std::size_t new_to_starter = 0;
    };
    struct Answer {
        const Exercise* exercise;
        std::filesystem::path file;
        std::vector<std::string> code;  ///< Its tokens before `main`, and those after.
        Runs runs{};
    };
    struct Use {
        std::size_t answer;
        bool is_new_to_starter;
    };

    void learn(const Exercise& exercise, const std::filesystem::path& file);

    std::vector<Answer> answers_;
    std::unordered_map<std::uint64_t, std::vector<Use>> uses_;  ///< By a run's hash.
};

}  // namespace warpschool::course
