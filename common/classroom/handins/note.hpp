/// @file
/// What a student is told of their files.
#pragma once

#include <string>

namespace warpschool::classroom {

/// Something that was mended in a hand-in, or could not be used.
struct Note {
    std::string file;  ///< Its path in the hand-in, through any archives.
    std::string text;
};

/// "a.zip was rejected: it is damaged."
inline std::string describe_rejection(const Note& note) {
    return (note.file.empty() ? "The hand-in" : note.file) + " was rejected: " + note.text + ".";
}

}  // namespace warpschool::classroom
