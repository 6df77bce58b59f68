#include "classroom/results/records.hpp"

#include <set>

#include "classroom/results/state_file.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace warpschool::classroom {

NLOHMANN_JSON_SERIALIZE_ENUM(GradeStatus, {{GradeStatus::GraderError, "grader-error"},
                                           {GradeStatus::Missing, "missing"},
                                           {GradeStatus::Graded, "graded"},
                                           {GradeStatus::Held, "held"},
                                           {GradeStatus::Ambiguous, "ambiguous"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Platform, {{Platform::None, "none"},
                                        {Platform::Canvas, "canvas"},
                                        {Platform::Moodle, "moodle"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Dating, {{Dating::None, "none"},
                                      {Dating::File, "file"},
                                      {Dating::Arrival, "arrival"},
                                      {Dating::Commit, "commit"},
                                      {Dating::Listed, "listed"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AnswerGrade, exercise, status, reason, candidates, copy, key,
                                   judged_with, is_untouched, lies_with_lesson, copy_hash, doubt)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Version, answers, repairs, rejections, dating, time, evidence)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Handin, id, name, platform, late, upload)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Work, handin, versions, flags, digest, replaced, download)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SheetStatus, text, has_submitted, is_late, late_seconds,
                                   extended_until)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Student, id, name, row_id, aliases, group, handin, shares,
                                   participant, status)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Roll, title, exercises, handins, students)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MarkLedger, title, column, cells, unplaced_scores)

namespace fs = std::filesystem;

fs::path Records::file_of(const std::string& id) const {
    return store_.state() / "handins" / (support::hash_of(id) + ".json");
}

std::vector<Handin> Records::handins_besides(const std::vector<Handin>& known) const {
    std::set<std::string> skipped;
    for (const Handin& handin : known) skipped.insert(file_of(handin.id).filename());
    std::vector<Handin> others;
    std::error_code missing;
    for (const fs::path& file : fs::directory_iterator(store_.state() / "handins", missing)) {
        if (file.extension() == ".json" && !skipped.contains(file.filename()))
            others.push_back(read_work(file).handin);
    }
    std::sort(others.begin(), others.end(),
              [](const Handin& left, const Handin& right) { return left.id < right.id; });
    return others;
}

std::optional<Work> Records::load(const fs::path& file,
                                  const std::optional<std::string>& cure) const {
    std::optional<Work> found;
    read_state(file, cure, [&](const Json& stored) {
        Work work = stored;
        if (work.versions.empty()) throw std::out_of_range("no version");
        for (Version& version : work.versions) {
            for (AnswerGrade& answer : version.answers) {
                if (!answer.copy.empty()) answer.copy = store_.out() / answer.copy;
            }
        }
        found = std::move(work);
    });
    return found;
}

Work Records::read_work(const fs::path& file) const {
    return load(file, "It held one student's hand-in. Grade the whole class again.").value();
}

std::optional<Work> Records::work_if_whole(const std::string& id) const {
    return load(file_of(id), std::nullopt);
}

// Copies are named from the folder of results, so that it can be moved.
std::string Records::work_text(const Work& work) const {
    Json stored = work;
    for (Json& version : stored["versions"]) {
        for (Json& answer : version["answers"]) {
            const fs::path copy = answer["copy"].get<std::string>();
            answer["copy"] = copy.lexically_relative(store_.out()).string();
        }
    }
    return state_text(std::move(stored));
}

void Records::put_text(const std::string& id, const std::string& text) const {
    const fs::path file = file_of(id);
    if (!fs::exists(file) || support::read_file(file) != text)
        support::write_file_atomically(file, text);
}

Roll Records::roll() const {
    Roll roll;
    read_state(store_.state() / "class.json",
               "Remove it, and grade the whole class again with its sheet.",
               [&](const Json& stored) { stored.get_to(roll); });
    return roll;
}

void Records::put(const Roll& roll) const { write_state(store_.state() / "class.json", roll); }

MarkLedger Records::marks() const {
    MarkLedger marks;
    read_state(store_.state() / "marks.json",
               "It said which marks in the sheet are ours. Remove it, and every mark that is there "
               "will be kept.",
               [&](const Json& stored) { stored.get_to(marks); });
    return marks;
}

void Records::put(const MarkLedger& marks) const {
    write_state(store_.state() / "marks.json", marks);
}

}  // namespace warpschool::classroom
