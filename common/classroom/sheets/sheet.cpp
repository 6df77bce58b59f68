#include "classroom/sheets/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/text/reading.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

/// How much sense a separator makes of a sheet.
auto sense_of(const Table& table, const Roster& roster) {
    const auto unknown =
        std::count(roster.headings.begin(), roster.headings.end(), Heading::Unknown);
    std::size_t even_rows = 0;
    for (const RosterRow& student : roster.students) {
        const std::size_t width = table.width(student.row);
        if (width > 1 && width == table.width(roster.header.value_or(roster.students[0].row)))
            ++even_rows;
    }
    return std::tuple(roster.matched(), roster.headings.size() - unknown, even_rows);
}

support::Decoded text_of_sheet(const std::filesystem::path& file, const std::string& encoding) {
    const std::string name = support::display_path(file);
    std::string bytes;
    try {
        bytes = support::read_file(file);
    } catch (const support::Fault& unreadable) {
        throw support::UsageError(unreadable.what());
    }
    if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0"))
        throw support::UsageError(name + " is a workbook. Save the sheet as CSV, and give that.");
    std::optional<support::Decoded> saved = read_text(bytes, encoding);
    if (!saved) {
        throw support::UsageError(fmt::format("{} cannot be read: {}, or save it as UTF-8.", name,
                                              why_unreadable(encoding)));
    }
    if (saved->text.find_first_not_of(" \t\r\n,;|\"") == std::string::npos)
        throw support::UsageError(name + " is empty. Export the sheet again.");
    return std::move(*saved);
}

/// As a spreadsheet shows a long number, and then saves it: "2.02611E+11".
bool is_rounded(const std::string& cell) {
    const std::size_t exponent = support::lower_case(cell).find("e+");
    return exponent != std::string::npos && support::is_digits(cell.substr(exponent + 2)) &&
           number_in_cell(cell.substr(0, exponent));
}

void look_for_rounded_ids(Sheet& sheet, std::size_t handin_count) {
    const Roster& roster = sheet.roster;
    for (std::size_t column = 0; column < roster.headings.size(); ++column) {
        const Heading meaning = roster.headings[column];
        if (meaning != Heading::Id && meaning != Heading::OtherId && column != roster.id_column)
            continue;
        const auto rounded = std::find_if(
            roster.students.begin(), roster.students.end(), [&](const RosterRow& student) {
                return is_rounded(sheet.table.cell(student.row, column));
            });
        if (rounded == roster.students.end()) continue;
        const std::string complaint = fmt::format(
            "{}:{}: a spreadsheet has rounded the ids in column {}, as in {}. Export the sheet "
            "again, and do not save it from the spreadsheet, or make that column text first.",
            sheet.name, rounded->row + 1, column + 1, sheet.table.cell(rounded->row, column));
        if (column == roster.id_column || (roster.matched() == 0 && handin_count > 0))
            throw support::UsageError(complaint);
        sheet.notes.push_back(complaint);
    }
}

}  // namespace

std::string Sheet::heading(std::size_t column) const {
    return roster.header ? table.cell(*roster.header, column) : "";
}

std::string Sheet::cell(const RosterRow& student, Heading meaning) const {
    const std::vector<std::size_t> columns = roster.columns(meaning);
    return columns.empty() ? "" : table.cell(student.row, columns.front());
}

Sheet read_sheet(const std::filesystem::path& file, const std::vector<Handin>& handins,
                 const std::string& encoding) {
    Sheet sheet{support::display_path(file), text_of_sheet(file, encoding)};
    const std::string text = std::move(sheet.saved_as.text);
    for (const char separator : {',', ';', '\t', '|'}) {
        if (separator != ',' && text.find(separator) == std::string::npos) continue;
        Table table(text, separator);
        Roster roster = read_roster(table, handins);
        if (separator != ',' && sense_of(table, roster) <= sense_of(sheet.table, sheet.roster))
            continue;
        sheet.table = std::move(table);
        sheet.roster = std::move(roster);
    }
    if (sheet.roster.students.empty())
        throw support::UsageError(sheet.name + " is empty: it has headings, but no students.");
    look_for_rounded_ids(sheet, handins.size());
    return sheet;
}

}  // namespace warpschool::classroom
