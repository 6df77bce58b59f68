#include "classroom/handins/archive.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "classroom/handins/unpacking.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

namespace fs = std::filesystem;

/// Each hang takes its full time, and a hand-in may hold thousands of archives.
constexpr int kMostBreakdowns = 3;

/// A zip's dates are in local time, and they may decide who is late.
void show_time_zone(support::Command& command) {
    std::vector<fs::path>& readable = command.confinement->readable;
    readable.insert(readable.end(), {"/etc/localtime", "/usr/share/zoneinfo"});
    for (const char* name : {"TZ", "TZDIR"}) {
        const char* const value = std::getenv(name);
        if (value == nullptr) continue;
        command.environment[name] = value;
        const fs::path place = *value == ':' ? value + 1 : value;
        if (place.is_absolute()) readable.push_back(place);
    }
}

/// Gives a listed file its whole path. An archive may have taken the unpacker over.
/// @return Whether a sound unpacker could have listed it.
bool place_in(const fs::path& folder, Entry& entry) {
    if (entry.path.empty()) return false;
    if (entry.stored.empty())
        return entry.kind != Entry::Kind::File || !is_worth_unpacking(entry.path);
    if (entry.kind == Entry::Kind::Folder || !support::is_digits(entry.stored)) return false;
    entry.stored = folder / entry.stored;
    std::error_code missing;
    if (!fs::is_regular_file(fs::symlink_status(entry.stored, missing))) return false;
    return entry.kind != Entry::Kind::File || !is_source_name(entry.path) ||
           fs::file_size(entry.stored) <= kLargestSource;
}

}  // namespace

Unpacked Unpacker::unpack(const std::string& file, std::string_view name) {
    if (breakdowns_ == kMostBreakdowns)
        return {{}, fmt::format("the unpacker has failed on {} other archives", kMostBreakdowns)};
    const fs::path folder = fs::absolute(new_file());
    fs::create_directory(folder);
    const support::Outcome outcome = run_unpacker(file, name, folder);
    if (outcome.ending == support::Ending::Exited && outcome.code != 0)
        throw support::Fault(fmt::format("the unpacker failed: {}", support::trim(outcome.err)));
    Unpacked unpacked;
    if (const bool is_whole = read_listing(folder, unpacked); !is_whole || !outcome.succeeded()) {
        ++breakdowns_;
        unpacked.problem =
            "the unpacker " + (outcome.succeeded() ? "made no sense of it" : outcome.describe());
    }
    return unpacked;
}

support::Outcome Unpacker::run_unpacker(const std::string& file, std::string_view name,
                                        const fs::path& into) {
    // In the sandbox root has no powers, and so may be unable to read another user's file.
    const fs::path copy = fs::absolute(new_file());
    if (access(file.c_str(), R_OK) != 0) support::throw_errno("cannot read " + file);
    fs::copy_file(file, copy);
    support::Command command{
        .arguments = arguments_of({copy, std::string(name), opening_.encoding, limits_, used_}),
        .directory = into,
        .timeout = std::chrono::seconds(2 * limits_.seconds),
        .confinement = support::Confinement{
            .readable = {copy, opening_.unpacker},
            .seconds = limits_.seconds,
            .file_bytes = limits_.bytes + limits_.entries * kLongestListingLine,
            .files = limits_.entries}};
    command.arguments.insert(command.arguments.begin(), opening_.unpacker);
    show_time_zone(command);
    support::Outcome outcome = opening_.confined.run(command);
    fs::remove(copy);
    return outcome;
}

/// @return Whether it was sound to its last line.
bool Unpacker::read_listing(const fs::path& folder, Unpacked& unpacked) {
    std::ifstream listing(folder / kListingFile);
    std::vector<char> text(kLongestListingLine);
    while (listing.getline(text.data(), kLongestListingLine)) {
        std::optional<ListingLine> line = listing_line_from(text.data());
        if (!line) return false;
        if (line->entry && (!place_in(folder, *line->entry) || !count_entry().empty()))
            return false;
        used_.bytes = std::max(used_.bytes, std::min(line->used.bytes, limits_.bytes + 1));
        used_.entries = std::max(used_.entries, std::min(line->used.entries, limits_.entries));
        if (!line->entry) {
            unpacked.problem = std::move(line->problem);
            return true;
        }
        unpacked.entries.push_back(std::move(*line->entry));
    }
    return false;
}

std::string Unpacker::new_file() { return folder_ / std::to_string(serial_++); }

}  // namespace warpschool::classroom
