#include "support/stand_ins.hpp"

#include "support/unicode.hpp"

namespace warpschool::support {
namespace {

constexpr const char* kOddSpaces = "non-breaking or wide spaces";
constexpr const char* kInvisibles = "invisible characters";
constexpr const char* kCurlyQuotes = "curly quotes";
constexpr const char* kDashes = "dashes for minus signs";
constexpr const char* kFullWidth = "full-width punctuation";

constexpr StandIn kStandIns[] = {
    {"\u00A0", " ", kOddSpaces},    {"\u2002", " ", kOddSpaces},    {"\u2003", " ", kOddSpaces},
    {"\u2004", " ", kOddSpaces},    {"\u2005", " ", kOddSpaces},    {"\u2006", " ", kOddSpaces},
    {"\u2007", " ", kOddSpaces},    {"\u2008", " ", kOddSpaces},    {"\u2009", " ", kOddSpaces},
    {"\u200A", " ", kOddSpaces},    {"\u202F", " ", kOddSpaces},    {"\u205F", " ", kOddSpaces},
    {"\u3000", " ", kOddSpaces},    {"\u00AD", "", kInvisibles},    {"\u200B", "", kInvisibles},
    {"\u200C", "", kInvisibles},    {"\u200D", "", kInvisibles},    {"\u200E", "", kInvisibles},
    {"\u200F", "", kInvisibles},    {"\u2060", "", kInvisibles},    {"\uFEFF", "", kInvisibles},
    {"\x1A", "", kInvisibles},      {"\u2018", "'", kCurlyQuotes},  {"\u2019", "'", kCurlyQuotes},
    {"\u201C", "\"", kCurlyQuotes}, {"\u201D", "\"", kCurlyQuotes}, {"\u201E", "\"", kCurlyQuotes},
    {"\u2011", "-", kDashes},       {"\u2013", "-", kDashes},       {"\u2212", "-", kDashes},
    {"\u3001", ",", kFullWidth},    {"\u3002", ".", kFullWidth},    {"\u300A", "<", kFullWidth},
    {"\u300B", ">", kFullWidth},    {"\u3010", "[", kFullWidth},    {"\u3011", "]", kFullWidth},
    {"\u300C", "{", kFullWidth},    {"\u300D", "}", kFullWidth},
};

/// U+FF01 to U+FF5E are these, in this order.
constexpr std::string_view kNarrowForms =
    R"(!"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`)"
    "abcdefghijklmnopqrstuvwxyz{|}~";
constexpr char32_t kFirstFullWidth = 0xFF01;

}  // namespace

std::optional<StandIn> stand_in_at(std::string_view text) {
    if (text.empty() || (text[0] >= ' ' && text[0] <= '~')) return std::nullopt;
    for (const StandIn& stand_in : kStandIns) {
        if (text.starts_with(stand_in.character)) return stand_in;
    }
    const Character first = first_character(text);
    if (first.code - kFirstFullWidth >= kNarrowForms.size()) return std::nullopt;
    return StandIn{text.substr(0, first.bytes),
                   kNarrowForms.substr(first.code - kFirstFullWidth, 1), kFullWidth};
}

std::string without_stand_ins(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const std::optional<StandIn> stand_in = stand_in_at(text);
        plain += stand_in ? stand_in->meant : text.substr(0, 1);
        text.remove_prefix(stand_in ? stand_in->character.size() : 1);
    }
    return plain;
}

}  // namespace warpschool::support
