#include "support/tokens.hpp"

#include <cctype>
#include <string>
#include <utility>

namespace warpschool::support {
namespace {

using TokenExtent = std::pair<Token::Kind, std::size_t>;

bool is_word_letter(char letter) {
    return letter == '_' ||
           (static_cast<unsigned char>(letter) < 0x80 && std::isalnum(letter) != 0);
}

std::size_t end_after(std::string_view source, std::string_view closer, std::size_t from) {
    const std::size_t found = source.find(closer, from);
    return found == std::string_view::npos ? source.size() : found + closer.size();
}

TokenExtent line_comment(std::string_view source) {
    std::size_t end = 2;
    while (end < source.size() && (source[end] != '\n' || source[end - 1] == '\\')) ++end;
    return {Token::Kind::Comment, end};
}

TokenExtent quoted_token(std::string_view source) {
    std::size_t end = 1;
    while (end < source.size() && source[end] != source[0] && source[end] != '\n')
        end += source[end] == '\\' ? 2 : 1;
    if (end >= source.size() || source[end] == '\n') return {Token::Kind::Unclosed, end};
    return {Token::Kind::Quoted, end + 1};
}

TokenExtent word_or_number(std::string_view source) {
    const bool number = std::isdigit(source[0]) != 0;
    std::size_t end = 1;
    while (end < source.size() &&
           (is_word_letter(source[end]) || (number && (source[end] == '.' || source[end] == '\''))))
        ++end;
    if (number) return {Token::Kind::Number, end};

    constexpr std::size_t kLongestOpener = 18;
    const std::size_t bracket = source.substr(end, kLongestOpener).find('(');
    if (end > 3 || !source.substr(end - 1).starts_with("R\"") || bracket == std::string_view::npos)
        return {Token::Kind::Word, end};
    const std::string closer = ")" + std::string(source.substr(end + 1, bracket - 1)) + "\"";
    return {Token::Kind::Quoted, end_after(source, closer, end + bracket)};
}

TokenExtent first_token(std::string_view source) {
    const auto first = static_cast<unsigned char>(source[0]);
    if (source.starts_with("//")) return line_comment(source);
    if (source.starts_with("/*")) return {Token::Kind::Comment, end_after(source, "*/", 2)};
    if (first == '"' || first == '\'') return quoted_token(source);
    if (is_word_letter(source[0])) return word_or_number(source);
    if (first == ' ' || (first >= '\t' && first <= '\r')) return {Token::Kind::Space, 1};
    if (first > ' ' && first <= '~') return {Token::Kind::Symbol, 1};
    std::size_t end = 1;
    while (end < source.size() && (source[end] & 0xC0) == 0x80) ++end;
    return {Token::Kind::Foreign, end};
}

/// Takes tokens up to and with the bracket that closes one which is open already.
void skip_brackets(std::string_view& source, std::string_view open, std::string_view close) {
    for (int depth = 1; depth > 0 && !source.empty();) {
        const std::string_view text = take_code_token(source).text;
        if (text == open) ++depth;
        if (text == close) --depth;
    }
}

/// Just after a function's name: takes all up to its body's first brace, if it has a body.
bool enter_body(std::string_view& source) {
    if (take_code_token(source).text != "(") return false;
    skip_brackets(source, "(", ")");
    Token next = take_code_token(source);
    if (next.text == "noexcept" || next.text == "try") next = take_code_token(source);
    return next.text == "{";
}

}  // namespace

Token take_token(std::string_view& source) {
    const auto [kind, size] = first_token(source);
    const Token token{kind, source.substr(0, size)};
    source.remove_prefix(token.text.size());
    return token;
}

Token take_code_token(std::string_view& source) {
    while (!source.empty()) {
        const Token token = take_token(source);
        if (token.kind != Token::Kind::Space && token.kind != Token::Kind::Comment) return token;
    }
    return {};
}

bool defines_function(std::string_view source, std::string_view name) {
    while (!source.empty()) {
        if (take_code_token(source).text == name && enter_body(source)) return true;
    }
    return false;
}

std::string bare_code(std::string_view source) {
    std::string code;
    std::size_t before_last = 0;
    for (Token token = take_code_token(source); !token.text.empty();
         token = take_code_token(source)) {
        if (std::string_view rest = source; token.text == "main" && enter_body(rest)) {
            skip_brackets(rest, "{", "}");
            source = rest;
            code.resize(before_last);  // Its `int`.
        } else if (token.kind != Token::Kind::Foreign) {
            before_last = code.size();
            code.append(token.text) += ' ';
        }
    }
    return code;
}

}  // namespace warpschool::support
