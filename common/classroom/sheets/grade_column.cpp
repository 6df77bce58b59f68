#include "classroom/sheets/grade_column.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/text/words.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

class ColumnFinder {
public:
    ColumnFinder(const Sheet& sheet, const course::Settings& settings, const MarkLedger& marks)
        : sheet_(sheet), roster_(sheet.roster), settings_(settings), marks_(marks) {}

    GradeColumn find(const std::string& asked) {
        const std::vector<std::size_t> maxima = roster_.columns(Heading::Maximum);
        found_.maximum = maxima.empty() ? moodle_maximum() : maxima.front();
        found_.place = asked.empty() ? unasked() : named(asked);
        const bool has_maximum = found_.maximum && found_.place &&
                                 (*found_.place + 1 == *found_.maximum ||
                                  roster_.headings[*found_.place] == Heading::Grade);
        if (!has_maximum) found_.maximum.reset();
        return found_;
    }

private:
    std::optional<std::size_t> named(const std::string& name) const {
        std::vector<std::size_t> found;
        const std::string wanted = comparable(name);
        for (std::size_t column = 0; column < roster_.headings.size() && !wanted.empty();
             ++column) {
            const std::string text = sheet_.heading(column);
            if (comparable(text) == wanted || column_key(text) == wanted) found.push_back(column);
        }
        if (found.size() > 1) {
            throw support::UsageError(
                fmt::format("{} has both \"{}\" and \"{}\". Give --column the whole heading.",
                            sheet_.name, sheet_.heading(found[0]), sheet_.heading(found[1])));
        }
        return found.empty() ? std::nullopt : std::optional(found.front());
    }

    /// In any language it is the last column that has the same number in every row.
    std::optional<std::size_t> moodle_maximum() const {
        const std::vector<RosterRow>& students = roster_.students;
        for (std::size_t column = roster_.headings.size(); roster_.from_moodle && column-- > 1;) {
            const std::string first = sheet_.table.cell(students.front().row, column);
            if (number_in_cell(first).value_or(0) > 0 &&
                std::all_of(students.begin(), students.end(), [&](const RosterRow& student) {
                    return sheet_.table.cell(student.row, column) == first;
                })) {
                return column;
            }
        }
        return std::nullopt;
    }

    std::vector<std::size_t> columns_of_grades() const {
        std::vector<std::size_t> columns;
        for (std::size_t column = 0; column < roster_.headings.size(); ++column) {
            if (roster_.headings[column] == Heading::Grade ||
                (roster_.maxima && number_in_cell(sheet_.table.cell(*roster_.maxima, column))) ||
                !assignment_in(sheet_.heading(column)).empty()) {
                columns.push_back(column);
            }
        }
        return columns;
    }

    bool is_empty(std::size_t column) const {
        return std::all_of(roster_.students.begin(), roster_.students.end(),
                           [&](const auto& student) {
                               const std::string cell = sheet_.table.cell(student.row, column);
                               return is_blank(cell) || is_excused(cell);
                           });
    }

    /// As "Lab 2: Coalescing" does "Lab 2", and "Lab 2.1" does not.
    bool extends_title(std::size_t column) const {
        const std::string heading = sheet_.heading(column);
        const std::string name = assignment_in(heading);
        std::vector<std::string> longer = folded_words(name.empty() ? heading : name);
        std::vector<std::string> shorter = folded_words(settings_.title);
        if (longer.size() < shorter.size()) std::swap(longer, shorter);
        return !shorter.empty() && std::equal(shorter.begin(), shorter.end(), longer.begin()) &&
               std::none_of(longer.begin() + std::ssize(shorter), longer.end(), support::is_digits);
    }

    std::optional<std::size_t> unasked() {
        if (roster_.from_moodle && found_.maximum && roster_.columns(Heading::Grade).empty())
            return *found_.maximum - 1;
        std::vector<std::string> names{marks_.title == settings_.title ? marks_.column : "",
                                       settings_.title};
        if (settings_.exercises.size() == 1) {
            const course::Exercise& only = settings_.exercises[0].exercise;
            names.insert(names.end(), {only.id, only.title});
        }
        for (const std::string& name : names) {
            if (const auto column = named(name)) return column;
        }
        const std::vector<std::size_t> columns = columns_of_grades();
        std::vector<std::size_t> likely;
        for (const std::size_t column : columns) {
            if (extends_title(column) && is_empty(column)) likely.push_back(column);
        }
        if (likely.size() == 1) return likely.front();
        if (columns.size() > 1) refuse_to_choose(columns);
        return columns.empty() ? std::nullopt : unless_anothers(columns.front());
    }

    /// The only column of grades may still be last week's.
    std::optional<std::size_t> unless_anothers(std::size_t column) {
        const bool was_filled = marks_.column.empty() && !marks_.unplaced_scores.empty();
        if (roster_.headings[column] == Heading::Grade ||
            (settings_.title.empty() && (is_empty(column) || was_filled))) {
            return column;
        }
        found_.passed_over = sheet_.heading(column);
        return std::nullopt;
    }

    [[noreturn]] void refuse_to_choose(const std::vector<std::size_t>& columns) const {
        std::vector<std::string> headings;
        headings.reserve(columns.size());
        for (const std::size_t column : columns)
            headings.push_back('"' + sheet_.heading(column) + '"');
        throw support::UsageError(fmt::format(
            "{} has several columns of grades: {}. Name one with --column, or a new one.",
            sheet_.name, support::join(headings, ", ")));
    }

    const Sheet& sheet_;
    const Roster& roster_;
    const course::Settings& settings_;
    const MarkLedger& marks_;
    GradeColumn found_;
};

}  // namespace

GradeColumn find_grade_column(const Sheet& sheet, const course::Settings& settings,
                              const std::string& asked, const MarkLedger& marks) {
    return ColumnFinder(sheet, settings, marks).find(asked);
}

std::string column_key(const std::string& heading) {
    const std::string name = assignment_in(heading);
    return comparable(name.empty() ? heading : name);
}

bool is_blank(const std::string& cell) { return cell.empty() || cell == "-"; }

bool is_excused(const std::string& cell) { return is_listed(comparable(cell), " ex excused "); }

}  // namespace warpschool::classroom
