#include "classroom/class_run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/term/regrading.hpp"
#include "classroom/term/settlement.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

namespace fs = std::filesystem;

using support::UsageError;

/// Students do not hand in within a minute of each other, but a copy of their files is that quick.
/// @param dated How many hand-ins have only their files' dates.
bool came_at_once(std::vector<std::int64_t> arrivals, std::size_t dated) {
    constexpr std::int64_t kCopySeconds = 60;
    std::sort(arrivals.begin(), arrivals.end());
    const std::size_t half = std::max<std::size_t>(2, (dated + 1) / 2);
    for (std::size_t first = 0; first + half <= arrivals.size(); ++first) {
        if (arrivals[first + half - 1] - arrivals[first] <= kCopySeconds) return true;
    }
    return false;
}

}  // namespace

Workspace::Workspace(const Store& store, const std::string& name)
    : lock_(support::FileLock::try_acquire(store.state() / "locks" / name)),
      path_(store.state() / "scratch" / name) {
    if (!lock_)
        throw UsageError("another `grade` is at work in " + support::display_path(store.out()) +
                         ".");
    fs::remove_all(path_);
    fs::create_directories(path_);
}

Workspace::~Workspace() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

ClassRun::ClassRun(const Grading& grading, const ClassRequest& request, const Store& store,
                   const Workspace& workspace)
    : grading_(grading),
      request_(request),
      workspace_(workspace),
      records_(store),
      intake_(grading, store, workspace.path()),
      marking_(grading, store) {
    Roll roll = records_.roll();
    gather_handins(roll);
    require_fit(roll, handins_, grading.settings, grading.out);
    if (request.gradebook) open_gradebook();
    list_ = list_class(handins_, gradebook_ ? &gradebook_->sheet() : nullptr, roll.students,
                       grading.settings.rules, grading.encoding);
    rules_.emplace(grading.settings, list_, grading.encoding);
    students_named(request.overwrite, "--overwrite");
    choose_handins_to_read();
    take_in();
    keep_earlier_lateness(roll, carried_, list_);
}

Download ClassRun::open_download() const {
    if (grading_.on_progress) grading_.on_progress("opening " + request_.handins.string());
    fs::create_directory(workspace_.path() / "download");
    const auto read = [this] {
        return read_download(request_.handins, workspace_.path() / "download", grading_.out,
                             grading_.opening());
    };
    // To grade one student again, their own folder or file is enough.
    std::optional<Handin> one = as_one_handin(request_.handins, grading_.encoding);
    if (!one || !records_.has(one->id)) return read();
    try {
        Download download = read();
        if (std::ranges::any_of(download.handins,
                                [this](const Handin& each) { return records_.has(each.id); }))
            return download;
    } catch (const UsageError&) {
        return {{std::move(*one)}, {}};
    }
    return {{std::move(*one)}, {}};
}

void ClassRun::gather_handins(Roll& roll) {
    Download download = open_download();
    handins_ = {std::move(download.handins), 0, std::move(download.strays)};
    handins_.fresh = handins_.all.size();
    for (Handin& earlier : records_.handins_besides(handins_.all))
        handins_.all.push_back(std::move(earlier));
    for (const std::string& id : request_.forget) {
        const auto earlier =
            std::find_if(handins_.all.begin() + static_cast<std::ptrdiff_t>(handins_.fresh),
                         handins_.all.end(), [&](const Handin& each) { return each.id == id; });
        if (earlier != handins_.all.end()) handins_.all.erase(earlier);
        const bool is_fresh = std::ranges::count(handins_.all, id, &Handin::id) > 0;
        if (is_fresh || std::erase(roll.handins, id) +
                                std::erase_if(roll.students,
                                              [&](const Student& each) { return each.id == id; }) ==
                            0) {
            throw UsageError("--forget '" + id +
                             "' is no student of an earlier run, or is in this download too.");
        }
    }
}

fs::path ClassRun::filled_sheet_name() const {
    const fs::path& file = *request_.gradebook;
    return "gradebook" + (file.has_extension() ? file.extension().string() : ".csv");
}

void ClassRun::open_gradebook() {
    const fs::path& file = *request_.gradebook;
    for (const fs::path& ours : {filled_sheet_name(), fs::path("grades.csv")}) {
        if (std::error_code missing; fs::equivalent(file, grading_.out / ours, missing))
            throw UsageError(file.string() + " would be written over. Move it out of --out.");
    }
    gradebook_.emplace(read_sheet(file, handins_.all, grading_.encoding), grading_.settings,
                       request_.column, records_.marks());
    std::erase(handins_.strays, file.filename().string());
}

std::set<std::size_t> ClassRun::students_named(const std::vector<std::string>& names,
                                               const char* option) const {
    std::set<std::size_t> named;
    for (const std::string& name : names) {
        std::set<std::size_t> found = rules_->index().students(name);
        for (std::size_t place = 0; name == "all" && place < list_.students.size(); ++place)
            found.insert(place);
        if (found.empty())
            throw UsageError(fmt::format("{} '{}' fits no one student or group.", option, name));
        named.merge(found);
    }
    return named;
}

void ClassRun::choose_handins_to_read() {
    std::set<std::string> wanted;
    for (const std::size_t student : students_named(request_.only, "--only"))
        wanted.insert(list_.students[student].handin);
    for (std::size_t place = 0; place < handins_.fresh; ++place) {
        const std::string& id = handins_.all[place].id;
        if (request_.only.empty() || wanted.contains(id)) to_read_.insert(id);
    }
}

std::optional<std::string> ClassRun::path_chosen(const std::string& choice,
                                                 const std::string& handin) const {
    if (choice.starts_with(handin + "=")) return choice.substr(handin.size() + 1);
    const std::size_t equals = choice.find('=');
    const auto student = rules_->index().student(choice.substr(0, equals));
    if (!student || list_.students[*student].handin != handin) return std::nullopt;
    return choice.substr(equals + 1);
}

Terms ClassRun::terms_for(const std::string& handin) const {
    Terms terms = rules_->terms_for(handin);
    for (const std::string& choice : request_.choices) {
        if (const auto path = path_chosen(choice, handin)) terms.choices.push_back(*path);
    }
    return terms;
}

fs::path ClassRun::parked(const std::string& handin) const {
    return workspace_.path() / "handins" / support::hash_of(handin);
}

std::pair<Work, ClassRun::Origin> ClassRun::find_work(const Handin& handin) const {
    if (to_read_.contains(handin.id)) {
        Work work = intake_.take(handin, terms_for(handin.id));
        work.download = support::hash_of(fs::canonical(request_.handins).native());
        if (take_over(records_.work_if_whole(handin.id), work, !request_.only.empty()))
            return {std::move(work), Origin::Download};
        return {records_.work(handin.id), Origin::NewerRecord};
    }
    if (records_.has(handin.id)) return {records_.work(handin.id), Origin::Record};
    const Version unread{blank_answers(grading_.settings, GradeStatus::Held,
                                       "The hand-in has not been graded, as --only left it out.")};
    return {{handin, {unread}}, Origin::Download};
}

void ClassRun::take_in() {
    std::mutex mutex;
    std::set<std::string> unused_choices(request_.choices.begin(), request_.choices.end());
    std::vector<std::int64_t> arrivals;
    std::size_t dated_by_files = 0;
    share_out(grading_, "reading hand-ins", handins_.all.size(), [&](std::size_t place) {
        Handin& handin = handins_.all[place];
        if (list_.superseded.contains(handin.id)) return;
        auto [work, origin] = find_work(handin);
        const bool is_carried = origin != Origin::Download;
        const bool is_stale = is_carried && intake_.resume(work);
        handin.entries = std::vector<Entry>();
        marking_.add(work);
        support::write_file(parked(handin.id), records_.work_text(work));

        const std::lock_guard lock(mutex);
        if (is_carried) carried_.insert(handin.id);
        if (origin == Origin::NewerRecord) outdated_.insert(handin.id);
        stale_ += is_stale ? 1 : 0;
        const Version& newest = work.versions.back();
        if (newest.dating == Dating::Arrival) arrivals.push_back(newest.time);
        if (newest.dating == Dating::Arrival || newest.dating == Dating::File) ++dated_by_files;
        for (const std::string& choice : request_.choices) {
            const std::optional<std::string> path = path_chosen(choice, handin.id);
            if (path && (is_carried || work.has_candidate(*path))) unused_choices.erase(choice);
        }
    });
    if (!unused_choices.empty()) {
        throw UsageError("--choose '" + *unused_choices.begin() +
                         "' names no candidate. Give a student's id and one of their paths as the "
                         "class page has them, and one choice for an exercise.");
    }
    files_were_copied_ = came_at_once(std::move(arrivals), dated_by_files);
}

void ClassRun::record() const {
    Roll roll{grading_.settings.title};
    for (const course::SetExercise& set : grading_.settings.exercises)
        roll.exercises.push_back(set.exercise.id);
    for (const Student& student : list_.students) {
        if (!student.row_id.empty()) roll.students.push_back(student);
    }
    for (const Handin& handin : handins_.all) {
        if (list_.superseded.contains(handin.id)) continue;
        records_.put_text(handin.id, support::read_file(parked(handin.id)));
        roll.handins.push_back(handin.id);
    }
    records_.put(roll);
    for (const std::string& id : request_.forget) records_.forget(id);
    for (const std::string& id : list_.superseded) records_.forget(id);
}

Work ClassRun::scored_work(const std::string& handin) const {
    Work work = records_.read_work(parked(handin));
    marking_.score(work);
    return work;
}

std::vector<std::string> ClassRun::notes() const {
    std::vector<std::string> all = list_.notes;
    all.insert(all.end(), rules_->notes().begin(), rules_->notes().end());
    if (gradebook_)
        all.insert(all.end(), gradebook_->sheet().notes.begin(), gradebook_->sheet().notes.end());
    for (const std::string& id : outdated_) {
        all.push_back(
            fmt::format("This download has an older hand-in of {0} than was graded since, so the "
                        "newer one stays. To grade this one, give --only {0}.",
                        id));
    }
    if (!carried_.empty()) {
        all.push_back(fmt::format(
            "From earlier runs, and not read again: {}.{}",
            support::count_of(carried_.size(), "hand-in"),
            stale_ == 0 ? ""
                        : fmt::format(" The verdicts of {} are from other checks, another seed or "
                                      "another Warp School. Grade the whole class to renew them.",
                                      stale_)));
    }
    if (!grading_.settings.late.has_price()) return all;
    if (files_were_copied_) {
        all.emplace_back(
            "The files' dates look like those of a copy, so they cost nobody a late penalty. Copy "
            "with `cp -p`, or give `times`.");
    }
    if (!list_.knows_class && handins_.all.front().platform == Platform::Moodle)
        all.emplace_back("Only Moodle's worksheet says who was late. Give it with --gradebook.");
    return all;
}

}  // namespace warpschool::classroom
