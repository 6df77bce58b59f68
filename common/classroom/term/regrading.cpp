#include "classroom/term/regrading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "classroom/term/student_index.hpp"
#include "support/error.hpp"

namespace warpschool::classroom {
namespace {

/// A folder that an instructor makes to grade one student again has the day's date. It is not
/// later for that if its answers are the same, or if a platform has said when they came.
void keep_earlier_date(const Work& earlier, Work& work) {
    const Version& before = earlier.versions.back();
    Version& now = work.versions.back();
    const bool was_uploaded = earlier.handin.platform != Platform::None;
    if (now.dating != Dating::Arrival || (!was_uploaded && earlier.digest != work.digest)) return;
    if (was_uploaded) work.handin = earlier.handin;
    now.dating = before.dating;
    now.time = before.time;
    now.evidence = before.evidence;
}

void refuse_groups_numbers(const Roll& roll, const ClassHandins& handins) {
    std::map<std::string, std::string> groups;  // By the number that Moodle gave them.
    std::set<std::string> participants;
    for (const Student& student : roll.students) {
        if (student.shares && !student.participant.empty()) groups[student.handin] = student.group;
        participants.insert(student.participant);
    }
    for (std::size_t place = 0; place < handins.fresh; ++place) {
        const Handin& handin = handins.all[place];
        if (handin.platform == Platform::None && groups.contains(handin.id) &&
            participants.contains(handin.id)) {
            throw support::UsageError(fmt::format(
                "{} is the number of a student, and of the group {}. Name the folder as Moodle "
                "names the group's, or by the student's address.",
                handin.id, groups.at(handin.id)));
        }
    }
}

}  // namespace

void require_fit(const Roll& roll, const ClassHandins& handins, const course::Settings& settings,
                 const std::filesystem::path& out) {
    std::set<std::string> known;
    for (const Handin& handin : handins.all) known.insert(handin.id);
    for (const std::string& id : roll.handins) {
        if (known.contains(id)) continue;
        throw support::UsageError(fmt::format(
            "{0}/state is damaged: it has lost the hand-in of {1}. Grade that again, or the whole "
            "class, or give --forget {1}.",
            out.string(), id));
    }
    if (handins.all.size() > handins.fresh && !roll.title.empty() && !settings.title.empty() &&
        roll.title != settings.title) {
        throw support::UsageError(fmt::format(
            "{} holds the grades of another assignment, \"{}\". Name a new folder for --out. If "
            "only the title is new, grade the whole class.",
            out.string(), roll.title));
    }
    refuse_groups_numbers(roll, handins);
}

bool take_over(const std::optional<Work>& earlier, Work& work, bool is_wanted) {
    if (!earlier || work.digest.empty()) return true;
    if (work.handin.upload.empty()) work.handin.upload = earlier->handin.upload;
    keep_earlier_date(*earlier, work);
    if (!std::ranges::equal(earlier->versions.back().answers, work.versions.back().answers, {},
                            &AnswerGrade::exercise, &AnswerGrade::exercise)) {
        return true;
    }
    work.replaced = earlier->replaced;
    const bool was_replaced = std::erase(work.replaced, work.digest) > 0;
    if (earlier->digest != work.digest) work.replaced.push_back(earlier->digest);
    // Where the newer one came from, the old one can only be back because somebody put it there.
    return is_wanted || !was_replaced || work.download == earlier->download;
}

void keep_earlier_lateness(const Roll& roll, const std::set<std::string>& kept, ClassList& list) {
    std::map<std::string, const SheetStatus*> earlier;
    for (const Student& student : roll.students) {
        if (kept.contains(student.handin) && !student.status.text.empty())
            earlier[student.id] = &student.status;
    }
    for (Student& student : list.students) {
        const auto found = earlier.find(student.id);
        if (found == earlier.end() ||
            (found->second->is_late == student.status.is_late &&
             found->second->late_seconds == student.status.late_seconds)) {
            continue;
        }
        list.notes.push_back(
            fmt::format("The sheet now says \"{}\" of {}, whose earlier hand-in and score stay. "
                        "Grade them again if that should count.",
                        student.status.text, who_is(student.id, student.name)));
        student.status = *found->second;
    }
}

}  // namespace warpschool::classroom
