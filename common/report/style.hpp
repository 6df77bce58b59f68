/// @file
/// Lays text out for a terminal: colour, width, and no control character that we did not put there.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpschool::report {

/// What a piece of text means. Colour only ever repeats what the words say.
enum class Tone { Strong, Emphasis, Quiet, Good, Bad, Warning, Code };

/// What a view may assume of the place that it is shown in.
struct Style {
    bool colour = false;
    int width = 80;
    /// The folder that relative names of source files start from; empty for the working directory.
    std::string_view sources{};

    /// Colour for a terminal, unless NO_COLOR is set or TERM is dumb; 80 columns, or fewer.
    static Style of_stream(int descriptor);

    /// The text in a tone. It must already be harmless().
    std::string paint(Tone tone, std::string_view text) const;
};

/// Makes anyone's text safe to print. Control characters, those that reorder text, and bytes that
/// are not UTF-8 become visible escapes; tabs become spaces; line breaks stay.
std::string harmless(std::string_view text);

/// The columns that a line takes. Colours take none, and Chinese characters two each.
int width_of(std::string_view line);

/// Cuts a line into pieces of at most `width` columns, each with its own colours.
std::vector<std::string> fold(std::string_view line, int width);

/// A line cut to `width` columns, ending in "..." if anything was lost.
std::string clip(std::string_view line, int width);

/// Breaks each line at spaces to fit `width`, keeping its own indentation. A word that is too long,
/// such as a path, stays whole. Every line of the result ends in a line break.
/// @param first Goes before the first line.
/// @param rest Goes before the others.
std::string wrap(std::string_view text, int width, std::string_view first = {},
                 std::string_view rest = {});

/// Puts a prefix before every line that is not empty, and ends the last.
std::string indent(std::string_view text, std::string_view prefix);

}  // namespace warpschool::report
