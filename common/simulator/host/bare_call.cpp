#include "simulator/host/bare_call.hpp"

#include <algorithm>

namespace warpschool::host {
namespace {

/// Takes the first line off the text, and returns it with no comment and no space round it.
std::string_view take_code_line(std::string_view& text) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    line = line.substr(0, line.find("//"));
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t\r")));
    return line.substr(0, line.find_last_not_of(" \t\r") + 1);
}

/// Takes a word off the code, with the space after it.
bool take_word(std::string_view& code, std::string_view word) {
    if (!code.starts_with(word)) return false;
    code.remove_prefix(std::min(code.size(), code.find_first_not_of(" \t", word.size())));
    return true;
}

/// The code after any `else`, `if (...)` and the like, where a statement begins.
std::string_view after_conditions(std::string_view code) {
    while (true) {
        if (take_word(code, "}") || take_word(code, "{") || take_word(code, "else")) continue;
        std::string_view rest = code;
        const bool has_keyword =
            take_word(rest, "if") || take_word(rest, "for") || take_word(rest, "while");
        if (!has_keyword || !take_word(rest, "(")) return code;
        for (int depth = 1; depth > 0; take_word(rest, rest.substr(0, 1))) {
            if (rest.empty()) return code;
            if (rest.front() == '(') ++depth;
            if (rest.front() == ')') --depth;
        }
        code = rest;
    }
}

}  // namespace

bool is_bare_call(std::string_view source, int line, std::string_view call) {
    std::string_view before = ";";
    for (int number = 1; number < line && !source.empty(); ++number) {
        const std::string_view code = take_code_line(source);
        if (!code.empty() && !code.starts_with('#')) before = code;
    }
    const std::string_view whole = take_code_line(source);
    std::string_view code = after_conditions(whole);
    take_word(code, "(void)");
    const bool begins_statement = before.ends_with(';') || before.ends_with('}') ||
                                  before.ends_with(") {") || after_conditions(before).empty();
    // A condition that makes the same call may be the one that is meant.
    const bool is_first = whole.find(call) == whole.size() - code.size();
    if (line <= 0 || !begins_statement || !is_first) return false;

    int depth = 0;
    for (code.remove_prefix(call.size()); !code.empty() || !source.empty();
         code = take_code_line(source)) {
        for (std::size_t i = 0; i < code.size(); ++i) {
            if (code[i] == '(') ++depth;
            if (code[i] == ')') --depth;
            if (depth == 0) return code.substr(i) == ");";
        }
    }
    return false;
}

}  // namespace warpschool::host
