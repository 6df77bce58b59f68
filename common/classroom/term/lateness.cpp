#include "classroom/term/lateness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "support/moments.hpp"

namespace warpschool::classroom {
namespace {

double percent_for(double days, const course::LatePolicy& policy) {
    if (days > policy.max_days.value_or(days)) return 100;
    return std::min(100.0, policy.percent.value_or(0) + days * policy.percent_per_day.value_or(0));
}

Lateness late_by(std::int64_t seconds, const std::string& evidence,
                 const course::LatePolicy& policy) {
    if (seconds <= policy.grace_seconds()) return {};
    const double days = std::ceil(static_cast<double>(seconds) / support::kSecondsInDay);
    return {fmt::format("{} That is {} late.", evidence, support::describe_duration(seconds)),
            percent_for(days, policy)};
}

/// A platform knows its own due time, and nothing of an extension in the assignment's file.
Lateness by_platform(const std::string& evidence, std::int64_t seconds, const Standing& standing) {
    const course::LatePolicy& policy = standing.settings.late;
    const std::optional<std::int64_t>& extended = standing.rule.due;
    if (seconds > 0 && !extended) return late_by(seconds, evidence, policy);
    // Moodle counts from its own extension, of which only the day is known.
    if (const std::int64_t until = standing.student.status.extended_until;
        seconds > 0 && until > 0) {
        return late_by(
            seconds - (*extended > until ? *extended - until + support::kSecondsInDay : 0),
            evidence, policy);
    }
    if (seconds > 0 && standing.settings.due)
        return late_by(seconds - (*extended - *standing.settings.due), evidence, policy);
    if (extended) {
        if (standing.now <= *extended) return {};
        return {.flag = evidence + " It is taken to be within their extension."};
    }
    if (policy.assume_days) return {evidence, percent_for(std::ceil(*policy.assume_days), policy)};
    const bool needs_time =
        policy.percent_per_day || policy.max_days || (policy.percent && policy.grace_minutes > 0);
    return {evidence, needs_time ? std::nullopt : std::optional(policy.percent.value_or(0))};
}

}  // namespace

Lateness lateness_of(const Version& version, const Work& work, const Standing& standing) {
    const auto& [student, rule, settings, now, files_were_copied] = standing;
    const std::optional<std::int64_t> due = rule.due ? rule.due : settings.due;
    if (due && rule.submitted) {
        return late_by(*rule.submitted - *due,
                       "It was handed in at " + support::describe_moment(*rule.submitted) + ".",
                       settings.late);
    }
    const bool is_files = version.dating == Dating::File || version.dating == Dating::Arrival;
    const bool sheet_knows = student.status.is_late || student.status.has_submitted;
    if (due && version.dating != Dating::None && !(is_files && sheet_knows)) {
        Lateness lateness = late_by(version.time - *due, version.evidence, settings.late);
        if (version.dating == Dating::Arrival && files_were_copied) lateness.percent = 0;
        return lateness;
    }
    if (student.status.is_late) {
        return by_platform("The sheet says: " + student.status.text + ".",
                           student.status.late_seconds, standing);
    }
    return work.handin.late.empty() ? Lateness() : by_platform(work.handin.late, 0, standing);
}

}  // namespace warpschool::classroom
