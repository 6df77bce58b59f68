#include "classroom/results/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "judge/credit.hpp"
#include "judge/protocol/job.hpp"
#include "report/html_page.hpp"
#include "report/html_view.hpp"
#include "report/wording/wording.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

constexpr std::size_t kLongestMessage = 8'000;
constexpr std::size_t kMostFindings = 20;

std::string with_none_of(const std::vector<std::string>& folders, std::string text) {
    for (const std::string& folder : folders)
        text = support::replace_all(std::move(text), folder, "");
    return text;
}

/// So that a view looks for each file in the answer's own folder.
void keep_only_names_of_files(report::CheckResult& check) {
    const auto cut = [](std::string& file) { file = std::filesystem::path(file).filename(); };
    for (trace::Finding& finding : check.findings) {
        for (trace::Location& location : finding.locations) cut(location.file);
    }
    for (trace::LineCounters& line : check.lines) cut(line.location.file);
    for (trace::WarpTimeline& timeline : check.timelines) cut(timeline.file);
    if (check.picture) {
        cut(check.picture->location.file);
        cut(check.picture->timeline.file);
    }
}

void reword(report::CheckResult& check, const std::function<std::string(std::string)>& edit) {
    const auto edit_phrase = [&edit](trace::Phrase& phrase) {
        phrase = report::already_worded(edit(report::in_words(phrase)));
    };
    check.message = edit(std::move(check.message));
    for (trace::Finding& finding : check.findings) {
        edit_phrase(finding.message);
        edit_phrase(finding.advice);
        for (trace::Location& location : finding.locations) edit_phrase(location.note);
    }
    if (check.picture) edit_phrase(check.picture->location.note);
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

/// Most checks have counters, and a page shows those of one.
void drop_what_is_never_shown(std::vector<report::CheckResult>& checks) {
    const report::CheckResult* const shown = report::check_with_counters(checks);
    for (report::CheckResult& check : checks) {
        if (check.findings.size() > kMostFindings) check.findings.resize(kMostFindings);
        if (&check == shown) continue;
        if (!check.picture) check.lines.clear();
        check.timelines.clear();
        check.streams.reset();
    }
}

}  // namespace

std::string shortened(const std::string& text, std::size_t most) {
    if (text.size() <= most) return text;
    while (most > 0 && (text[most] & 0xC0) == 0x80) --most;
    return text.substr(0, most) + " [...]";
}

Verdict verdict_of(report::ExerciseResult result) {
    const std::filesystem::path folder = std::filesystem::path(result.file).parent_path();
    const std::vector<std::string> folders{folder.string() + "/",
                                           support::display_path(folder) + "/"};
    const std::optional<report::Aspect> failed = judge::failed_aspect(result);
    drop_what_is_never_shown(result.checks);
    for (report::CheckResult& check : result.checks) {
        keep_only_names_of_files(check);
        reword(check, [&folders](std::string text) {
            return shortened(with_none_of(folders, std::move(text)), kLongestMessage);
        });
        if (is_hidden_failure(check)) call_hidden(check);
    }
    std::string mistake = first_mistake(result.checks);
    return {result.status, failed, std::move(result.checks), std::move(mistake)};
}

Verdict without_folders(Verdict verdict, const std::vector<std::string>& folders) {
    const auto edit = [&folders](std::string text) {
        return with_none_of(folders, std::move(text));
    };
    for (report::CheckResult& check : verdict.checks) reword(check, edit);
    if (auto& rendered = verdict.rendered) {
        std::vector<std::string> escaped(folders.size());
        std::ranges::transform(folders, escaped.begin(), report::html_text);
        rendered = {edit(rendered->text), with_none_of(escaped, rendered->html)};
    }
    return verdict;
}

Verdict error_verdict(const std::string& cause) {
    return {.checks = {{judge::protocol::kCompilesCheck, report::Status::Error,
                        shortened(cause, kLongestMessage)}}};
}

}  // namespace warpschool::classroom
