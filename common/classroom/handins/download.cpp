#include "classroom/handins/download.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>

#include "classroom/text/reading.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

namespace fs = std::filesystem;

/// What the name of a top-level entry says.
struct Label {
    Platform platform = Platform::None;
    std::string id;
    std::string name;
    std::string file{};  ///< The student's own name for it; empty for a folder.
    bool late = false;
};

/// NAME[_LATE]_USER_ATTACHMENT_FILE, or [LATE_]anon_USER_ATTACHMENT_FILE. Typed text and links have
/// no attachment.
std::optional<Label> canvas_label(std::string_view text) {
    const std::vector<std::string> parts = support::split(text, '_');
    for (std::size_t at = 0; at + 1 < parts.size(); ++at) {
        const bool anonymous = at > 0 && at <= 2 && parts[at - 1] == "anon";
        const bool upload = at + 2 < parts.size() && support::is_digits(parts[at + 1]);
        const bool typed = parts[at + 1] == "text.html" || parts[at + 1] == "link.html";
        if (!(support::is_digits(parts[at]) || anonymous) || !(upload || typed)) continue;
        std::vector<std::string> name(parts.begin(), parts.begin() + at);
        bool late = std::erase(name, "LATE") > 0;
        if (name.size() > 1 && name.back() == "late") {
            late = true;
            name.pop_back();
        }
        return Label{Platform::Canvas, parts[at], support::join(name, "_"),
                     support::join({parts.begin() + at + (upload ? 2 : 1), parts.end()}, "_"),
                     late};
    }
    return std::nullopt;
}

/// NAME_ID_assignsubmission_PLUGIN[_FILE]. The id is a participant's or a group's, and those who
/// are in no group have none.
std::optional<Label> moodle_label(std::string_view text) {
    constexpr std::string_view kMark = "_assignsubmission_";
    const std::size_t mark = text.find(kMark);
    if (mark == std::string_view::npos) return std::nullopt;
    const std::size_t joint = text.substr(0, mark).rfind('_');
    const std::string_view id = text.substr(joint + 1, mark - joint - 1);
    if (id.empty() || (!support::is_digits(id) && joint != std::string_view::npos))
        return std::nullopt;
    const std::string_view name = joint == std::string_view::npos ? id : text.substr(0, joint);
    const std::size_t file = text.find_first_of("_.", mark + kMark.size());
    Label label{Platform::Moodle, std::string(id), std::string(name)};
    if (file != std::string_view::npos)
        label.file = text[file] == '_' ? text.substr(file + 1) : text;
    return label;
}

std::string_view top_of(const Entry& entry) {
    return std::string_view(entry.path).substr(0, entry.path.find('/'));
}

std::string below_top(const Entry& entry) {
    return entry.path.substr(std::min(top_of(entry).size() + 1, entry.path.size()));
}

bool is_in_folder(const Entry& entry) {
    return entry.kind == Entry::Kind::Folder || top_of(entry).size() < entry.path.size();
}

std::optional<Label> platform_label(const Entry& entry) {
    if (auto label = moodle_label(top_of(entry))) return label;
    return is_in_folder(entry) ? std::nullopt : canvas_label(top_of(entry));
}

bool is_from_a_platform(const std::vector<Entry>& entries) {
    return std::any_of(entries.begin(), entries.end(),
                       [](const Entry& entry) { return platform_label(entry).has_value(); });
}

/// "ann_2027_03_lab.zip" and "bo_2027_03_lab.zip" only look like Canvas's, where a number belongs
/// to one name.
bool is_false_canvas(const std::vector<Entry>& entries) {
    std::map<std::string, std::string> names;
    std::size_t clashes = 0;
    for (const Entry& entry : entries) {
        const auto label = platform_label(entry);
        if (!label || label->platform != Platform::Canvas) continue;
        if (names.emplace(label->id, label->name).first->second != label->name) ++clashes;
    }
    return clashes >= names.size();
}

std::optional<Label> plain_label(const Entry& entry) {
    const std::string top(top_of(entry));
    if (top.empty() || top == "..") return std::nullopt;
    const bool a_notebook = ending_of(top) == "ipynb";
    const bool a_file = is_archive_name(top) || ending_of(top) == "cu" || a_notebook;
    if (is_in_folder(entry) || (entry.kind == Entry::Kind::Rejected && !a_file)) {
        const std::string id = top.ends_with(".git") ? top.substr(0, top.size() - 4) : top;
        return Label{Platform::None, id, id};
    }
    if (!a_file) return std::nullopt;
    const std::string id = without_endings(a_notebook ? top.substr(0, top.rfind('.')) : top);
    return Label{Platform::None, id, id, top};
}

void drop_top_clutter(std::vector<Entry>& entries) {
    std::erase_if(entries, [](const Entry& entry) {
        return entry.kind == Entry::Kind::Clutter && top_of(entry) == entry.path;
    });
}

std::vector<Entry> unpack_download(const std::string& file, Unpacker& unpacker) {
    Unpacked unpacked = unpacker.unpack(file, last_part(file));
    if (!unpacked.problem.empty()) {
        throw support::UsageError(support::display_path(file) + " cannot be used: " +
                                  unpacked.problem + ". Download it again, or unpack it yourself.");
    }
    return std::move(unpacked.entries);
}

/// What is inside, if all the entries are one folder or one archive.
std::vector<Entry> inside_wrapper(const std::vector<Entry>& entries, Unpacker& unpacker) {
    if (entries.empty() || platform_label(entries.front())) return {};
    const Entry& first = entries.front();
    if (entries.size() == 1 && first.kind == Entry::Kind::Folder && !first.stored.empty())
        return list_folder(first.stored, unpacker.encoding());
    if (entries.size() == 1 && first.kind == Entry::Kind::File && !is_in_folder(first) &&
        is_archive_name(first.path)) {
        Unpacked unpacked = unpacker.unpack(first.stored, first.path);
        return unpacked.problem.empty() ? std::move(unpacked.entries) : std::vector<Entry>{};
    }
    std::vector<Entry> inside;
    for (const Entry& entry : entries) {
        if (top_of(entry) != top_of(first)) return {};
        if (below_top(entry).empty()) continue;
        inside.push_back(entry);
        inside.back().path = below_top(entry);
    }
    return inside;
}

/// An archive of a folder of students has that folder at its top. One student's own folder would
/// hold a source, or a course.
bool is_a_class(const std::vector<Entry>& entries) {
    return std::none_of(entries.begin(), entries.end(),
                        [](const Entry& entry) {
                            return top_of(entry) == "answers" ||
                                   (!is_in_folder(entry) && is_source_name(entry.path));
                        }) &&
           std::any_of(entries.begin(), entries.end(), [&](const Entry& entry) {
               return plain_label(entry) && top_of(entry) != top_of(entries.front());
           });
}

std::vector<Entry> top_entries(const fs::path& place, const fs::path& skipped, Unpacker& unpacker) {
    const bool archive = !fs::is_directory(place);
    std::vector<Entry> entries =
        archive ? unpack_download(place, unpacker) : list_folder(place, unpacker.encoding());
    drop_top_clutter(entries);
    std::erase_if(entries, [&skipped](const Entry& entry) {
        std::error_code missing;
        return entry.kind == Entry::Kind::Folder && fs::equivalent(entry.stored, skipped, missing);
    });
    std::vector<Entry> inside = inside_wrapper(entries, unpacker);
    for (int depth = 0; depth < kDeepestArchive && !inside.empty(); ++depth) {
        drop_top_clutter(inside);
        if (is_from_a_platform(inside) || (archive && is_a_class(inside))) return inside;
        inside = inside_wrapper(inside, unpacker);
    }
    return entries;
}

void add_to(Handin& handin, const Label& label, Entry entry) {
    if (handin.id.empty() || handin.platform == Platform::None) {
        handin.id = label.id;
        handin.name = label.name;
        handin.platform = label.platform;
    }
    if (label.late) handin.late = "Canvas marks it as late.";
    // Typed text has no upload. Feedback is plain text, so it is best returned as a source.
    if (label.platform == Platform::Canvas && label.file != "text.html" &&
        label.file != "link.html" &&
        (handin.upload.empty() || (is_source_name(label.file) && !is_source_name(handin.upload)))) {
        handin.upload = entry.path;
    }
    entry.path = is_in_folder(entry) ? below_top(entry) : label.file;
    if (is_clutter_name(label.file)) entry.kind = Entry::Kind::Clutter;
    handin.entries.push_back(std::move(entry));
}

Entry entry_on_disk(const fs::path& place, const std::string& encoding) {
    Entry entry{.path = readable_name(place.filename().native(), encoding), .stored = place};
    struct stat status {};
    if (lstat(entry.stored.c_str(), &status) != 0)
        support::throw_errno("cannot read " + entry.stored);
    entry.changed = {.time = status.st_mtime,
                     .is_arrival = std::abs(status.st_ctime - status.st_mtime) <= 2};
    if (S_ISDIR(status.st_mode)) {
        entry.kind = Entry::Kind::Folder;
    } else if (!S_ISREG(status.st_mode)) {
        entry.reason = S_ISLNK(status.st_mode) ? "it is a link" : "it is not a plain file";
    } else if (is_source_name(entry.path)) {
        entry.reason = size_objection(status.st_size);
    }
    if (!entry.reason.empty()) entry.kind = Entry::Kind::Rejected;
    if (is_clutter_name(entry.path)) entry.kind = Entry::Kind::Clutter;
    return entry;
}

}  // namespace

std::optional<Handin> as_one_handin(const fs::path& place, const std::string& encoding) {
    Entry entry = entry_on_disk(fs::canonical(place), encoding);
    std::optional<Label> label = platform_label(entry);
    if (!label) label = plain_label(entry);
    if (!label) return std::nullopt;
    Handin handin;
    add_to(handin, *label, std::move(entry));
    return handin;
}

std::vector<Entry> list_folder(const fs::path& folder, const std::string& encoding) {
    std::vector<Entry> entries;
    for (const fs::directory_entry& found : fs::directory_iterator(folder))
        entries.push_back(entry_on_disk(found.path(), encoding));
    std::sort(entries.begin(), entries.end(),
              [](const Entry& left, const Entry& right) { return left.path < right.path; });
    return entries;
}

Download read_download(const fs::path& place, const fs::path& scratch, const fs::path& skipped,
                       const Opening& opening) {
    if (!fs::exists(place)) throw support::UsageError("there is no '" + place.string() + "'.");
    Unpacker unpacker(scratch, kDownloadLimits, opening);
    std::vector<Entry> entries = top_entries(place, skipped, unpacker);
    const bool false_canvas = is_false_canvas(entries);

    Download download;
    std::map<std::string, Handin> handins;
    for (Entry& entry : entries) {
        std::optional<Label> label = platform_label(entry);
        if (!label || (false_canvas && label->platform == Platform::Canvas))
            label = plain_label(entry);
        if (label) {
            add_to(handins[label->id], *label, std::move(entry));
        } else {
            download.strays.push_back(entry.path);
        }
    }
    if (handins.empty()) {
        throw support::UsageError(
            "'" + place.string() +
            "' holds no hand-in. Give a Canvas or Moodle download, or a folder with a folder, "
            "archive or repository for each student.");
    }
    download.handins.reserve(handins.size());
    for (auto& [id, handin] : handins) download.handins.push_back(std::move(handin));
    return download;
}

}  // namespace warpschool::classroom
