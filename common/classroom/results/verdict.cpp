#include "classroom/results/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "course/hidden.hpp"
#include "judge/credit.hpp"
#include "judge/protocol/job.hpp"
#include "report/check_view.hpp"
#include "report/finding_view.hpp"
#include "report/html_page.hpp"
#include "report/html_view.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

constexpr std::size_t kLongestMessage = 8'000;
constexpr std::size_t kMostFindings = 20;
constexpr std::uintmax_t kLargestShownSource = 100'000;

/// Lines are left whole, since folders are taken out of them afterwards.
constexpr report::Style kWholeLines{.colour = false, .width = 1'000'000};

std::string shortened(const std::string& text, std::size_t most) {
    if (text.size() <= most) return text;
    while (most > 0 && (text[most] & 0xC0) == 0x80) --most;
    return text.substr(0, most) + " [...]";
}

void confine_to_folder(report::CheckResult& check, const std::filesystem::path& folder) {
    const auto confine = [&folder](trace::Location& location) {
        if (!location.file.empty())
            location.file = folder / std::filesystem::path(location.file).filename();
    };
    if (check.findings.size() > kMostFindings) check.findings.resize(kMostFindings);
    for (trace::Finding& finding : check.findings)
        std::for_each(finding.locations.begin(), finding.locations.end(), confine);
    for (trace::LineCounters& line : check.lines) confine(line.location);
    if (check.picture) confine(check.picture->location);
}

/// A compiler's first error, without its place and with no names in it.
std::string first_error(const std::string& diagnostics) {
    constexpr std::string_view kMark = "error: ";
    const std::size_t start = diagnostics.find(kMark);
    if (start == std::string::npos) return "";
    std::vector<std::string> pieces =
        support::split(diagnostics.substr(start + kMark.size(),
                                          diagnostics.find('\n', start) - start - kMark.size()),
                       '"');
    for (std::size_t quoted = 1; quoted < pieces.size(); quoted += 2) {
        if (pieces[quoted].size() > 1 || pieces[quoted].find_first_of(";,(){}[]<>") != 0)
            pieces[quoted] = "...";
    }
    return ": " + shortened(support::join(pieces, "\""), 120);
}

std::string first_mistake(const std::vector<report::CheckResult>& checks) {
    const report::CheckResult* first = nullptr;
    for (const report::CheckResult& check : checks) {
        if (check.status != report::Status::Failed) continue;
        if (first == nullptr) first = &check;
        // A fault is the cause of whatever else failed.
        for (const trace::Finding& finding : check.findings) {
            if (finding.severity == trace::Severity::Error)
                return fmt::format("has a fault: {}", name_of(finding.kind));
        }
    }
    if (first == nullptr) return "";
    if (first->name == judge::protocol::kCompilesCheck)
        return "does not compile" + first_error(first->message);
    return fmt::format("fails the check {} ({})", first->name, name_of(first->aspect));
}

/// A student's own `check` lacks the case, so no seed repeats it.
void call_hidden(report::CheckResult& check) {
    std::vector<std::string> lines = support::split_lines(check.message);
    std::erase_if(lines,
                  [](const std::string& line) { return line.starts_with("To repeat these"); });
    lines.emplace_back("This case is from a hidden check, which your copy of the checks lacks.");
    check.message = support::join(lines, "\n");
}

bool is_small_enough_to_show(const std::filesystem::path& folder) {
    std::uintmax_t bytes = 0;
    for (const auto& file : std::filesystem::directory_iterator(folder)) bytes += file.file_size();
    return bytes <= kLargestShownSource;
}

}  // namespace

Verdict verdict_of(report::ExerciseResult result) {
    const std::filesystem::path folder = std::filesystem::path(result.file).parent_path();
    const std::string prefixes[] = {folder.string() + "/", support::display_path(folder) + "/"};
    const auto without_folder = [&prefixes](std::string text) {
        for (const std::string& form : prefixes) {
            text = support::replace_all(std::move(text), form, "");
            text = support::replace_all(std::move(text), report::html_text(form), "");
        }
        return text;
    };
    result.gpu.reset();
    Verdict verdict{.status = result.status, .failed = judge::failed_aspect(result)};
    for (report::CheckResult& check : result.checks) {
        confine_to_folder(check, folder);
        check.message = shortened(without_folder(std::move(check.message)), kLongestMessage);
        const bool is_hidden =
            check.status == report::Status::Failed && course::is_hidden_name(check.file);
        if (is_hidden) call_hidden(check);
        const std::string message =
            report::with_findings(report::harmless(check.message), check.findings, kWholeLines);
        verdict.checks.push_back({check.name, check.status, check.aspect,
                                  shortened(without_folder(message), 2 * kLongestMessage),
                                  is_hidden});
    }
    verdict.mistake = first_mistake(result.checks);
    verdict.text = shortened(without_folder(report::render_checks(result.checks, kWholeLines)),
                             8 * kLongestMessage);
    verdict.html = is_small_enough_to_show(folder)
                       ? without_folder(report::html_verdict(
                             result, "in-" + support::hash_of(result.id).substr(0, 8)))
                       : report::html_block(verdict.text);
    return verdict;
}

Verdict error_verdict(const std::string& cause) {
    const std::string message = shortened(report::harmless(cause), kLongestMessage);
    return {.checks = {{judge::protocol::kCompilesCheck, report::Status::Error,
                        report::Aspect::Right, message}},
            .text = message,
            .html = report::html_block(message)};
}

}  // namespace warpschool::classroom
