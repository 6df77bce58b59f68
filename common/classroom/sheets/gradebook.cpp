#include "classroom/sheets/gradebook.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/text/words.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

/// The decimal mark of a cell such as "7,5" or "100.00"; 0 for any other.
char decimal_mark_in(const std::string& cell) {
    const std::size_t mark = cell.find_last_of(".,");
    return mark != std::string::npos && cell.size() - mark <= 3 && number_in_cell(cell) ? cell[mark]
                                                                                        : '\0';
}

/// Whether a cell that is not empty holds one of our values. If it does, the platform has had that
/// one, so an earlier value that comes back was typed by a person.
bool is_ours(const std::string& held, std::vector<std::string>& written) {
    written.erase(written.begin(), std::find(written.begin(), written.end(), held));
    return !written.empty();
}

/// A platform exports whatever a student has called themselves.
std::string without_control_codes(const std::string& text) {
    std::string plain;
    for (const unsigned char byte : text) {
        const bool is_control = byte < ' ' && byte != '\t' && byte != '\r' && byte != '\n';
        plain +=
            is_control ? fmt::format("\\x{:02x}", byte) : std::string(1, static_cast<char>(byte));
    }
    return plain;
}

void remember(const std::string& value, std::vector<std::string>& written) {
    if (written.empty() || written.back() != value) written.push_back(value);
}

}  // namespace

Gradebook::Gradebook(Sheet sheet, const course::Settings& settings, const std::string& column,
                     MarkLedger marks)
    : sheet_(std::move(sheet)),
      marks_(std::move(marks)),
      max_score_(settings.max_score()),
      column_(find_grade_column(sheet_, settings, column, marks_)),
      decimal_mark_(find_decimal_mark()) {
    if (column_.place) {
        heading_ = sheet_.heading(*column_.place);
        read_maximum();
    } else {
        add_column(!column.empty() ? column : settings.title.empty() ? "score" : settings.title);
    }
    if (!column_.passed_over.empty()) {
        sheet_.notes.push_back(fmt::format(
            "The column \"{0}\" does not seem to be this assignment's, so it was left as it is. If "
            "it is, run again with --column \"{0}\".",
            column_.passed_over));
    }
    marks_.title = settings.title;
    if (!is_added_) marks_.column = heading_;
}

// "10.000" may be either, so the sheet's own decimal mark decides.
std::optional<double> Gradebook::number_in(const std::string& cell) const {
    const bool has_three_places = cell.size() > 4 && cell.find_first_of(".,") == cell.size() - 4 &&
                                  cell[cell.size() - 4] == decimal_mark_;
    const std::optional<double> number = number_in_cell(cell);
    return number && has_three_places ? *number / 1000 : number;
}

void Gradebook::read_maximum() {
    const std::string cell = maximum_cell();
    if (cell.empty()) return;
    const std::optional<double> maximum = number_in(cell);
    if (!maximum) {
        throw support::UsageError(
            fmt::format("{} gives \"{}\" the maximum '{}', which is not a plain number.",
                        sheet_.name, heading_, cell));
    }
    maximum_ = *maximum;
    if (const char mark = decimal_mark_in(cell)) decimal_mark_ = mark;
}

void Gradebook::add_column(const std::string& name) {
    if (!support::recode(name, support::kUtf8, sheet_.saved_as.encoding)) {
        throw support::UsageError(
            fmt::format("{} is in {}, which cannot hold the heading \"{}\". "
                        "Save it as UTF-8, or give another --column.",
                        sheet_.name, sheet_.saved_as.encoding, name));
    }
    heading_ = name;
    is_added_ = true;
    const Roster& roster = sheet_.roster;
    const std::size_t top = roster.header.value_or(roster.students.front().row);
    std::size_t column = 0;
    for (std::size_t row = top; row <= roster.students.back().row; ++row)
        column = std::max(column, sheet_.table.width(row));
    for (std::size_t row = top; row <= roster.students.back().row; ++row) {
        if (sheet_.table.filled(row) > 0) entered_[{row, column}] = "";
    }
    if (roster.header) entered_[{top, column}] = name;
    if (roster.maxima) entered_[{*roster.maxima, column}] = format_score(max_score_);
    column_.place = column;
}

std::string Gradebook::maximum_cell() const {
    for (const RosterRow& student : sheet_.roster.students) {
        std::string cell = column_.maximum ? sheet_.table.cell(student.row, *column_.maximum) : "";
        if (!cell.empty()) return cell;
    }
    if (sheet_.roster.maxima) return sheet_.table.cell(*sheet_.roster.maxima, *column_.place);
    const std::size_t total = heading_.find_first_of("0123456789", heading_.find("[Total Pts:"));
    if (total == std::string::npos) return "";
    return heading_.substr(total, heading_.find_first_of(" ]", total) - total);
}

char Gradebook::find_decimal_mark() const {
    for (std::size_t row = sheet_.roster.header.value_or(0); row < sheet_.table.height(); ++row) {
        for (std::size_t column = 0; column < sheet_.table.width(row); ++column) {
            if (const char mark = decimal_mark_in(sheet_.table.cell(row, column))) return mark;
        }
    }
    return sheet_.table.separator() == ';' ? ',' : '.';
}

std::string Gradebook::scaled(double score) const {
    return format_score(maximum_ > 0 && max_score_ > 0 ? score * maximum_ / max_score_ : score);
}

std::vector<std::string>& Gradebook::written_in(const RosterRow& row, const std::string& heading) {
    return marks_.cells[column_key(heading)][row.id];
}

std::string Gradebook::enter(const RosterRow& row, const StudentGrade& student, bool overwrite) {
    std::string cell = sheet_.table.cell(row.row, *column_.place);
    if (is_excused(cell)) return "";
    std::vector<std::string>& written = written_in(row, heading_);
    if (const auto earlier = marks_.unplaced_scores.extract(student.id))
        written.insert(written.begin(), scaled(earlier.mapped()));
    const std::optional<double> number = number_in(cell);
    const std::string held = number ? format_score(*number) : cell;
    const bool may_change = is_blank(cell) || is_ours(held, written);

    if (!student.score()) {
        if (may_change && held == "0") entered_[{row.row, *column_.place}] = "";
        return "";
    }
    std::string mark = scaled(*student.score());
    if (!may_change && !overwrite) return held == mark ? "" : cell;
    remember(mark, written);
    std::replace(mark.begin(), mark.end(), '.', decimal_mark_);
    entered_[{row.row, *column_.place}] = mark;
    return "";
}

void Gradebook::comment(const RosterRow& row, const std::string& text) {
    const std::vector<std::size_t> columns = sheet_.roster.columns(Heading::Comments);
    if (columns.empty() || !sheet_.roster.from_moodle ||
        !support::recode(text, support::kUtf8, sheet_.saved_as.encoding)) {
        return;
    }
    // Moodle may hand a comment back as a paragraph, or with other white space.
    const auto digest = [](std::string words) {
        for (const char* tag : {"<p>", "</p>"}) words = support::replace_all(words, tag, "");
        return support::hash_of(comparable(words)).substr(0, 16);
    };
    const std::string cell = sheet_.table.cell(row.row, columns.front());
    std::vector<std::string>& written = written_in(row, sheet_.heading(columns.front()));
    if (!cell.empty() && !is_ours(digest(cell), written)) return;
    remember(digest(text), written);
    entered_[{row.row, columns.front()}] = text;
}

std::string Gradebook::describe() const {
    std::string text =
        fmt::format("{} \"{}\"", is_added_ ? "a new column," : "the column", heading_);
    if (maximum_ == 0 || maximum_ == max_score_) return text;
    return fmt::format("{}, scaled from {} points to its {}", text, format_score(max_score_),
                       format_score(maximum_));
}

std::string Gradebook::bytes() const {
    return support::encode_text({without_control_codes(sheet_.table.with(entered_)),
                                 sheet_.saved_as.encoding, sheet_.saved_as.marked});
}

}  // namespace warpschool::classroom
