#include "classroom/handins/repository.hpp"

#include <unistd.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {

namespace fs = std::filesystem;

bool Repository::is_at(const fs::path& folder) {
    std::error_code missing;
    const auto type_of = [&](const fs::path& path) {
        return fs::symlink_status(path, missing).type();
    };
    return type_of(folder) == fs::file_type::directory &&
           type_of(folder / "HEAD") == fs::file_type::regular &&
           type_of(folder / "objects") == fs::file_type::directory &&
           type_of(folder / "refs") == fs::file_type::directory;
}

Repository::Repository(const fs::path& folder, fs::path scratch, support::Runner& runner)
    : view_(std::move(scratch)), runner_(runner) {
    fs::create_directories(view_);
    fs::copy_file(folder / "HEAD", view_ / "HEAD");
    // Alternates would lend it the objects of another repository.
    if (fs::exists(folder / "objects/info/alternates")) return;
    for (const char* part : {"objects", "refs", "packed-refs", "shallow"})
        fs::create_symlink(fs::absolute(folder / part), view_ / part);
    // A student's own attributes could leave files out of the export.
    support::write_file(view_ / "info/attributes", "* -export-ignore -export-subst\n");
}

support::Outcome Repository::git(std::vector<std::string> words, std::size_t output_limit) const {
    words.insert(words.begin(), {"git", "--no-replace-objects", "--git-dir", view_.string()});
    support::Command command{.arguments = std::move(words),
                             .directory = view_,
                             .timeout = std::chrono::minutes(5),
                             .output_limit = output_limit};
    for (char** setting = environ; *setting != nullptr; ++setting) {
        const std::string_view text = *setting;
        if (text.starts_with("GIT_"))
            command.environment[std::string(text.substr(0, text.find('=')))] = std::nullopt;
    }
    command.environment["GIT_CONFIG_NOSYSTEM"] = "1";
    command.environment["GIT_CONFIG_GLOBAL"] = "/dev/null";
    support::Outcome outcome = runner_.run(command);
    if (outcome.ending != support::Ending::Exited)
        throw support::Fault("git " + outcome.describe() + ".");
    return outcome;
}

std::vector<std::string> Repository::lines_from(std::vector<std::string> words) const {
    constexpr std::size_t kLongestListing = std::size_t{16} << 20U;
    const support::Outcome listed = git(std::move(words), kLongestListing);
    if (!listed.succeeded() || listed.truncated) return {};
    return support::split_lines(listed.out);
}

std::string Repository::head() const {
    return support::join(lines_from({"rev-parse", "--verify", "--quiet", "HEAD"}), "");
}

std::vector<Branch> Repository::branches() const {
    std::vector<Branch> all;
    for (const std::string& line :
         lines_from({"for-each-ref", "--sort=-committerdate",
                     "--format=%(objectname) %(refname:lstrip=2)", "refs/heads", "refs/remotes"})) {
        const std::size_t space = line.find(' ');
        if (!line.ends_with("/HEAD"))
            all.push_back({line.substr(space + 1), line.substr(0, space)});
    }
    return all;
}

std::vector<Commit> Repository::commits() const {
    const auto date = [](const std::string& text) {
        constexpr std::int64_t kYear9999 = 253'370'764'800;
        const std::int64_t seconds = support::parse_whole_number<std::int64_t>(text).value_or(0);
        return seconds > 0 && seconds < kYear9999 ? seconds : 0;
    };
    std::vector<Commit> all;
    for (const std::string& line :
         lines_from({"log", "--topo-order", "--reverse", "--format=%H,%at,%ct,%P",
                     "--ignore-missing", "--branches", "--remotes", "HEAD", "--"})) {
        const std::vector<std::string> fields = support::split(line, ',');
        Commit& commit =
            all.emplace_back(Commit{fields[0], date(fields.at(1)), date(fields.at(2))});
        if (!fields.at(3).empty()) commit.parents = support::split(fields[3], ' ');
    }
    return all;
}

std::string Repository::export_to(const std::string& commit, const std::string& file) const {
    constexpr std::size_t kLargestExport = std::size_t{64} << 20U;
    const support::Outcome exported =
        git({"archive", "--format=zip", "-1", commit + "^{tree}"}, kLargestExport);
    if (exported.truncated) return "a commit of it is larger than the limit of 64 MiB";
    if (!exported.succeeded()) return "git finds no commit in it";
    support::write_file(file, exported.out);
    return "";
}

}  // namespace warpschool::classroom
