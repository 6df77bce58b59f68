/// @file
/// How far a learner has come, kept in .warpschool/progress.json.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "course/course.hpp"

namespace warpschool::course {

/// What is remembered of one exercise.
struct Record {
    bool solved = false;  ///< The latest check of the answer passed.
    unsigned hints_seen = 0;
    std::string starter{};  ///< The hash of the starter that the answer was copied from.

    bool operator==(const Record&) const = default;
};

/// The whole of a learner's progress.
struct Progress {
    std::string current;  ///< The id that `watch` was last on; may be empty.
    std::map<std::string, Record> records;

    /// An exercise's record; a blank one if there is none.
    Record of(const Exercise& exercise) const;

    bool operator==(const Progress&) const = default;
};

/// The folder of a course that holds progress and the copies that `reset` keeps.
std::filesystem::path state_folder(const Course& course);

/// @throws support::UsageError naming the file and the cause, if it is damaged or too new.
Progress read_progress(const Course& course);

/// Reads, changes and atomically rewrites the file under a lock, so that no concurrent change is
/// lost. What this version does not know of is kept, and a damaged file is never written over.
/// @return The progress as changed.
Progress update_progress(const Course& course, const std::function<void(Progress&)>& change);

/// Progress for a command that must work in a read-only course too. From the first change that
/// cannot be saved, it is kept in memory. Thread-safe.
class ProgressKeeper {
public:
    /// @param course Must outlive it.
    explicit ProgressKeeper(const Course& course) : course_(course) {}

    /// As read_progress() and update_progress().
    Progress read() const;
    Progress update(const std::function<void(Progress&)>& change);

    /// A sentence that says why progress was not saved; empty if it was.
    std::string notice() const;

private:
    const Course& course_;
    mutable std::mutex mutex_;
    std::optional<Progress> unsaved_;
    std::string notice_;
};

/// How many of the course's exercises are solved.
std::size_t count_solved(const Course& course, const Progress& progress);

/// The first unsolved exercise from `from` on, and then from the start; null if there is none.
/// @param from An id. Anything else means the start.
const Exercise* next_unsolved(const Course& course, const Progress& progress,
                              const std::string& from);

}  // namespace warpschool::course
