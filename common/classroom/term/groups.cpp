#include "classroom/term/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "classroom/sheets/handin_index.hpp"
#include "classroom/term/student_index.hpp"
#include "classroom/text/words.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

std::vector<Student> members_in(const course::ClassRules& rules, const std::string& encoding) {
    std::vector<Student> members;
    for (const course::Group& group : rules.groups) {
        for (const std::string& id : group.members)
            members.push_back({.row_id = id, .group = group.name});
    }
    if (rules.groups_file.empty()) return members;
    const Sheet sheet = read_sheet(rules.groups_file, {}, encoding);
    if (sheet.roster.columns(Heading::Group).empty()) {
        throw support::UsageError(sheet.name +
                                  " has no column of groups. Head one `group_name` or `Group`.");
    }
    for (const RosterRow& row : sheet.roster.students) {
        members.push_back({.name = row.name,
                           .row_id = row.id,
                           .aliases = row.aliases,
                           .group = sheet.cell(row, Heading::Group)});
    }
    return members;
}

std::optional<std::size_t> find_member(const StudentIndex& index, const Student& member) {
    std::vector<std::string> keys{member.row_id};
    keys.insert(keys.end(), member.aliases.begin(), member.aliases.end());
    keys.push_back(member.name);
    for (const std::string& key : keys) {
        if (const auto found = index.student(key)) return found;
    }
    return std::nullopt;
}

bool is_named_like_a_group(const std::string& name) {
    const std::string word = comparable(name);
    const auto has = [&word](const char* part) { return word.find(part) != std::string::npos; };
    return word.starts_with("team") || has("group") || word.starts_with("grup") ||
           word.starts_with("groep") || word.starts_with("equip") || has("组") || has("組");
}

/// Platforms join a name's words, turn them round and drop letters, so one word is enough.
bool names_agree(const std::string& handin, const std::string& student) {
    const std::string joined = comparable(handin);
    const std::vector<std::string> words = folded_words(student);
    return joined == comparable(student) ||
           std::any_of(words.begin(), words.end(), [&](const std::string& word) {
               return word.size() > 1 && joined.find(word) != std::string::npos;
           });
}

bool is_called(const Student& student, const std::string& name) {
    const auto is_it = [key = id_key(name)](const std::string& id) {
        return id_key(id.substr(0, id.find('@'))) == key;
    };
    return comparable(name) == comparable(student.name) || is_it(student.row_id) ||
           std::ranges::any_of(student.aliases, is_it);
}

class GroupSharer {
public:
    GroupSharer(const ClassHandins& handins, const course::ClassRules& rules, ClassList& list)
        : handins_(handins), is_declared_(rules.is_group_work.has_value()), list_(list) {
        for (Student& student : list.students) {
            if (!student.group.empty()) members_[comparable(student.group)].push_back(&student);
            if (!student.handin.empty()) owners_[student.handin] = &student;
        }
    }

    std::string share() {
        std::vector<const Handin*> others;
        for (const Handin& handin : handins_.all) {
            if (list_.superseded.contains(handin.id)) continue;
            const std::string group = group_named_by(handin);
            if (group.empty()) {
                others.push_back(&handin);
                continue;
            }
            if (const Student* owner = owner_of(handin);
                owner != nullptr && comparable(owner->group) != group) {
                disown(handin);
                // "lab-2-red" may be the team's, or that of a student whose login is "red".
                if (handin.name == handin.id && !is_declared_) continue;
            }
            work_of_[group].push_back(&handin);
        }
        std::vector<const Handin*> suspects = suspects_among(others);
        for (const Handin* handin : suspects) {
            // Canvas gives a member's id, but Moodle the group's own, which is nobody's.
            if (handin->platform == Platform::Moodle) disown(*handin);
        }
        for (const Handin* handin : others) {
            const Student* owner = owner_of(*handin);
            if (!is_declared_ || owner == nullptr || owner->group.empty()) continue;
            work_of_[comparable(owner->group)].push_back(handin);
            std::erase(suspects, handin);
        }
        for (auto& [group, work] : work_of_) share_among(members_.at(group), work);
        if (suspects.empty() && (!is_declared_ || !members_.empty())) return "";
        return fmt::format(
            "The download looks like group work{}, and it is not known who is in which group. Give "
            "`groups` in the assignment's file, or `groups = false` if each worked alone.",
            suspects.empty() ? "" : " (one hand-in is named '" + suspects.front()->name + "')");
    }

private:
    Student* owner_of(const Handin& handin) const {
        const auto owner = owners_.find(handin.id);
        return owner == owners_.end() ? nullptr : owner->second;
    }

    void disown(const Handin& handin) {
        if (Student* owner = owner_of(handin)) owner->handin.clear();
        owners_.erase(handin.id);
    }

    /// The group whose name a hand-in has, or ends in, as "lab-2-team-a" does.
    std::string group_named_by(const Handin& handin) const {
        const Student* owner = owner_of(handin);
        if (owner != nullptr && is_called(*owner, handin.name)) return "";
        std::vector<std::string> words = folded_words(handin.name);
        for (bool whole = true; !words.empty(); words.erase(words.begin()), whole = false) {
            std::string name = support::join(words, "");
            if (members_.contains(name) && (whole || (handin.name == handin.id && name.size() > 2)))
                return name;
        }
        return "";
    }

    /// Those that do not have the name of the student whose id they have.
    std::vector<const Handin*> suspects_among(const std::vector<const Handin*>& handins) const {
        std::vector<const Handin*> suspects;
        for (const Handin* handin : handins) {
            if (handin->platform == Platform::None || handin->name.empty() ||
                handin->name == "anon")
                continue;
            const Student* owner = owner_of(*handin);
            const bool can_compare = owner != nullptr && !owner->name.empty();
            const bool is_odd =
                is_named_like_a_group(handin->name) &&
                !(can_compare && (is_named_like_a_group(owner->name) ||
                                  comparable(handin->name).ends_with(comparable(owner->name))));
            if (is_odd || (can_compare && !names_agree(handin->name, owner->name)))
                suspects.push_back(handin);
        }
        return suspects;
    }

    void share_among(const std::vector<Student*>& members, std::vector<const Handin*> work) {
        const auto is_earlier = [this](const Handin* handin) {
            return handin >= handins_.all.data() + handins_.fresh;
        };
        const auto is_outdated = [&](const Handin* handin) {
            // Canvas may name a group's next download after another member.
            return is_earlier(handin) && handin->platform == Platform::Canvas &&
                   !is_earlier(work.front()) && handin->name == work.front()->name;
        };
        for (const Handin* handin : work) {
            if (!is_outdated(handin)) continue;
            list_.superseded.insert(handin->id);
            disown(*handin);
        }
        std::erase_if(work,
                      [this](const Handin* each) { return list_.superseded.contains(each->id); });
        for (Student* member : members) {
            if (work.size() > 1) {
                member->doubt =
                    fmt::format("Their group, {}, has several hand-ins.", member->group);
            } else if (member->handin.empty() || member->handin == work.front()->id) {
                member->handin = work.front()->id;
                member->shares = true;
            }
        }
    }

    const ClassHandins& handins_;
    bool is_declared_;
    ClassList& list_;
    std::map<std::string, std::vector<Student*>> members_;       ///< By group.
    std::map<std::string, Student*> owners_;                     ///< By hand-in.
    std::map<std::string, std::vector<const Handin*>> work_of_;  ///< By group, the new ones first.
};

}  // namespace

void read_groups(const course::ClassRules& rules, const std::string& encoding, ClassList& list) {
    std::vector<Student> members = members_in(rules, encoding);
    if (members.empty()) return;
    if (list.students.empty()) list.students = members;
    for (Student& student : list.students) student.group.clear();
    const StudentIndex index(list.students);
    for (Student& member : members) {
        if (member.group.empty()) continue;
        const std::optional<std::size_t> place = find_member(index, member);
        if (!place) {
            list.notes.push_back(fmt::format("{}, of the group {}, is not in the class.",
                                             who_is(member.row_id, member.name), member.group));
        } else if (std::string& group = list.students[*place].group;
                   group.empty() || group == member.group) {
            group = member.group;
        } else {
            throw support::UsageError(fmt::format("{} is in two groups, {} and {}.",
                                                  who_is(member.row_id, member.name), group,
                                                  member.group));
        }
    }
}

std::string share_group_work(const ClassHandins& handins, const course::ClassRules& rules,
                             ClassList& list) {
    if (rules.is_group_work == false) return "";
    return GroupSharer(handins, rules, list).share();
}

}  // namespace warpschool::classroom
