#include "course/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/files.hpp"

namespace warpschool::course {
namespace {

using Json = nlohmann::json;

constexpr unsigned kProgressVersion = 1;

/// The file, as it was read.
class ProgressFile {
public:
    explicit ProgressFile(const Course& course) : path_(state_folder(course) / "progress.json") {
        if (!std::filesystem::exists(path_)) return;
        try {
            document_ = Json::parse(support::read_file(path_));
        } catch (const Json::exception& error) {
            const std::string_view text = error.what();
            damaged(text.substr(text.find("] ") + 2));  // Past the library's own error code.
        }
        if (!document_.is_object() || !document_.contains("version")) damaged("it has no version");
        const auto version = field(document_, "version", Json(0U)).get<std::uint64_t>();
        if (version == 0) damaged("its version is 0");
        if (version > kProgressVersion) {
            throw support::UsageError(
                fmt::format("{} has format version {}, and this Warp School reads version {}. "
                            "Update Warp School.",
                            support::display_path(path_), version, kProgressVersion));
        }
    }

    Progress progress() const {
        Progress progress;
        progress.current = field(document_, "current", "").get<std::string>();
        const Json exercises = field(document_, "exercises", Json::object());
        for (const auto& item : exercises.items()) {
            const Json entry = field(exercises, item.key(), Json::object());
            progress.records[item.key()] = {field(entry, "solved", false).get<bool>(),
                                            field(entry, "hints_seen", 0U).get<unsigned>(),
                                            field(entry, "starter", "").get<std::string>()};
        }
        return progress;
    }

    void save(const Progress& progress) {
        document_["current"] = progress.current;
        for (const auto& [id, record] : progress.records) {
            Json& entry = document_["exercises"][id];
            entry["solved"] = record.solved;
            entry["hints_seen"] = record.hints_seen;
            entry["starter"] = record.starter;
        }
        support::write_file_atomically(path_, document_.dump(2) + "\n");
    }

private:
    /// A member, which must be of the same type as its fallback.
    Json field(const Json& object, const std::string& key, const Json& fallback) const {
        const auto found = object.find(key);
        if (found == object.end()) return fallback;
        if (found->type() != fallback.type()) {
            damaged(fmt::format("\"{}\" is not a valid {}", key, fallback.type_name()));
        }
        return *found;
    }

    [[noreturn]] void damaged(std::string_view cause) const {
        throw support::UsageError(fmt::format(
            "{} is damaged: {}.\nYour answers are safe. Mend that file, or remove it and run "
            "`warpschool check --all`.",
            support::display_path(path_), cause));
    }

    std::filesystem::path path_;
    Json document_ = {{"version", kProgressVersion}};
};

}  // namespace

Record Progress::of(const Exercise& exercise) const {
    const auto found = records.find(exercise.id);
    return found == records.end() ? Record{} : found->second;
}

std::filesystem::path state_folder(const Course& course) { return course.root() / ".warpschool"; }

Progress read_progress(const Course& course) { return ProgressFile(course).progress(); }

Progress update_progress(const Course& course, const std::function<void(Progress&)>& change) {
    const auto lock = support::FileLock::acquire(state_folder(course) / "progress.lock");
    ProgressFile file(course);
    const Progress before = file.progress();
    Progress after = before;
    change(after);
    if (after != before) file.save(after);
    return after;
}

Progress ProgressKeeper::read() const {
    const std::lock_guard lock(mutex_);
    return unsaved_ ? *unsaved_ : read_progress(course_);
}

Progress ProgressKeeper::update(const std::function<void(Progress&)>& change) {
    const std::lock_guard lock(mutex_);
    if (!unsaved_) {
        try {
            return update_progress(course_, change);
        } catch (const support::Fault& fault) {
            unsaved_ = read_progress(course_);
            notice_ = fmt::format("Your progress was not saved: {}.", fault.what());
        }
    }
    change(*unsaved_);
    return *unsaved_;
}

std::string ProgressKeeper::notice() const {
    const std::lock_guard lock(mutex_);
    return notice_;
}

std::size_t count_solved(const Course& course, const Progress& progress) {
    return std::count_if(course.exercises().begin(), course.exercises().end(),
                         [&](const Exercise& each) { return progress.of(each).solved; });
}

const Exercise* next_unsolved(const Course& course, const Progress& progress,
                              const std::string& from) {
    const std::vector<Exercise>& all = course.exercises();
    const auto start = static_cast<std::size_t>(
        std::find_if(all.begin(), all.end(),
                     [&](const Exercise& each) { return each.id == from; }) -
        all.begin());
    for (std::size_t step = 0; step < all.size(); ++step) {
        const Exercise& exercise = all[(start + step) % all.size()];
        // An optional exercise is offered on the way forward, and never sends anyone back.
        const bool behind = start < all.size() && start + step >= all.size();
        if (!progress.of(exercise).solved && !(exercise.optional && behind)) return &exercise;
    }
    return nullptr;
}

}  // namespace warpschool::course
