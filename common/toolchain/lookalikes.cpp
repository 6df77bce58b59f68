#include "toolchain/lookalikes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "support/encoding.hpp"
#include "support/stand_ins.hpp"
#include "support/text.hpp"
#include "support/tokens.hpp"
#include "support/unicode.hpp"

namespace warpschool::toolchain {
namespace {

/// In its messages, nvcc writes a character that it has no use for as \U0000ff1b.
std::string with_characters(std::string line) {
    constexpr std::size_t kLength = 10;
    for (std::size_t at = line.find("\\U"); at != std::string::npos && at + kLength <= line.size();
         at = line.find("\\U", at + 1)) {
        std::uint32_t code = 0;
        std::from_chars(&line[at + 2], &line[at + kLength], code, 16);
        line.replace(at, kLength,
                     support::recode({reinterpret_cast<const char*>(&code), sizeof code}, "WCHAR_T")
                         .value_or("?"));
    }
    return line;
}

std::string hint_for(const support::StandIn& stand_in) {
    const auto code = static_cast<std::uint32_t>(support::first_character(stand_in.character).code);
    if (stand_in.meant.empty() || stand_in.meant == " ") {
        return fmt::format("the unseen character U+{:04X} is not C++. {}", code,
                           stand_in.meant.empty() ? "Delete it." : "Type a plain space.");
    }
    return fmt::format(
        "the character {} (U+{:04X}) is not C++. Type {} instead, with an English keyboard.",
        stand_in.character, code, stand_in.meant);
}

void add_retyping_hints(std::vector<std::string>& hints, std::string_view code) {
    if (code.starts_with("\uFEFF")) code.remove_prefix(3);
    bool in_curly_string = false;
    while (!code.empty()) {
        const support::Token token = support::take_token(code);
        if (token.text == "\n") in_curly_string = false;
        const auto stand_in = support::stand_in_at(token.text);
        if (!stand_in) continue;
        const bool is_quote = stand_in->meant == "\"";
        if (is_quote) in_curly_string = !in_curly_string;
        const std::string hint = hint_for(*stand_in);
        if ((is_quote || !in_curly_string) && std::ranges::count(hints, hint) == 0)
            hints.push_back(hint);
    }
}

}  // namespace

std::vector<std::string> retyping_hints(const std::vector<std::string>& sources,
                                        std::string_view diagnostics) {
    std::vector<std::string> hints;
    for (const std::string& source : sources) add_retyping_hints(hints, source);
    bool follows_error = false;
    for (const std::string& line : support::split_lines(diagnostics)) {
        if (follows_error && line.starts_with("  "))
            add_retyping_hints(hints, with_characters(line));
        follows_error = line.find(": error") != std::string::npos;
    }
    return hints;
}

}  // namespace warpschool::toolchain
