/// @file
/// Separated values, read so that one column can be changed and every other byte kept.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpschool::classroom {

/// A CSV file, or one with another separator. Rows may differ in length, and may be empty.
class Table {
public:
    Table(std::string text, char separator);

    char separator() const { return separator_; }
    std::size_t height() const { return rows_.size(); }
    std::size_t width(std::size_t row) const { return rows_[row].size() - 1; }

    /// A cell's value, without quotes or spaces round it. Empty beyond the row's end.
    std::string cell(std::size_t row, std::size_t column) const;

    /// How many of a row's cells are not empty.
    std::size_t filled(std::size_t row) const;

    /// New values, by row and column.
    using Changes = std::map<std::pair<std::size_t, std::size_t>, std::string>;

    /// The text with those values. Rows that are too short are lengthened.
    std::string with(const Changes& changes) const;

private:
    std::size_t end_of_cell(std::size_t start) const;
    std::string_view raw(std::size_t row, std::size_t column) const;

    std::string text_;
    char separator_;
    /// Where each cell starts, and then one past the row's end.
    std::vector<std::vector<std::size_t>> rows_;
};

/// A number as any country writes it: "100", "7,5", "1.000,00".
std::optional<double> number_in_cell(std::string_view cell);

/// A row of our own CSV files, with its line end. No cell of it is a formula in a spreadsheet,
/// or holds a terminal's control characters.
std::string csv_row(const std::vector<std::string>& cells);

}  // namespace warpschool::classroom
