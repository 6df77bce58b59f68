#include "support/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "support/error.hpp"

namespace warpschool::support {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

/// The power of 1024 that a unit stands for.
std::optional<int> unit_exponent(const std::string& unit) {
    if (unit.empty() || unit == "b") return 0;
    const std::size_t position = std::string_view("kmgt").find(unit[0]);
    const std::string rest = unit.substr(1);
    if (position == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "ib")) {
        return std::nullopt;
    }
    return static_cast<int>(position) + 1;
}

}  // namespace

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    while (true) {
        const std::size_t end = text.find(separator);
        parts.emplace_back(text.substr(0, end));
        if (end == std::string_view::npos) return parts;
        text.remove_prefix(end + 1);
    }
}

std::vector<std::string> split_lines(std::string_view text) {
    std::vector<std::string> lines = split(text, '\n');
    if (lines.back().empty()) lines.pop_back();
    for (std::string& line : lines) {
        if (line.ends_with('\r')) line.pop_back();
    }
    return lines;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        if (&part != parts.data()) text += separator;
        text += part;
    }
    return text;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    const std::size_t first = text.find_first_not_of(kSpace);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    if (from.empty()) return text;
    for (std::size_t at = text.find(from); at != std::string::npos;
         at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string shell_word(const std::string& word) {
    const bool is_safe = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
        return (letter < 128 && std::isalnum(letter) != 0) ||
               std::string_view("/._-+").find(static_cast<char>(letter)) != std::string_view::npos;
    });
    return is_safe ? word : "'" + replace_all(word, "'", "'\\''") + "'";
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

bool is_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string with_plain_line_ends(std::string_view text) {
    std::string plain;
    plain.reserve(text.size());
    for (std::size_t at = 0; at < text.size(); ++at) {
        // A file that was converted twice has two CRs before each LF.
        if (text.substr(at, 2) == "\r\n" || text.substr(at, 3) == "\r\r\n") continue;
        plain += text[at] == '\r' ? '\n' : text[at];
    }
    return plain;
}

std::string with_commas(std::uint64_t number) {
    std::string digits = std::to_string(number);
    for (std::size_t at = digits.size(); at > 3;) {
        at -= 3;
        digits.insert(at, 1, ',');
    }
    return digits;
}

std::string count_of(std::uint64_t count, std::string_view singular, std::string_view plural) {
    std::string text = with_commas(count) + " ";
    if (count == 1) return text.append(singular);
    return plural.empty() ? text.append(singular).append("s") : text.append(plural);
}

std::optional<std::string> nearest(std::string_view typed,
                                   const std::vector<std::string>& candidates) {
    const std::string wanted = lower_case(typed);
    // A part of a name is a better sign than a short name that is few edits away.
    const auto cost = [&](const std::string& candidate) {
        const std::string name = lower_case(candidate);
        const bool overlaps =
            std::min(wanted.size(), name.size()) >= 3 &&
            (name.find(wanted) != std::string::npos || wanted.find(name) != std::string::npos);
        return std::pair(!overlaps, edit_distance(wanted, name));
    };
    const auto best = std::min_element(candidates.begin(), candidates.end(),
                                       [&](const std::string& left, const std::string& right) {
                                           return cost(left) < cost(right);
                                       });
    if (best == candidates.end()) return std::nullopt;
    return *best;
}

std::string size_in_words(std::uint64_t bytes) {
    int shift = 30;
    for (const char* unit : {" GiB", " MiB", " KiB"}) {
        if (bytes != 0 && bytes >> shift << shift == bytes)
            return with_commas(bytes >> shift) + unit;
        shift -= 10;
    }
    return count_of(bytes, "byte");
}

std::uint64_t parse_size(std::string_view text) {
    const std::string_view size = trim(text);
    double number = 0;
    const auto [end, error] =
        std::from_chars(size.data(), size.data() + size.size(), number, std::chars_format::fixed);
    const auto exponent = unit_exponent(lower_case(trim({end, size.data() + size.size()})));
    const double bytes = std::ldexp(number, 10 * exponent.value_or(0));
    if (error != std::errc() || !exponent || !(bytes >= 1 && bytes < 0x1p62)) {
        throw UsageError("'" + std::string(text) +
                         "' is not a size. Write one as 4096, 64K, 512M or 1.5G.");
    }
    return static_cast<std::uint64_t>(bytes);
}

}  // namespace warpschool::support
