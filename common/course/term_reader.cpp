#include <fmt/core.h>

#include "course/settings_file.hpp"

namespace warpschool::course {
namespace {

std::optional<double> number_at(const SettingsFile& file, const toml::table& table, const char* key,
                                double least = 0, double most = 1'000'000) {
    const toml::node* node = table.get(key);
    return node == nullptr ? std::nullopt : std::optional(file.number(*node, key, least, most));
}

LatePolicy read_late_policy(const SettingsFile& file, const toml::node& node) {
    if (!node.is_table()) file.fail(node.source(), "`late` must be a table, headed [late].");
    const toml::table& table = *node.as_table();
    file.reject_strayed_keys(table);
    file.allow_only(table,
                    {"grace_minutes", "percent", "percent_per_day", "max_days", "assume_days"});
    return {.grace_minutes = number_at(file, table, "grace_minutes").value_or(0),
            .percent = number_at(file, table, "percent", 0, 100),
            .percent_per_day = number_at(file, table, "percent_per_day", 0, 100),
            .max_days = number_at(file, table, "max_days"),
            .assume_days = number_at(file, table, "assume_days")};
}

void read_groups(const SettingsFile& file, const toml::node& node, ClassRules& rules) {
    rules.is_group_work = !node.is_boolean() || node.as_boolean()->get();
    if (node.is_table()) {
        file.reject_strayed_keys(*node.as_table());
        for (const auto& [name, members] : *node.as_table()) {
            rules.groups.push_back(
                {std::string(name.str()),
                 file.names(members, "a group must be a list of its students' ids.")});
        }
    } else if (!node.is_boolean()) {
        rules.groups_file = file.path(node, "groups");
    }
}

StudentRule read_student(const SettingsFile& file, const toml::key& who, const toml::node& node) {
    if (!node.is_table()) {
        file.fail(node.source(),
                  fmt::format("give this student a table, headed [students.\"{}\"].", who.str()));
    }
    const toml::table& table = *node.as_table();
    for (const auto& [key, value] : table) {
        if (value.is_table())
            file.fail(key.source(), "an id with a dot in it needs quotes: [students.\"a.b\"].");
    }
    file.allow_only(table, {"due", "submitted", "adjust", "score", "comment", "choose"});
    if (table.contains("adjust") && table.contains("score"))
        file.fail(table.get("adjust")->source(), "give `score` or `adjust`, not both.");
    StudentRule rule{.who = std::string(who.str()),
                     .adjust = number_at(file, table, "adjust", -1'000'000).value_or(0),
                     .score = number_at(file, table, "score")};
    if (const toml::node* value = table.get("due")) rule.due = file.moment(*value, "due");
    if (const toml::node* value = table.get("submitted"))
        rule.submitted = file.moment(*value, "submitted");
    if (const toml::node* value = table.get("comment")) rule.comment = file.text(*value, "comment");
    if (const toml::node* value = table.get("choose")) {
        rule.choose = value->is_string() ? std::vector{file.text(*value, "choose")}
                                         : file.names(*value, "`choose` must be a path or a list.");
    }
    return rule;
}

}  // namespace

void read_term(const SettingsFile& file, Settings& settings) {
    const toml::table& table = file.table();
    ClassRules& rules = settings.rules;
    if (const toml::node* node = table.get("late")) settings.late = read_late_policy(file, *node);
    if (const toml::node* node = table.get("groups")) read_groups(file, *node, rules);
    if (const toml::node* node = table.get("times")) {
        rules.times_file = file.path(*node, "times");
        if (!settings.due) file.fail(node->source(), "`times` needs the assignment's `due`.");
    }
    const toml::node* students = table.get("students");
    if (students == nullptr) return;
    if (!students->is_table())
        file.fail(students->source(), "give each student a table, as in [students.\"1234\"].");
    for (const auto& [who, node] : *students->as_table()) {
        const StudentRule& rule = rules.students.emplace_back(read_student(file, who, node));
        if (rule.submitted && !rule.due && !settings.due)
            file.fail(node.source(), "`submitted` needs the assignment's `due`.");
    }
}

}  // namespace warpschool::course
