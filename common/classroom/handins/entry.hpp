/// @file
/// A file or folder of a hand-in, and what its name says of it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpschool::classroom {

/// When a file last changed.
struct Changed {
    std::int64_t time = 0;  ///< In seconds since 1970.
    std::string commit{};   ///< The commit that it was taken from, if any. Its time is the file's.
    bool is_arrival = false;  ///< The time is when it came to this disk, as after a plain copy.
};

/// Something that a student handed in. Its path is only ever shown and compared, never opened.
struct Entry {
    /// What it is.
    enum class Kind {
        File,
        Folder,
        Clutter,   ///< Made by a tool, as __MACOSX is.
        Rejected,  ///< `reason` says why.
    };
    Kind kind = Kind::File;
    std::string path{};    ///< In the hand-in, through any archives. UTF-8, with slashes.
    std::string stored{};  ///< Where it is on disk; empty for a file that was not unpacked.
    Changed changed{};
    std::string reason{};
    bool is_far = false;      ///< It was found only by looking further.
    bool is_excerpt = false;  ///< It was cut out of a notebook or a text.
};

/// The last part of a path.
std::string_view last_part(std::string_view path);

/// All but the last part of a path, without the slash.
std::string_view parent_part(std::string_view path);

/// Two parts of a path, either of which may be empty.
std::string joined_path(std::string_view parent, std::string_view child);

/// A name without the "-1", " (1)" and " - Copy" that platforms and desktops add, in small letters.
std::string without_copy_marks(std::string_view name);

/// The ending of a name, such as "cu", in small letters. That of "a.cu.txt" and "a.cu (1)" is too.
std::string ending_of(std::string_view name);

/// Whether a file of that name may be an answer, or a header of one.
bool is_source_name(std::string_view name);

bool is_archive_name(std::string_view name);

/// Whether a file of that name may have an answer inside: a notebook, or text that was typed in.
bool is_document_name(std::string_view name);

/// Whether it is any of those three. An archive's other files are only listed.
bool is_worth_unpacking(std::string_view name);

/// "alice" for "alice (1).tar.gz".
std::string without_endings(std::string_view name);

/// Whether a file or folder is hidden, or was made by the desktop.
bool is_clutter_name(std::string_view name);

}  // namespace warpschool::classroom
