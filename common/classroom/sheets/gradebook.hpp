/// @file
/// Fills in a platform's exported gradebook, or a roster.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "classroom/sheets/grade_column.hpp"

namespace warpschool::classroom {

/// A sheet, and the cells that change in it. A cell changes only if it is empty or we wrote it.
class Gradebook {
public:
    /// @param column The heading of the column to fill or to add; empty to find it.
    /// @param marks What earlier runs wrote.
    /// @throws support::UsageError if the column is unclear.
    Gradebook(Sheet sheet, const course::Settings& settings, const std::string& column,
              MarkLedger marks);

    const Sheet& sheet() const { return sheet_; }

    /// With what has been entered since.
    const MarkLedger& marks() const { return marks_; }

    /// Enters a student's score, scaled to the sheet's maximum. If there is none, a zero of ours is
    /// taken back and any other mark stays.
    /// @param overwrite Replaces a mark that is not ours too, unless it excuses the student.
    /// @return The mark that was kept in place of the score; empty if none was.
    std::string enter(const RosterRow& row, const StudentGrade& student, bool overwrite = false);

    /// Fills Moodle's column of comments, if the sheet has it.
    void comment(const RosterRow& row, const std::string& text);

    /// Which column is filled, and how, as in `the column "Grade", scaled from 20 to 100`.
    std::string describe() const;

    /// The file as it was saved, but for the cells entered.
    std::string bytes() const;

private:
    void add_column(const std::string& name);
    std::string maximum_cell() const;
    void read_maximum();
    char find_decimal_mark() const;
    std::optional<double> number_in(const std::string& cell) const;
    std::string scaled(double score) const;
    std::vector<std::string>& written_in(const RosterRow& row, const std::string& heading);

    Sheet sheet_;
    MarkLedger marks_;
    double max_score_;
    GradeColumn column_;
    std::string heading_;  ///< The column's.
    bool is_added_ = false;
    double maximum_ = 0;  ///< The column's; 0 if the sheet gives none.
    char decimal_mark_ = '.';
    Table::Changes entered_;
};

}  // namespace warpschool::classroom
