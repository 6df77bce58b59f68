/// @file
/// Small tools for text that people read and type.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpschool::support {

/// The pieces between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);

/// The lines, without their ends (LF or CRLF).
std::vector<std::string> split_lines(std::string_view text);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Without white space at either end.
std::string_view trim(std::string_view text);

std::string replace_all(std::string text, std::string_view from, std::string_view to);

/// In quotation marks, if a shell would not take it as one word and as it is.
std::string shell_word(const std::string& word);

/// With ASCII capitals made small.
std::string lower_case(std::string_view text);

/// Whether a text is one or more decimal digits.
bool is_digits(std::string_view text);

/// With CRLF and a lone CR made LF.
std::string with_plain_line_ends(std::string_view text);

/// "1 launch", "1,024 launches". The plural adds "s" unless one is given.
std::string count_of(std::uint64_t count, std::string_view singular, std::string_view plural = {});

/// "1,048,576".
std::string with_commas(std::uint64_t number);

/// The candidate that `typed` most resembles; std::nullopt only if there are none.
std::optional<std::string> nearest(std::string_view typed,
                                   const std::vector<std::string>& candidates);

/// "2 GiB", "1,536 MiB", "100 bytes": the largest unit that is exact.
std::string size_in_words(std::uint64_t bytes);

/// Reads a text that is all decimal digits; std::nullopt for any other, or if it does not fit.
template <typename Unsigned>
std::optional<Unsigned> parse_whole_number(std::string_view text) {
    Unsigned number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return number;
}

/// Reads a size such as "4096", "64M", "512MiB" or "1.5 GB". Every unit is a power of 1024.
/// @throws UsageError
std::uint64_t parse_size(std::string_view text);

}  // namespace warpschool::support
