/// @file
/// Splits C++ into tokens, well enough to tell code from comments and strings.
#pragma once

#include <string>
#include <string_view>

namespace warpschool::support {

/// A piece of source text.
struct Token {
    /// What it is.
    enum class Kind {
        Space,
        Comment,
        Quoted,    ///< A string or a character.
        Unclosed,  ///< One that its line ends in.
        Word,
        Number,
        Symbol,   ///< One character.
        Foreign,  ///< One character that C++ has no use for.
    };
    Kind kind = Kind::Space;
    std::string_view text;
};

/// Takes the first token off a UTF-8 text that is not empty.
Token take_token(std::string_view& source);

/// The same, past spaces and comments. At the end, the token's text is empty.
Token take_code_token(std::string_view& source);

/// Whether a source has a body for a function of that name.
bool defines_function(std::string_view source, std::string_view name);

/// What the checks can see of a source: its tokens, without comments, layout and `main`.
std::string bare_code(std::string_view source);

}  // namespace warpschool::support
