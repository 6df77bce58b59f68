#include "report/wording/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <vector>

namespace warpschool::report {
namespace {

using trace::Term;

// An entry may use a value twice, so a forged phrase could double its length at each level.
constexpr std::size_t kMostTerms = 256;
constexpr std::size_t kLongestWording = std::size_t{1} << 18U;

constexpr const char* kMissingValue = "?";

struct WordedValue {
    std::string text;
    std::optional<std::uint64_t> number{};
};

using WordedValues = std::span<const WordedValue>;

/// Where the first `sign` outside all braces is, or else the end.
std::size_t find_unnested(std::string_view text, char sign) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == sign && depth == 0) return at;
        depth += static_cast<int>(text[at] == '{') - static_cast<int>(text[at] == '}');
    }
    return text.size();
}

/// @param choices As in `load=read|store=wrote|used`.
std::string_view choice_for(const std::string& value, std::string_view choices) {
    for (;;) {
        const std::string_view choice = choices.substr(0, find_unnested(choices, '|'));
        if (choice.starts_with(value + '=')) return choice.substr(value.size() + 1);
        if (choice.size() == choices.size()) {
            // The last choice may have a key too, for its reader's sake.
            const std::size_t key = choice.find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
            return key < choice.size() && choice[key] == '=' ? choice.substr(key + 1) : choice;
        }
        choices.remove_prefix(choice.size() + 1);
    }
}

std::string fill_in(std::string_view text, WordedValues values);

/// @param field What stands between its braces.
std::string fill_field(std::string_view field, WordedValues values) {
    std::size_t index = 0;
    const char* end = std::from_chars(field.data(), field.data() + field.size(), index).ptr;
    field.remove_prefix(static_cast<std::size_t>(end - field.data()));
    if (index >= values.size()) return kMissingValue;
    const WordedValue& value = values[index];
    if (field.starts_with('|')) return fill_in(choice_for(value.text, field.substr(1)), values);
    if (field.starts_with(':') && value.number)
        return fmt::format(fmt::runtime('{' + std::string(field) + '}'), *value.number);
    return value.text;
}

std::string fill_in(std::string_view text, WordedValues values) {
    std::string filled;
    while (!text.empty()) {
        const char letter = text.front();
        text.remove_prefix(1);
        if (letter != '{' || text.empty() || text.front() < '0' || text.front() > '9') {
            filled += letter;
            continue;
        }
        const std::size_t end = find_unnested(text, '}');
        filled += fill_field(text.substr(0, end), values);
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return filled;
}

std::string word_entry(const std::string& id, WordedValues values, const Catalogue& catalogue) {
    const auto entry = catalogue.find(id);
    if (entry != catalogue.end()) return fill_in(entry->second, values);
    std::string text = id;
    for (const WordedValue& value : values) text += ' ' + value.text;
    return text;
}

}  // namespace

// From the last term back, so that each id finds its values already worded, on top of the stack.
std::string in_words(const trace::Phrase& phrase, const Catalogue& catalogue) {
    std::vector<WordedValue> stack;
    for (std::size_t place = std::min(phrase.terms.size(), kMostTerms); place-- > 0;) {
        const Term& term = phrase.terms[place];
        if (term.kind == Term::Kind::Number) {
            stack.push_back({std::to_string(term.number), term.number});
        } else if (term.kind == Term::Kind::Negative) {
            stack.push_back({'-' + std::to_string(term.number)});
        } else if (term.kind == Term::Kind::Id) {
            std::vector<WordedValue> values;
            for (; values.size() < term.number && !stack.empty(); stack.pop_back())
                values.push_back(std::move(stack.back()));
            stack.push_back({word_entry(term.text, values, catalogue).substr(0, kLongestWording)});
        } else {
            stack.push_back({term.text});
        }
    }
    return stack.empty() ? std::string() : std::move(stack.back().text);
}

trace::Phrase already_worded(std::string_view text) {
    trace::Phrase phrase;
    if (!text.empty()) phrase.add_name(text);
    return phrase;
}

}  // namespace warpschool::report
