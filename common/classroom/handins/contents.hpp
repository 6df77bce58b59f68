/// @file
/// Opens a hand-in: its folders, repositories and archives, to any allowed depth.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "classroom/handins/archive.hpp"
#include "classroom/handins/download.hpp"
#include "classroom/handins/history.hpp"
#include "classroom/handins/note.hpp"
#include "support/files.hpp"

namespace warpschool::classroom {

/// The files of a hand-in that could be the student's work.
struct Contents {
    std::vector<Entry> files;
    std::vector<Note> repairs;
    std::vector<Note> rejections;
    std::string repository;  ///< Its outermost `.git` on disk; empty if it has none.
};

/// A moment in the past of a hand-in's outermost repository.
struct Snapshot {
    const History& history;
    std::int64_t cutoff = kNoCutoff;
};

/// A hand-in's files, which are on disk for as long as it lives. It goes level by level, so that
/// what lies near the top is found before any limit is reached.
/// What the student got wrong is among the rejections; an exception is the machine's failure.
class OpenedHandin {
public:
    /// @param snapshot Without one, a clone's files are taken as they stand.
    OpenedHandin(const Handin& handin, const std::filesystem::path& scratch, const Opening& opening,
                 std::optional<Snapshot> snapshot = {});

    const Contents& contents() const { return contents_; }

    /// Adds what is sought only when an answer is not found at once: the files in build folders
    /// and on other branches, and the code in notebooks and typed text.
    void look_further();

private:
    using Waiting = std::deque<std::pair<Entry, int>>;

    void note(std::vector<Note>& notes, const std::string& file, const std::string& text);
    void reject(const Entry& entry, const std::string& reason);
    void enqueue(std::vector<Entry> entries, const Entry& parent, int depth);
    void visit_all();
    void visit(const Entry& entry, int depth);
    void open_folder(const Entry& folder, int depth);
    void open_commit(Entry folder, const std::string& git, const History::State& state, int depth);
    void open_archive(const Entry& archive, const std::string& file, int depth);
    void open_document(const Entry& document);
    void open_branches();
    void drop_course_material();

    support::TemporaryFolder scratch_;
    const Opening& opening_;
    std::optional<Snapshot> snapshot_;
    Unpacker unpacker_;
    Waiting waiting_;
    Waiting put_off_;
    bool is_looking_further_ = false;
    std::string repository_path_;  ///< In the hand-in.
    std::set<std::string> noted_;
    Contents contents_;
};

}  // namespace warpschool::classroom
