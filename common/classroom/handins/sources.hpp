/// @file
/// An answer with the student's own headers, ready to lie in one folder.
#pragma once

#include <string>
#include <vector>

#include "classroom/handins/entry.hpp"
#include "classroom/handins/note.hpp"

namespace warpschool::classroom {

/// A mended file, under a name that is safe to write.
struct SourceFile {
    std::string name;
    std::string text;
};

/// The answer first.
using Sources = std::vector<SourceFile>;

/// A file that may be the answer, mended.
struct Candidate {
    std::string path;   ///< In the hand-in.
    Changed changed{};  ///< That of its newest file.
    Sources sources{};
    std::vector<Note> repairs{};  ///< What it took to make it so.
    /// A copy of the course has it in the starter's place, so it may be an older starter.
    bool lies_with_lesson = false;
    /// Why it may be our fault if it does not compile; empty if it cannot be.
    std::string doubt{};
};

/// Reads an answer, and the files that it includes from among `files`. An `#include` whose path
/// would not find its file in the one folder is rewritten.
/// @param name What the answer is to be called.
/// @param encoding As for read_text().
Candidate read_candidate(const Entry& answer, const std::string& name,
                         const std::vector<Entry>& files, const std::string& encoding);

/// Letters, digits and `.-_` as they are, and `_` for all else.
std::string plain_file_name(std::string_view name);

}  // namespace warpschool::classroom
