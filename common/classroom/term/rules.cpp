#include "classroom/term/rules.hpp"

#include <fmt/core.h>

#include "support/error.hpp"
#include "support/moments.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

course::StudentRule with_rules(
    course::StudentRule all, std::size_t student,
    const std::multimap<std::size_t, const course::StudentRule*>& rules) {
    for (auto [each, end] = rules.equal_range(student); each != end; ++each) {
        const course::StudentRule& rule = *each->second;
        if (rule.due) all.due = rule.due;
        if (rule.submitted) all.submitted = rule.submitted;
        if (rule.score) all.score = rule.score;
        all.adjust = (rule.score ? 0 : all.adjust) + rule.adjust;
        all.comment += (all.comment.empty() || rule.comment.empty() ? "" : "\n") + rule.comment;
        all.choose.insert(all.choose.end(), rule.choose.begin(), rule.choose.end());
    }
    return all;
}

/// "lab-2-ann" for "https://example.org/class/lab-2-ann.git".
std::string without_address(const std::string& repository) {
    const std::string name = repository.substr(repository.rfind('/') + 1);
    return name.ends_with(".git") ? name.substr(0, name.size() - 4) : name;
}

}  // namespace

Rules::Rules(const course::Settings& settings, const ClassList& list, const std::string& encoding)
    : index_(list.students) {
    for (const course::StudentRule& rule : settings.rules.students) {
        const std::set<std::size_t> students = index_.students(rule.who);
        auto& rules = index_.student(rule.who) ? own_ : groups_;
        for (const std::size_t student : students) rules.emplace(student, &rule);
        if (!students.empty()) continue;
        notes_.push_back(
            fmt::format("[students.\"{}\"] fits no one student or group{}, so nothing came of it.",
                        rule.who, list.knows_class ? "" : " that handed in"));
    }
    for (std::size_t place = 0; place < list.students.size(); ++place) {
        if (list.students[place].handin.empty()) continue;
        const course::StudentRule rule = of(place);
        Terms& terms = terms_[list.students[place].handin];
        if (const auto due = rule.due ? rule.due : settings.due) terms.dues.insert(*due);
        terms.choices.insert(terms.choices.end(), rule.choose.begin(), rule.choose.end());
    }
    if (!settings.rules.times_file.empty()) read_times(settings.rules.times_file, list, encoding);
}

void Rules::read_times(const std::filesystem::path& file, const ClassList& list,
                       const std::string& encoding) {
    const Sheet sheet = read_sheet(file, {}, encoding);
    if (sheet.roster.columns(Heading::Time).empty()) {
        throw support::UsageError(sheet.name +
                                  " needs the headings `id` and `time`, and may have `commit`.");
    }
    for (const RosterRow& row : sheet.roster.students) {
        const std::string typed = sheet.cell(row, Heading::Time);
        if (typed.empty()) continue;
        const std::optional<std::int64_t> time = support::parse_moment(typed);
        if (!time) {
            throw support::UsageError(
                fmt::format("{}:{}: '{}' is not a time. Write it with the year first, as in "
                            "2027-03-01T18:00:00+01:00.",
                            sheet.name, row.row + 1, typed));
        }
        std::vector<std::string> keys = row.aliases;
        keys.insert(keys.end(), {row.id, row.name, sheet.cell(row, Heading::Group)});
        for (const std::string& key : keys) {
            const std::set<std::size_t> found = index_.students(without_address(key));
            if (found.empty()) continue;
            terms_[list.students[*found.begin()].handin].pushes.push_back(
                {*time, support::lower_case(sheet.cell(row, Heading::Commit))});
            break;
        }
    }
}

course::StudentRule Rules::of_group(std::size_t student) const {
    return with_rules({}, student, groups_);
}

course::StudentRule Rules::of(std::size_t student) const {
    return with_rules(of_group(student), student, own_);
}

Terms Rules::terms_for(const std::string& handin) const {
    const auto found = terms_.find(handin);
    return found == terms_.end() ? Terms() : found->second;
}

}  // namespace warpschool::classroom
