#include "classroom/handins/contents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "classroom/text/documents.hpp"
#include "classroom/text/reading.hpp"
#include "classroom/text/words.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

constexpr std::size_t kMostNotes = 100;
constexpr std::size_t kDeepestFolder = 64;
constexpr const char* kBuiltNote = "ignored: a build made it";

/// The part of a path up to the first folder that fits; empty if there is none.
std::string folder_in(const Entry& entry, bool (*fits)(const std::string& name)) {
    std::vector<std::string> parts = support::split(entry.path, '/');
    if (entry.kind != Entry::Kind::Folder) parts.pop_back();
    const auto found = std::find_if(parts.begin(), parts.end(), fits);
    return found == parts.end() ? "" : support::join({parts.begin(), found + 1}, "/");
}

/// Some students work in the folder that they build in.
bool is_build_folder(const std::string& name) {
    return name == "build" || name.starts_with("cmake-build-");
}

/// Nobody works in these.
bool is_tools_folder(const std::string& name) {
    return is_listed(name, " CMakeFiles node_modules venv __pycache__ ");
}

/// Some rename an archive to get it past a platform that wants a source.
bool is_packed(const Entry& entry) {
    if (is_archive_name(entry.path)) return true;
    if (ending_of(entry.path) != "cu") return false;
    std::string start(4, '\0');
    std::ifstream(entry.stored).read(start.data(), 4);
    return start == "PK\3\4";
}

}  // namespace

OpenedHandin::OpenedHandin(const Handin& handin, const std::filesystem::path& scratch,
                           const Opening& opening, std::optional<Snapshot> snapshot)
    : scratch_(scratch),
      opening_(opening),
      snapshot_(snapshot),
      unpacker_(scratch_.path(), Limits{}, opening) {
    enqueue(handin.entries, {}, 0);
    visit_all();
}

void OpenedHandin::look_further() {
    if (std::exchange(is_looking_further_, true)) return;
    std::erase_if(contents_.repairs, [](const Note& note) { return note.text == kBuiltNote; });
    for (const Entry& file : std::vector(contents_.files)) open_document(file);
    open_branches();
    visit_all();
    waiting_ = std::move(put_off_);
    visit_all();
}

void OpenedHandin::note(std::vector<Note>& notes, const std::string& file,
                        const std::string& text) {
    if (notes.size() > kMostNotes || !noted_.insert(file + "\n" + text).second) return;
    notes.push_back(notes.size() < kMostNotes ? Note{file, text} : Note{"", "and more"});
}

void OpenedHandin::reject(const Entry& entry, const std::string& reason) {
    // A build leaves links and large files, which are no loss.
    if (folder_in(entry, is_build_folder).empty()) note(contents_.rejections, entry.path, reason);
}

void OpenedHandin::enqueue(std::vector<Entry> entries, const Entry& parent, int depth) {
    for (Entry& entry : entries) {
        entry.path = joined_path(parent.path, entry.path);
        if (!parent.changed.commit.empty()) entry.changed = parent.changed;
        waiting_.emplace_back(std::move(entry), depth);
    }
}

void OpenedHandin::visit_all() {
    while (!waiting_.empty()) {
        auto [entry, depth] = std::move(waiting_.front());
        waiting_.pop_front();
        visit(entry, depth);
    }
    drop_course_material();
}

void OpenedHandin::visit(const Entry& entry, int depth) {
    if (const std::string built = folder_in(entry, is_build_folder);
        !built.empty() && !is_looking_further_) {
        put_off_.emplace_back(entry, depth);
        return note(contents_.repairs, built, kBuiltNote);
    }
    if (const std::string made = folder_in(entry, is_tools_folder); !made.empty())
        return note(contents_.repairs, made, "ignored: a tool made it");
    switch (entry.kind) {
        case Entry::Kind::Rejected: return reject(entry, entry.reason);
        case Entry::Kind::Folder: return open_folder(entry, depth);
        case Entry::Kind::Clutter:
            if (last_part(entry.path).starts_with(".git")) return;
            return note(contents_.repairs, entry.path, "ignored: a tool made it");
        case Entry::Kind::File: break;
    }
    if (is_packed(entry)) return open_archive(entry, entry.stored, depth);
    contents_.files.push_back(entry);
    contents_.files.back().is_far = is_looking_further_;
    if (is_looking_further_) open_document(entry);
}

void OpenedHandin::open_folder(const Entry& folder, int depth) {
    if (folder.stored.empty()) return;  // An archive lists its files by itself.
    if (support::split(folder.path, '/').size() > kDeepestFolder)
        return reject(folder, fmt::format("it lies more than {} folders deep", kDeepestFolder));
    const bool is_bare = Repository::is_at(folder.stored);
    std::vector<Entry> entries;
    if (!is_bare) entries = list_folder(folder.stored, opening_.encoding);

    if (const std::string git = folder.stored + (is_bare ? "" : "/.git"); Repository::is_at(git)) {
        if (contents_.repository.empty()) {
            contents_.repository = git;
            repository_path_ = folder.path;
            if (snapshot_)
                return open_commit(folder, git, snapshot_->history.head_at(snapshot_->cutoff),
                                   depth);
        }
        if (entries.size() <= 1) return open_commit(folder, git, {"HEAD"}, depth);
    }
    for (std::size_t count = 0; count < entries.size(); ++count) {
        if (const std::string excess = unpacker_.count_entry(); !excess.empty()) {
            reject(folder, excess);
            entries.resize(count);
        }
    }
    enqueue(std::move(entries), folder, depth);
}

void OpenedHandin::open_commit(Entry folder, const std::string& git, const History::State& state,
                               int depth) {
    if (state.commit.empty()) return;
    const std::string exported = unpacker_.new_file();
    const std::string problem =
        Repository(git, unpacker_.new_file(), opening_.runner).export_to(state.commit, exported);
    if (!problem.empty()) return reject(folder, problem);
    folder.changed = {.time = state.time, .commit = state.commit};
    open_archive(folder, exported, depth);
}

void OpenedHandin::open_archive(const Entry& archive, const std::string& file, int depth) {
    if (depth == kDeepestArchive)
        return reject(archive, fmt::format("it lies more than {} archives deep", kDeepestArchive));
    Unpacked unpacked = unpacker_.unpack(file, last_part(archive.path));
    if (!unpacked.problem.empty()) reject(archive, unpacked.problem);
    if (!unpacked.entries.empty() && !is_looking_further_) {
        const std::string& commit = archive.changed.commit;
        note(contents_.repairs, archive.path,
             archive.kind != Entry::Kind::Folder ? "unpacked"
             : commit == "HEAD"                  ? "took the last commit"
                                                 : "took commit " + short_id(commit));
    }
    enqueue(std::move(unpacked.entries), archive, depth + 1);
}

void OpenedHandin::open_document(const Entry& document) {
    if (!is_document_name(document.path) || document.stored.empty()) return;
    if (std::filesystem::file_size(document.stored) > kLargestDocument) {
        return reject(document, fmt::format("it is larger than the limit of {} MiB",
                                            kLargestDocument >> 20U));
    }
    const auto saved = read_text(support::read_file(document.stored), opening_.encoding);
    if (!saved) return reject(document, why_unreadable(opening_.encoding));
    const std::string ending = ending_of(document.path);
    const std::optional<std::vector<Excerpt>> excerpts =
        ending == "ipynb"  ? excerpts_of_notebook(saved->text)
        : ending == "html" ? excerpts_of_page(saved->text)
                           : std::vector<Excerpt>{{"text.cu", saved->text}};
    if (!excerpts) return reject(document, "it is not a notebook that can be read");
    for (const Excerpt& excerpt : *excerpts) {
        if (excerpt.text.size() > kLargestSource || !unpacker_.count_entry().empty()) continue;
        contents_.files.push_back({.path = joined_path(document.path, excerpt.name),
                                   .stored = unpacker_.new_file(),
                                   .changed = document.changed,
                                   .is_far = true,
                                   .is_excerpt = true});
        support::write_file(contents_.files.back().stored, excerpt.text);
    }
}

void OpenedHandin::open_branches() {
    if (contents_.repository.empty()) return;
    const auto branches =
        snapshot_ ? snapshot_->history.branches_at(snapshot_->cutoff)
                  : History(Repository(contents_.repository, unpacker_.new_file(), opening_.runner),
                            {}, kNoCutoff)
                        .branches_at(kNoCutoff);
    for (const auto& [name, state] : branches) {
        const std::string shown = "branch " + readable_name(name, opening_.encoding);
        open_commit({.kind = Entry::Kind::Folder, .path = joined_path(repository_path_, shown)},
                    contents_.repository, state, 0);
    }
}

/// A copy of the course holds test answers, the tool's own CUDA, and perhaps solutions.
void OpenedHandin::drop_course_material() {
    std::vector<std::string> ours;
    for (const Entry& file : contents_.files) {
        if (last_part(file.path) != "course.toml") continue;
        for (const char* folder : {"common/", "docs/", "solutions/", "tests/"})
            ours.push_back(joined_path(parent_part(file.path), folder));
    }
    std::erase_if(contents_.files, [&](const Entry& file) {
        return std::any_of(ours.begin(), ours.end(), [&](const std::string& folder) {
            // A student may have made a solutions/ too, but not with chapters in it.
            return file.path.starts_with(folder) &&
                   (file.path.find('/', folder.size()) != std::string::npos ||
                    (folder.ends_with("docs/") && ending_of(file.path) == "ipynb"));
        });
    });
}

}  // namespace warpschool::classroom
