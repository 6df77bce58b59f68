#include "classroom/sheets/table.hpp"

#include <algorithm>
#include <charconv>

#include "report/style.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

std::string in_quotes(const std::string& value) {
    return '"' + support::replace_all(value, "\"", "\"\"") + '"';
}

bool needs_quotes(const std::string& value, char separator) {
    return value.find_first_of(std::string{separator, '"', '\r', '\n'}) != std::string::npos;
}

bool starts_a_formula(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n\""), text.size()));
    for (const char* sign : {"=", "+", "-", "@", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"}) {
        if (text.starts_with(sign)) return true;
    }
    return false;
}

/// A spreadsheet that is set to another separator starts a cell after that too.
std::string defused(std::string_view text) {
    std::string safe;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool may_start_a_cell =
            at == 0 || std::string_view(";\t\r\n").find(text[at - 1]) != std::string_view::npos;
        if (may_start_a_cell && starts_a_formula(text.substr(at))) safe += '\'';
        safe += text[at];
    }
    return safe;
}

}  // namespace

Table::Table(std::string text, char separator) : text_(std::move(text)), separator_(separator) {
    for (std::size_t at = 0; at < text_.size();) {
        std::vector<std::size_t>& row = rows_.emplace_back(1, at);
        do {
            at = end_of_cell(at) + 1;
            row.push_back(at);
        } while (at <= text_.size() && text_[at - 1] == separator_);
        if (at < text_.size() && text_[at - 1] == '\r' && text_[at] == '\n') ++at;
    }
}

std::size_t Table::end_of_cell(std::size_t start) const {
    const std::string ends{separator_, '\r', '\n'};
    const auto end_from = [&](std::size_t from) {
        return std::min(text_.find_first_of(ends, from), text_.size());
    };
    const std::size_t open = text_.find_first_not_of(' ', start);
    if (open == std::string::npos || text_[open] != '"') return end_from(start);
    std::size_t close = text_.find('"', open + 1);
    while (close != std::string::npos && text_[close + 1] == '"')
        close = text_.find('"', close + 2);
    // A quotation mark that nothing closes at a cell's end is a letter like any other.
    if (close == std::string::npos ||
        std::min(text_.find_first_not_of(' ', close + 1), text_.size()) != end_from(close)) {
        return end_from(start);
    }
    return end_from(close);
}

std::string_view Table::raw(std::size_t row, std::size_t column) const {
    if (column >= width(row)) return {};
    const std::size_t start = rows_[row][column];
    return std::string_view(text_).substr(start, rows_[row][column + 1] - 1 - start);
}

std::string Table::cell(std::size_t row, std::size_t column) const {
    const std::string_view text = support::trim(raw(row, column));
    if (text.size() < 2 || text.front() != '"' || text.back() != '"') return std::string(text);
    return support::replace_all(std::string(support::trim(text.substr(1, text.size() - 2))), "\"\"",
                                "\"");
}

std::size_t Table::filled(std::size_t row) const {
    std::size_t count = 0;
    for (std::size_t column = 0; column < width(row); ++column)
        count += cell(row, column).empty() ? 0 : 1;
    return count;
}

std::string Table::with(const Changes& changes) const {
    std::string text;
    std::size_t copied = 0;
    std::pair<std::size_t, std::size_t> lengthened{0, 0};  // A row, and the width that it has now.
    for (const auto& [place, value] : changes) {
        const auto [row, column] = place;
        const bool present = column < width(row);
        const std::size_t start = present ? rows_[row][column] : rows_[row].back() - 1;
        text.append(text_, copied, start - copied);
        if (!present) {
            const std::size_t had =
                std::max(width(row), lengthened.first == row ? lengthened.second : 0);
            text.append(column + 1 - had, separator_);
            lengthened = {row, column + 1};
        }
        const bool quoted = raw(row, column).starts_with('"') || needs_quotes(value, separator_);
        text += quoted ? in_quotes(value) : value;
        copied = start + raw(row, column).size();
    }
    return text.append(text_, copied);
}

std::optional<double> number_in_cell(std::string_view cell) {
    std::string digits(support::trim(cell));
    // Sheets give scores to two places, so three digits after a mark are thousands.
    const std::size_t mark = digits.find_last_of(".,");
    std::string fraction;
    if (mark != std::string::npos && digits.size() - mark != 4) {
        fraction = "." + digits.substr(mark + 1);
        digits.erase(mark);
    }
    std::erase_if(digits, [](char letter) { return letter == '.' || letter == ','; });
    digits += fraction;
    double number = 0;
    const char* end = digits.data() + digits.size();
    if (digits.find_first_not_of("0123456789.") != std::string::npos) return std::nullopt;
    const auto [stop, error] = std::from_chars(digits.data(), end, number);
    return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

std::string csv_row(const std::vector<std::string>& cells) {
    std::vector<std::string> written;
    for (const std::string& cell : cells) {
        const std::string safe = defused(report::harmless(cell));
        written.push_back(needs_quotes(safe, ',') ? in_quotes(safe) : safe);
    }
    return support::join(written, ",") + "\n";
}

}  // namespace warpschool::classroom
