#include "classroom/intake.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/results/identity.hpp"
#include "classroom/term/settlement.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/moments.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

std::string why_missing(const std::string& wanted, const std::vector<const Entry*>& others,
                        const std::vector<Note>& rejections) {
    constexpr std::size_t kMostNamed = 5;
    std::vector<std::string> names;
    for (const Entry* file : others) {
        if (names.size() <= kMostNamed)
            names.push_back(names.size() < kMostNamed ? file->path : "more");
    }
    std::string reason = "There is no " + wanted;
    if (!names.empty()) reason += ", only " + support::join(names, ", ");
    return reason + (rejections.empty() ? "." : ". " + describe_rejection(rejections.front()));
}

/// The times at which a repository's state matters: when it is due, as each late day ends, and now.
std::set<std::int64_t> cutoffs_for(const Terms& terms, const course::LatePolicy& policy) {
    constexpr int kMostLateDays = 30;
    std::set<std::int64_t> cutoffs{kNoCutoff};
    for (const std::int64_t due : terms.dues) {
        cutoffs.insert(due + policy.grace_seconds());
        for (int day = 1; policy.has_price() && day <= kMostLateDays; ++day)
            cutoffs.insert(due + day * support::kSecondsInDay);
    }
    return cutoffs;
}

/// A commit that changes no answer, such as an instructor's, makes no new version.
void add_if_new(Version version, std::vector<Version>& versions) {
    const auto are_same = [](const AnswerGrade& left, const AnswerGrade& right) {
        return left.key == right.key && (!left.key.empty() || left.candidates == right.candidates);
    };
    if (versions.empty() || !std::ranges::equal(version.answers, versions.back().answers, are_same))
        versions.push_back(std::move(version));
}

void apply_choices(const std::vector<std::string>& choices, std::vector<Candidate>& candidates) {
    for (const std::string& choice : choices) {
        const auto chosen = std::ranges::find(candidates, choice, &Candidate::path);
        if (chosen == candidates.end() || candidates.size() == 1) continue;
        chosen->repairs.push_back({chosen->path, "chosen by the instructor"});
        candidates = {Candidate(*chosen)};
    }
}

void date_by(const Candidate& answer, bool has_pushes, Version& version) {
    const Changed& changed = answer.changed;
    if (changed.time <= version.time) return;
    version.time = changed.time;
    version.dating = !changed.commit.empty() ? Dating::Commit
                     : changed.is_arrival    ? Dating::Arrival
                                             : Dating::File;
    const bool is_commit = version.dating == Dating::Commit;
    version.evidence =
        fmt::format("{} {} {}.", is_commit ? "Commit " + short_id(changed.commit) : answer.path,
                    !is_commit   ? "is dated"
                    : has_pushes ? "counts as pushed at"
                                 : "is from",
                    support::describe_moment(changed.time));
}

}  // namespace

Intake::Intake(const Grading& grading, const Store& store, std::filesystem::path scratch)
    : grading_(grading), store_(store), scratch_(std::move(scratch)), opening_(grading.opening()) {
    const course::Course course = course::Course::find(grading.course_root());
    for (const course::SetExercise& set : grading.settings.exercises) {
        finders_.emplace_back(set.exercise, course, grading.settings, grading.encoding);
        identities_.push_back(judging_identity(grading.tools, set.exercise, grading.options));
    }
}

Work Intake::take(const Handin& handin, const Terms& terms) const {
    Work work{{handin.id, handin.name, handin.platform, handin.late, {}, handin.upload}};
    try {
        work.versions = versions_of(handin, terms, work);
    } catch (const std::exception& error) {
        work.versions = {
            {blank_answers(grading_.settings, GradeStatus::GraderError,
                           fmt::format("The hand-in could not be read: {}.", error.what()))}};
    }
    return work;
}

std::vector<Version> Intake::versions_of(const Handin& handin, const Terms& terms,
                                         Work& work) const {
    std::vector<std::string>& flags = work.flags;
    OpenedHandin opened(handin, scratch_, opening_);
    support::Hasher all_candidates;
    Version newest = read_version(opened, terms, all_candidates);
    work.digest = all_candidates.digest();
    // A platform's download is dated when it was made.
    if (handin.platform != Platform::None) newest.dating = Dating::None;
    if (!grading_.settings.rules.times_file.empty() && terms.pushes.empty())
        flags.emplace_back("The assignment's `times` has none for this hand-in.");

    const std::string& git = opened.contents().repository;
    if (!git.empty() && !terms.dues.empty() && handin.platform == Platform::None) {
        const support::TemporaryFolder view(scratch_);
        const History history(Repository(git, view.path() / "git", grading_.runner), terms.pushes,
                              *terms.dues.rbegin() + grading_.settings.late.grace_seconds());
        flags.insert(flags.end(), history.flags().begin(), history.flags().end());
        if (!history.empty()) {
            std::vector<Version> versions = past_versions(handin, terms, history);
            if (newest.has_work() || versions.empty()) add_if_new(std::move(newest), versions);
            return versions;
        }
        flags.emplace_back("Git finds no commit in the repository, so its dates cannot be read.");
        newest.dating = Dating::None;
    }
    if (!terms.pushes.empty()) {
        newest.dating = Dating::Listed;
        newest.time = std::ranges::max(terms.pushes, {}, &Push::time).time;
        newest.evidence = "It was handed in at " + support::describe_moment(newest.time) + ".";
    }
    return {std::move(newest)};
}

std::vector<Version> Intake::past_versions(const Handin& handin, const Terms& terms,
                                           const History& history) const {
    std::vector<Version> versions;
    std::int64_t previous = -1;
    for (const std::int64_t cutoff : cutoffs_for(terms, grading_.settings.late)) {
        if (!history.changes_between(std::exchange(previous, cutoff), cutoff)) continue;
        OpenedHandin then(handin, scratch_, opening_, Snapshot{history, cutoff});
        support::Hasher unused;
        add_if_new(read_version(then, terms, unused), versions);
    }
    return versions;
}

Version Intake::read_version(OpenedHandin& opened, const Terms& terms,
                             support::Hasher& all_candidates) const {
    Version version{blank_answers(grading_.settings, GradeStatus::Missing, "")};
    for (std::size_t exercise = 0; exercise < finders_.size(); ++exercise) {
        AnswerGrade& answer = version.answers[exercise];
        std::vector<Candidate> candidates = candidates_for(exercise, opened);
        for (const Candidate& candidate : candidates) {
            for (const SourceFile& source : candidate.sources) all_candidates.add(source.text);
        }
        apply_choices(terms.choices, candidates);
        for (const Candidate& candidate : candidates) {
            answer.candidates.push_back(candidate.path);
            date_by(candidate, !terms.pushes.empty(), version);
        }
        if (candidates.size() == 1) keep(exercise, candidates.front(), version);
        if (candidates.size() <= 1) continue;
        answer.status = GradeStatus::Ambiguous;
        answer.reason =
            fmt::format("These differ, and each could be {}: {}.", finders_[exercise].file_name(),
                        support::join(answer.candidates, ", "));
    }
    const Contents& contents = opened.contents();
    version.repairs.insert(version.repairs.begin(), contents.repairs.begin(),
                           contents.repairs.end());
    version.rejections = contents.rejections;
    explain_missing(contents, version);
    return version;
}

std::vector<Candidate> Intake::candidates_for(std::size_t exercise, OpenedHandin& opened) const {
    const CandidateFinder& finder = finders_[exercise];
    std::vector<Candidate> candidates = finder.find(opened.contents(), Reach::Near);
    if (std::ranges::all_of(candidates,
                            [&](const Candidate& each) { return finder.is_idle(each); })) {
        opened.look_further();
        candidates = finder.find(opened.contents(), Reach::Far);
    }
    return candidates;
}

// The store gives different sources different folders, so the folder's name stands for them.
std::string Intake::key_of(std::size_t exercise, const std::filesystem::path& copy) const {
    return support::Hasher()
        .add(identities_[exercise])
        .add(copy.parent_path().filename().native())
        .digest();
}

void Intake::keep(std::size_t exercise, const Candidate& chosen, Version& version) const {
    AnswerGrade& answer = version.answers[exercise];
    answer.status = GradeStatus::Graded;
    answer.copy = store_.keep(chosen.sources, scratch_);
    answer.key = key_of(exercise, answer.copy);
    answer.judged_with = check_options(grading_.options);
    answer.is_untouched = finders_[exercise].is_starter(chosen);
    answer.lies_with_lesson = chosen.lies_with_lesson;
    answer.copy_hash = hash_of_copy(answer.copy);
    answer.doubt = chosen.doubt;
    version.repairs.insert(version.repairs.end(), chosen.repairs.begin(), chosen.repairs.end());
}

/// A skipped exercise or an untouched starter earns 0 only if nothing that was handed in could be
/// its answer.
void Intake::explain_missing(const Contents& contents, Version& version) const {
    std::set<std::string> used;
    for (const AnswerGrade& answer : version.answers)
        used.insert(answer.candidates.begin(), answer.candidates.end());
    for (const Note& note : version.repairs) {
        if (note.text.starts_with(kPassedOver)) used.insert(note.file);
    }
    const bool is_course = std::ranges::any_of(
        contents.files, [](const Entry& file) { return last_part(file.path) == "course.toml"; });
    const bool any_file_may_do = !is_course && !version.has_work();
    const bool is_empty = contents.files.empty() && contents.repository.empty() &&
                          std::ranges::all_of(contents.repairs, [](const Note& note) {
                              return is_clutter_name(last_part(note.file));
                          });
    for (std::size_t exercise = 0; exercise < finders_.size(); ++exercise) {
        AnswerGrade& answer = version.answers[exercise];
        if (!answer.candidates.empty() && !answer.is_untouched) continue;
        std::vector<const Entry*> others;
        for (const Entry& file : contents.files) {
            if (!file.is_excerpt && !used.contains(file.path) &&
                (any_file_may_do || (!file.is_far && finders_[exercise].may_hold_answer(file))))
                others.push_back(&file);
        }
        if (!others.empty() || !contents.rejections.empty() || (used.empty() && !is_empty))
            answer.status = GradeStatus::Held;
        if (answer.status == GradeStatus::Graded) continue;
        answer.reason =
            why_missing((answer.is_untouched ? "work in " : "") + finders_[exercise].file_name(),
                        others, contents.rejections);
    }
}

bool Intake::resume(Work& work) const {
    bool is_stale = false;
    for (Version& version : work.versions) {
        std::vector<AnswerGrade> answers =
            blank_answers(grading_.settings, GradeStatus::Held,
                          "The hand-in was last read for other exercises. Grade it again.");
        for (std::size_t exercise = 0; exercise < answers.size(); ++exercise) {
            AnswerGrade& answer = answers[exercise];
            const auto stored =
                std::ranges::find(version.answers, answer.exercise, &AnswerGrade::exercise);
            if (stored != version.answers.end()) answer = *stored;
            if (answer.key.empty()) continue;
            if (const auto verdict = store_.verdict(answer.key);
                verdict && verdict->status != report::Status::Error) {
                is_stale = is_stale || answer.key != key_of(exercise, answer.copy);
            } else if (hash_of_copy(answer.copy) == answer.copy_hash) {
                answer.key = key_of(exercise, answer.copy);
                answer.judged_with = check_options(grading_.options);
            } else {
                answer = {
                    .exercise = answer.exercise,
                    .status = GradeStatus::GraderError,
                    .reason = "The kept copy of the answer is damaged. Grade its hand-in again."};
            }
        }
        version.answers = std::move(answers);
    }
    return is_stale;
}

}  // namespace warpschool::classroom
