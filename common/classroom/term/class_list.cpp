#include "classroom/term/class_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "classroom/sheets/handin_index.hpp"
#include "classroom/sheets/name_parts.hpp"
#include "classroom/sheets/sheet_status.hpp"
#include "classroom/term/groups.hpp"
#include "support/error.hpp"

namespace warpschool::classroom {
namespace {

class ClassLister {
public:
    explicit ClassLister(const ClassHandins& handins) : handins_(handins) {
        for (std::size_t place = 0; place < handins.all.size(); ++place)
            places_[handins.all[place].id] = place;
    }

    ClassList list(const Sheet* sheet, std::vector<Student> earlier,
                   const course::ClassRules& rules, const std::string& encoding) {
        if (sheet != nullptr) add_rows(*sheet);
        add_earlier(std::move(earlier));
        read_groups(rules, encoding, list_);
        list_.knows_class = !students_.empty();
        match_off_the_sheet();
        const std::string group_doubt = share_group_work(handins_, rules, list_);
        if (sheet != nullptr) require_a_match(*sheet, group_doubt);
        add_unmatched(group_doubt);
        put_in_order();
        return std::move(list_);
    }

private:
    void add_rows(const Sheet& sheet) {
        const std::vector<SheetStatus> statuses = statuses_in(sheet);
        for (std::size_t place = 0; place < sheet.roster.students.size(); ++place) {
            const RosterRow& row = sheet.roster.students[place];
            const std::string id = row.id.empty() ? row.name : row.id;
            // A student in two sections has two rows.
            const auto [known, is_new] = by_row_id_.emplace(id_key(id), students_.size());
            if (is_new) {
                students_.push_back({.name = row.name,
                                     .row_id = id,
                                     .aliases = row.aliases,
                                     .group = sheet.cell(row, Heading::Group),
                                     .participant = sheet.roster.from_moodle ? row.id : "",
                                     .status = statuses[place]});
            }
            Student& student = students_[known->second];
            student.rows.push_back(place);
            if (row.handin) student.handin = handins_.all[*row.handin].id;
        }
    }

    std::set<std::string> taken_handins() const {
        std::set<std::string> taken = list_.superseded;
        for (const Student& student : students_) taken.insert(student.handin);
        return taken;
    }

    void add_earlier(std::vector<Student> earlier) {
        const std::set<std::string> taken = taken_handins();
        for (Student& student : earlier) {
            const bool is_taken =
                !student.shares && !student.handin.empty() && taken.contains(student.handin);
            if (is_taken) continue;
            if (student.shares || !places_.contains(student.handin)) student.handin.clear();
            student.shares = false;
            const auto [row, is_new] = by_row_id_.emplace(id_key(student.row_id), students_.size());
            if (is_new) {
                student.id.clear();
                students_.push_back(std::move(student));
            } else if (Student& now = students_[row->second]; now.handin.empty()) {
                now.handin = student.handin;
            } else if (!student.handin.empty() && places_.at(student.handin) >= handins_.fresh) {
                list_.superseded.insert(student.handin);
            }
        }
    }

    /// The sheet's own rows are matched already.
    void match_off_the_sheet() {
        const std::set<std::string> taken = taken_handins();
        std::vector<std::string> folders;
        std::multimap<std::size_t, std::string> claims;
        for (const Handin& handin : handins_.all) {
            if (taken.contains(handin.id)) continue;
            if (const auto row = by_row_id_.find(id_key(handin.id)); row != by_row_id_.end()) {
                claims.emplace(row->second, handin.id);
            } else if (handin.platform == Platform::None) {
                folders.push_back(handin.id);
            }
        }
        for (const auto& [folder, owner] : owners_of(folders, keys()))
            claims.emplace(owner, folders[folder]);
        for (const auto& [owner, handin] : claims) {
            Student& student = students_[owner];
            if (claims.count(owner) > 1) continue;
            const bool replaces = !student.handin.empty() && places_.at(handin) < handins_.fresh &&
                                  places_.at(student.handin) >= handins_.fresh;
            if (replaces) list_.superseded.insert(student.handin);
            if (replaces || (student.handin.empty() && student.rows.empty()))
                student.handin = handin;
        }
    }

    std::vector<Keys> keys() const {
        std::vector<Keys> all;
        for (const Student& student : students_) {
            all.push_back({student.aliases, student.name});
            all.back().ids.push_back(student.row_id);
        }
        return all;
    }

    void require_a_match(const Sheet& sheet, const std::string& group_doubt) const {
        if (!group_doubt.empty() ||
            std::any_of(students_.begin(), students_.end(), [](const Student& each) {
                return !each.rows.empty() && !each.handin.empty();
            })) {
            return;
        }
        throw support::UsageError(fmt::format(
            "no row of {} has the id or the name of a hand-in, such as '{}'. Is it this class's "
            "sheet, for this assignment?{}",
            sheet.name, handins_.all.front().id,
            sheet.saved_as.encoding.starts_with("UTF-")
                ? ""
                : " It was read as " + sheet.saved_as.encoding + "; --encoding names another."));
    }

    /// A hand-in or a loose file that fits nobody may be anybody's who seems to have none.
    void add_unmatched(const std::string& group_doubt) {
        for (const auto& [stray, owner] : owners_of(handins_.strays, keys())) {
            students_[owner].doubt = fmt::format(
                "{} seems to be theirs, but is no source or archive.", handins_.strays[stray]);
        }
        const std::set<std::string> taken = taken_handins();
        std::string doubt = group_doubt;
        for (const Handin& handin : handins_.all) {
            if (taken.contains(handin.id)) continue;
            const bool has_own_number = handin.platform == Platform::Moodle && group_doubt.empty();
            students_.push_back({.name = handin.name,
                                 .handin = handin.id,
                                 .participant = has_own_number ? handin.id : ""});
            if (doubt.empty()) {
                doubt = fmt::format("The hand-in {} fits no row of the sheet, and may be theirs.",
                                    handin.id);
            }
        }
        for (Student& student : students_) {
            if (student.doubt.empty()) student.doubt = doubt;
        }
    }

    void put_in_order() {
        std::set<std::string> ids;
        for (Student& student : students_) {
            const bool has_own = !student.handin.empty() && !student.shares;
            student.id = has_own ? student.handin : student.row_id;
            // The number of a Moodle group may be a student's too.
            while (!ids.insert(student.id).second) student.id.insert(0, "hand-in-");
            if (student.name.empty())
                student.name = has_own ? handins_.all[places_.at(student.handin)].name : student.id;
        }
        std::stable_sort(
            students_.begin(), students_.end(), [](const Student& left, const Student& right) {
                return !left.handin.empty() && (right.handin.empty() || left.handin < right.handin);
            });
    }

    const ClassHandins& handins_;
    std::map<std::string, std::size_t> places_;     ///< Of hand-ins, by id.
    std::map<std::string, std::size_t> by_row_id_;  ///< Of students.
    ClassList list_;
    std::vector<Student>& students_ = list_.students;
};

}  // namespace

ClassList list_class(const ClassHandins& handins, const Sheet* sheet, std::vector<Student> earlier,
                     const course::ClassRules& rules, const std::string& encoding) {
    return ClassLister(handins).list(sheet, std::move(earlier), rules, encoding);
}

}  // namespace warpschool::classroom
