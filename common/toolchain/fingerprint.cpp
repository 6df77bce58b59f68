#include "toolchain/fingerprint.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cctype>
#include <chrono>
#include <set>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/sandbox.hpp"
#include "support/text.hpp"

namespace warpschool::toolchain {
namespace {

namespace fs = std::filesystem;

/// Skips spaces and block comments.
std::string_view skip_blank(std::string_view text) {
    while ((text = support::trim(text)).starts_with("/*")) {
        const std::size_t end = text.find("*/", 2);
        text = end == std::string_view::npos ? "" : text.substr(end + 2);
    }
    return text;
}

/// What follows each `#include` and `__has_include(` of a file.
std::vector<std::string> include_operands(std::string text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    text = support::replace_all(support::replace_all(std::move(text), "\\\r\n", ""), "\\\n", "");
    std::vector<std::string> operands;
    for (const std::string& line : support::split(support::replace_all(text, "\r", "\n"), '\n')) {
        std::string_view rest = skip_blank(line);
        if (!rest.starts_with('#')) continue;
        rest = skip_blank(rest.substr(1));
        if (rest.starts_with("include")) {
            operands.emplace_back(
                skip_blank(rest.substr(rest.starts_with("include_next") ? 12 : 7)));
            continue;
        }
        constexpr std::string_view kTest = "__has_include";
        for (std::size_t at = 0; (at = rest.find(kTest)) != std::string_view::npos;) {
            rest = skip_blank(rest.substr(at + kTest.size()));
            if (rest.starts_with('(')) operands.emplace_back(skip_blank(rest.substr(1)));
        }
    }
    return operands;
}

class IncludeWalk {
public:
    IncludeWalk(const std::vector<fs::path>& folders, const std::vector<std::string>& only_within)
        : folders_(folders), only_within_(only_within) {}

    void visit(const fs::path& file) {
        std::error_code unresolved;
        const fs::path folder = fs::canonical(file.parent_path(), unresolved);
        if (!seen_.insert((folder / file.filename()).string()).second) return;
        files_.push_back(file);
        stamps_.add(stamp_of(file));
        std::string text = support::read_file(file);
        content_.add(file.string()).add(text);
        stamps_.add(text);  // Some file systems keep times only to the second.
        for (const std::string& operand : include_operands(std::move(text)))
            follow(operand, folder);
    }

    Fingerprint result() const { return {content_.digest(), stamps_.digest(), files_}; }

private:
    void follow(const std::string& operand, const fs::path& own_folder) {
        const bool quoted = operand.starts_with('"');
        if (!quoted && !operand.starts_with('<')) {
            // Only the preprocessor knows this header, so no earlier build can be trusted.
            const auto now = std::chrono::system_clock::now().time_since_epoch().count();
            content_.add(fmt::format("{} {}", getpid(), now));
            return;
        }
        const std::string name = operand.substr(1, operand.find(quoted ? '"' : '>', 1) - 1);
        if (quoted || name.starts_with('/')) visit_if_present(own_folder / name);
        for (const fs::path& folder : folders_) visit_if_present(folder / name);
    }

    void visit_if_present(const fs::path& file) {
        std::error_code missing;
        if (!fs::is_regular_file(file, missing) || access(file.c_str(), R_OK) != 0) return;
        if (only_within_.empty() || support::lies_within(file, only_within_)) visit(file);
    }

    const std::vector<fs::path>& folders_;
    const std::vector<std::string>& only_within_;
    std::set<std::string> seen_;
    std::vector<fs::path> files_;
    support::Hasher content_;
    support::Hasher stamps_;
};

}  // namespace

std::string stamp_of(const fs::path& file) {
    struct stat status {};
    if (stat(file.c_str(), &status) != 0) return {};
    std::error_code vanished;
    return fmt::format("{} {} {}.{}", fs::canonical(file, vanished).string(), status.st_size,
                       status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

Fingerprint fingerprint_of(const std::vector<fs::path>& sources,
                           const std::vector<fs::path>& include_folders,
                           const std::vector<std::string>& only_within) {
    IncludeWalk walk(include_folders, only_within);
    try {
        for (const fs::path& source : sources) {
            if (fs::exists(source) && !fs::is_regular_file(source)) {
                throw support::UsageError(source.string() + " is not a file.");
            }
            walk.visit(source);
        }
    } catch (const support::Fault& unreadable) {
        throw support::UsageError(unreadable.what());
    }
    return walk.result();
}

}  // namespace warpschool::toolchain
