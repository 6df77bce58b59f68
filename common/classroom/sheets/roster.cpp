#include "classroom/sheets/roster.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "classroom/sheets/handin_index.hpp"
#include "classroom/sheets/name_parts.hpp"
#include "classroom/text/words.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

constexpr std::size_t kMostTitleRows = 50;

class RosterReader {
public:
    RosterReader(const Table& table, const std::vector<Handin>& handins)
        : table_(table), handins_(handins), index_(handins) {
        for (std::size_t row = 0; row < table.height(); ++row)
            width_ = std::max(width_, table.width(row));
    }

    Roster read() {
        find_known_header();
        find_participants();
        if (!id_column_) find_id_column();
        if (id_column_) match_ids(*id_column_, false);
        const bool ids_serve = !matches_.empty();
        for (const Heading meaning : {Heading::Id, Heading::OtherId}) {
            for (const std::size_t column : roster_.columns(meaning)) match_ids(column, ids_serve);
        }
        find_name_columns();
        match_names(ids_serve);
        match_parts();
        if (!roster_.header) find_unknown_header();
        find_moodle_groups();
        list_students();
        roster_.id_column = id_column_;
        return std::move(roster_);
    }

private:
    std::size_t first_row() const { return roster_.header ? *roster_.header + 1 : 0; }

    void find_known_header() {
        roster_.headings.assign(width_, Heading::Unknown);
        std::pair<std::size_t, std::size_t> best{0, 0};
        for (std::size_t row = 0; row < std::min(table_.height(), kMostTitleRows); ++row) {
            std::vector<Heading> headings(width_, Heading::Unknown);
            std::size_t known = 0;
            for (std::size_t column = 0; column < table_.width(row); ++column) {
                const std::string cell = table_.cell(row, column);
                headings[column] = meaning_of(cell);
                // "Student" may also be someone's role, and "Mark" someone's name.
                if (index_.with_id(cell) && table_.filled(row) > 1 && best.first > 0) return;
                if (headings[column] != Heading::Unknown && headings[column] != Heading::Maximum &&
                    headings[column] != Heading::Grade && headings[column] != Heading::Time) {
                    ++known;
                }
            }
            if (known == 0 || std::pair(known, table_.filled(row)) <= best) continue;
            best = {known, table_.filled(row)};
            roster_.header = row;
            roster_.headings = std::move(headings);
        }
    }

    bool has_moodle_handins() const {
        return std::any_of(handins_.begin(), handins_.end(), [](const Handin& handin) {
            return handin.platform == Platform::Moodle;
        });
    }

    /// Moodle's worksheet is known by its first column, as the ids of group work are not in it.
    void find_participants() {
        const std::vector<std::size_t> ids = roster_.columns(Heading::Id);
        const std::size_t column = ids.empty() ? 0 : ids.front();
        if (ids.empty() && (width_ < 3 || roster_.headings[0] != Heading::Unknown)) return;
        std::size_t row = first_row();
        while (row < table_.height() &&
               (table_.filled(row) < 3 || participant_in(table_.cell(row, column)).empty()))
            ++row;
        if (row == 0 || row == table_.height() || !has_moodle_handins()) return;
        id_column_ = column;
        roster_.from_moodle = true;
        if (roster_.header) return;
        roster_.header = row - 1;
        while (*roster_.header > 0 && table_.filled(*roster_.header) == 0) --*roster_.header;
        roster_.headings[0] = Heading::Id;
        roster_.headings[1] = Heading::Name;
    }

    /// In another language, Group is the column that has the names of the folders.
    void find_moodle_groups() {
        if (!roster_.from_moodle || !roster_.columns(Heading::Group).empty()) return;
        for (const std::size_t column : roster_.columns(Heading::Unknown)) {
            if (std::count(name_columns_.begin(), name_columns_.end(), column) > 0) continue;
            for (std::size_t row = first_row(); row < table_.height(); ++row) {
                if (!index_.with_name(comparable(table_.cell(row, column)))) continue;
                roster_.headings[column] = Heading::Group;
                return;
            }
        }
    }

    /// A column of scores may hold small ids by chance, so a heading counts before the number.
    void find_id_column() {
        std::tuple<bool, std::size_t, bool> best{false, 0, false};
        const bool has_ids = !roster_.columns(Heading::Id).empty();
        for (std::size_t column = 0; column < width_; ++column) {
            const Heading meaning = roster_.headings[column];
            const bool headed = meaning == Heading::Id || meaning == Heading::OtherId;
            if (!headed && meaning != Heading::Unknown) continue;
            std::set<std::size_t> found;
            for (std::size_t row = first_row(); row < table_.height(); ++row) {
                const std::string cell = table_.cell(row, column);
                if (!headed && has_ids && number_in_cell(cell).value_or(1e9) <= 1000) continue;
                if (const auto handin = index_.with_id(cell)) found.insert(*handin);
            }
            const std::tuple rank{headed, found.size(), meaning == Heading::Id};
            if (found.empty() || rank <= best) continue;
            best = rank;
            id_column_ = column;
        }
    }

    /// Where the platform's ids are in the sheet, one that is not there is not the sheet's student.
    bool is_open(std::size_t handin, bool ids_serve) const {
        return !taken_.contains(handin) &&
               (!ids_serve || handins_[handin].platform == Platform::None);
    }

    void match_ids(std::size_t column, bool ids_serve) {
        std::set<std::size_t> found;
        for (std::size_t row = first_row(); row < table_.height(); ++row) {
            const auto handin = index_.with_id(table_.cell(row, column));
            if (!handin || !is_open(*handin, ids_serve)) continue;
            if (matches_.emplace(row, *handin).second) found.insert(*handin);
        }
        taken_.merge(found);
    }

    std::string name_in(std::size_t row) const {
        std::string name;
        for (const std::size_t column : name_columns_) name += table_.cell(row, column) + " ";
        return std::string(support::trim(name));
    }

    /// The rows that each hand-in's name fits. "Doe, Jane" fits "Jane Doe" and "doejane".
    std::map<std::size_t, std::set<std::size_t>> rows_by_name() const {
        std::map<std::size_t, std::set<std::size_t>> rows;
        for (std::size_t row = first_row(); row < table_.height(); ++row) {
            std::vector<std::string> words = folded_words(name_in(row));
            for (std::size_t turn = 0; turn < words.size(); ++turn) {
                std::rotate(words.begin(), words.begin() + 1, words.end());
                if (const auto handin = index_.with_name(support::join(words, "")))
                    rows[*handin].insert(row);
            }
        }
        return rows;
    }

    void find_name_columns() {
        const std::vector<std::size_t> whole = roster_.columns(Heading::Name);
        name_columns_ = roster_.columns(Heading::NamePart);
        // Beside a first name, "Name" is the family's.
        if (!whole.empty() && name_columns_.size() < 2) name_columns_.push_back(whole.front());
        if (!name_columns_.empty()) return;
        std::vector<std::size_t> best;
        std::size_t most = 0;
        for (std::size_t column = 0; column < width_; ++column) {
            name_columns_ = {column};
            if (const std::size_t count = rows_by_name().size(); count > most) {
                most = count;
                best = name_columns_;
            }
        }
        name_columns_ = best;
    }

    void match_names(bool ids_serve) {
        std::map<std::size_t, std::vector<std::size_t>> claims;
        for (const auto& [handin, rows] : rows_by_name()) {
            if (rows.size() == 1 && is_open(handin, ids_serve))
                claims[*rows.begin()].push_back(handin);
        }
        for (const auto& [row, handins] : claims) {
            if (handins.size() == 1) matches_.emplace(row, handins.front());
        }
    }

    std::vector<std::size_t> alias_columns() const {
        std::vector<std::size_t> columns = roster_.columns(Heading::Id);
        for (const std::size_t column : roster_.columns(Heading::OtherId))
            columns.push_back(column);
        if (id_column_ && std::count(columns.begin(), columns.end(), *id_column_) == 0)
            columns.push_back(*id_column_);
        return columns;
    }

    std::vector<std::string> cells_in(std::size_t row,
                                      const std::vector<std::size_t>& columns) const {
        std::vector<std::string> cells;
        for (const std::size_t column : columns) {
            if (!table_.cell(row, column).empty()) cells.push_back(table_.cell(row, column));
        }
        return cells;
    }

    /// By row, the hand-ins that are still open and have one of its cells in their names.
    std::multimap<std::size_t, std::size_t> claims_in(
        const std::vector<std::size_t>& columns) const {
        std::set<std::size_t> matched;
        for (const auto& [row, handin] : matches_) matched.insert(handin);
        std::vector<std::size_t> open;
        std::vector<std::string> names;
        for (std::size_t handin = 0; handin < handins_.size(); ++handin) {
            if (matched.contains(handin) || handins_[handin].platform != Platform::None) continue;
            open.push_back(handin);
            names.push_back(handins_[handin].id);
        }
        std::vector<Keys> rows;
        for (std::size_t row = first_row(); row < table_.height() && !open.empty(); ++row)
            rows.push_back({cells_in(row, columns), name_in(row)});
        std::multimap<std::size_t, std::size_t> claims;
        for (const auto& [name, row] : owners_of(names, rows))
            claims.emplace(first_row() + row, open[name]);
        return claims;
    }

    void match_parts() {
        const bool has_ids = !alias_columns().empty();
        std::multimap<std::size_t, std::size_t> claims = claims_in(alias_columns());
        for (std::size_t column = 0; !has_ids && column < width_; ++column) {
            if (roster_.headings[column] != Heading::Unknown) continue;
            if (auto found = claims_in({column}); found.size() > claims.size()) {
                claims = std::move(found);
                id_column_ = column;
            }
        }
        for (const auto& [row, handin] : claims) {
            if (claims.count(row) == 1) matches_.emplace(row, handin);
        }
    }

    /// The first row above the students that is as full as theirs and has no number for an id.
    void find_unknown_header() {
        if (matches_.empty() || width_ == 1) return;
        const std::size_t student = matches_.begin()->first;
        for (std::size_t row = 0; row < student && !roster_.header; ++row) {
            const std::string id = id_column_ ? table_.cell(row, *id_column_) : "";
            if (table_.filled(row) >= table_.filled(student) &&
                id.find_first_of("0123456789@") == std::string::npos) {
                roster_.header = row;
            }
        }
        for (std::size_t column = 0; roster_.header && column < width_; ++column)
            roster_.headings[column] = meaning_of(table_.cell(*roster_.header, column));
    }

    /// In another language, "Points Possible" is the row above the students that has no id and a
    /// number under an assignment.
    bool gives_maxima(std::size_t row) const {
        if (roster_.maxima || !roster_.header || !roster_.students.empty()) return false;
        const bool nobody =
            id_column_ && table_.cell(row, *id_column_).empty() && !matches_.contains(row);
        for (std::size_t column = 0; column < table_.width(row); ++column) {
            const std::string cell = table_.cell(row, column);
            if (meaning_of(cell) == Heading::Maximum ||
                (nobody && number_in_cell(cell) &&
                 !assignment_in(table_.cell(*roster_.header, column)).empty()))
                return true;
        }
        return false;
    }

    bool is_student(std::size_t row, const RosterRow& student) const {
        if (student.handin) return true;
        if (student.name == "Student, Test") return false;  // Canvas's own.
        if (id_column_ && support::is_digits(table_.cell(row, *id_column_))) return true;
        const std::size_t model =
            matches_.empty() ? roster_.header.value_or(0) : matches_.begin()->first;
        if (table_.filled(row) < std::min<std::size_t>(table_.filled(model), 2)) return false;
        if (roster_.header && table_.cell(row, 0) == table_.cell(*roster_.header, 0) &&
            table_.cell(row, 1) == table_.cell(*roster_.header, 1)) {
            return false;
        }
        // A row of totals has a word for an id, and no name.
        return !student.id.empty() &&
               (name_columns_.empty() || !student.name.empty() ||
                student.id.find_first_of("0123456789@") != std::string::npos);
    }

    std::size_t filled_in(std::size_t column) const {
        std::size_t count = 0;
        for (std::size_t row = first_row(); row < table_.height(); ++row)
            count += table_.cell(row, column).empty() ? 0 : 1;
        return count;
    }

    void list_students() {
        const std::vector<std::size_t> aliases = alias_columns();
        if (!id_column_ && !aliases.empty()) {
            id_column_ = std::ranges::max(aliases, {},
                                          [this](std::size_t column) { return filled_in(column); });
        }
        if (!id_column_ && name_columns_.empty()) id_column_ = 0;
        if (id_column_ && !matches_.empty()) {
            const auto [row, handin] = *matches_.begin();
            const std::string number = participant_in(table_.cell(row, *id_column_));
            roster_.from_moodle = roster_.from_moodle || number == handins_[handin].id;
        }
        for (std::size_t row = first_row(); row < table_.height(); ++row) {
            if (gives_maxima(row)) {
                roster_.maxima = row;
                continue;
            }
            RosterRow student{row, "", name_in(row), cells_in(row, aliases)};
            student.id = id_column_ ? table_.cell(row, *id_column_) : student.name;
            if (roster_.from_moodle) student.id = participant_in(student.id);
            if (const auto match = matches_.find(row); match != matches_.end())
                student.handin = match->second;
            if (is_student(row, student)) roster_.students.push_back(std::move(student));
        }
    }

    const Table& table_;
    const std::vector<Handin>& handins_;
    HandinIndex index_;
    std::size_t width_ = 0;
    std::optional<std::size_t> id_column_;
    std::vector<std::size_t> name_columns_;
    std::map<std::size_t, std::size_t> matches_;  ///< Hand-ins by row.
    std::set<std::size_t> taken_;
    Roster roster_;
};

}  // namespace

std::vector<std::size_t> Roster::columns(Heading meaning) const {
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < headings.size(); ++column) {
        if (headings[column] == meaning) found.push_back(column);
    }
    return found;
}

std::size_t Roster::matched() const {
    return std::count_if(students.begin(), students.end(),
                         [](const RosterRow& student) { return student.handin.has_value(); });
}

Roster read_roster(const Table& table, const std::vector<Handin>& handins) {
    return RosterReader(table, handins).read();
}

}  // namespace warpschool::classroom
