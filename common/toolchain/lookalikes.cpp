#include "toolchain/lookalikes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>

#include "support/text.hpp"

namespace warpschool::toolchain {
namespace {

/// Some neighbouring characters, and what was meant by them.
struct Lookalike {
    char32_t first;
    char32_t last;
    const char* name;
    std::string_view meant;  ///< Empty if it is to be deleted.
};

constexpr char32_t kFirstFullWidth = U'！';
constexpr char32_t kLastFullWidth = U'～';

constexpr std::array kLookalikes{
    Lookalike{U'\u00a0', U'\u00a0', "no-break space", " "},
    Lookalike{U'×', U'×', "multiplication sign", "*"},
    Lookalike{U'\u2000', U'\u200a', "special space", " "},
    Lookalike{U'\u200b', U'\u200d', "invisible character", ""},
    Lookalike{U'‐', U'―', "dash", "-"},
    Lookalike{U'‘', U'‛', "curly quote", "'"},
    Lookalike{U'“', U'‟', "curly quote", "\""},
    Lookalike{U'−', U'−', "minus sign", "-"},
    Lookalike{U'\u3000', U'\u3000', "full-width space", " "},
    Lookalike{U'、', U'、', "full-width comma", ","},
    Lookalike{U'。', U'。', "full-width full stop", "."},
    Lookalike{U'《', U'《', "full-width bracket", "<"},
    Lookalike{U'》', U'》', "full-width bracket", ">"},
    Lookalike{U'【', U'【', "full-width bracket", "["},
    Lookalike{U'】', U'】', "full-width bracket", "]"},
};

/// The character that a text starts with, if it takes two or three bytes of UTF-8, or is written
/// as nvcc does in its messages; else 0.
char32_t leading_character(std::string_view text) {
    if (text.starts_with("\\U") && text.size() >= 10) {
        std::uint32_t number = 0;
        std::from_chars(text.data() + 2, text.data() + 10, number, 16);
        return number;
    }
    const auto byte = [&](std::size_t at) -> char32_t {
        return at < text.size() ? static_cast<unsigned char>(text[at]) : 0;
    };
    if (byte(1) >> 6U != 2) return 0;
    if (byte(0) >> 5U == 6) return (byte(0) % 32) << 6U | byte(1) % 64;
    if (byte(0) >> 4U != 14 || byte(2) >> 6U != 2) return 0;
    return (byte(0) % 16) << 12U | (byte(1) % 64) << 6U | byte(2) % 64;
}

/// Only for characters of two or three bytes.
std::string as_utf8(char32_t character) {
    const auto tail = [&](unsigned shift) {
        return static_cast<char>(0x80 + (character >> shift) % 64);
    };
    if (character < 0x800) return {static_cast<char>(0xC0 + (character >> 6U)), tail(0)};
    return {static_cast<char>(0xE0 + (character >> 12U)), tail(6), tail(0)};
}

std::optional<std::string> hint_for(char32_t character) {
    std::string name = "full-width character";
    std::string meant(1, static_cast<char>(character - kFirstFullWidth + '!'));
    if (character < kFirstFullWidth || character > kLastFullWidth) {
        const auto* row = std::ranges::find_if(kLookalikes, [&](const Lookalike& each) {
            return each.first <= character && character <= each.last;
        });
        if (row == kLookalikes.end()) return std::nullopt;
        name = row->name;
        meant = row->meant;
    }
    const auto number = static_cast<std::uint32_t>(character);
    if (meant.empty()) return fmt::format("the {} U+{:04X} is not C++. Delete it.", name, number);
    if (meant == " ")
        return fmt::format("the {} U+{:04X} is not C++. Type a plain space.", name, number);
    return fmt::format(
        "the {} {} (U+{:04X}) is not C++. Type {} instead, with an English keyboard.", name,
        as_utf8(character), number, meant);
}

/// The length of the comment or literal that a text starts with; 0 if there is none.
std::size_t free_text_length(std::string_view text) {
    const auto through = [&](std::string_view end, std::size_t from) {
        const std::size_t at = text.find(end, from);
        return at == std::string_view::npos ? text.size() : at + end.size();
    };
    if (text.starts_with("//")) return through("\n", 2);
    if (text.starts_with("/*")) return through("*/", 2);
    if (text.starts_with("R\""))
        return through(fmt::format("){}\"", text.substr(2, text.find('(') - 2)), 2);
    if (text[0] != '"' && text[0] != '\'') return 0;
    std::size_t at = 1;
    while (at < text.size() && text[at] != text[0] && text[at] != '\n')
        at += text[at] == '\\' ? 2 : 1;
    return std::min(at + 1, text.size());
}

void add_retyping_hints(std::vector<std::string>& hints, std::string_view code) {
    bool in_curly_string = false;
    for (; !code.empty(); code.remove_prefix(std::max<std::size_t>(free_text_length(code), 1))) {
        if (code[0] == '\n') in_curly_string = false;
        const char32_t character = leading_character(code);
        const bool is_curly_quote = character == U'“' || character == U'”';
        if (is_curly_quote) in_curly_string = !in_curly_string;
        if (character == 0 || (in_curly_string && !is_curly_quote)) continue;
        const std::optional<std::string> hint = hint_for(character);
        if (hint && std::ranges::count(hints, *hint) == 0) hints.push_back(*hint);
    }
}

}  // namespace

std::vector<std::string> retyping_hints(const std::vector<std::string>& sources,
                                        std::string_view diagnostics) {
    std::vector<std::string> hints;
    for (const std::string& source : sources) add_retyping_hints(hints, source);
    bool follows_error = false;
    for (const std::string& line : support::split_lines(diagnostics)) {
        if (follows_error && line.starts_with("  ")) add_retyping_hints(hints, line);
        follows_error = line.find(": error") != std::string::npos;
    }
    return hints;
}

}  // namespace warpschool::toolchain
