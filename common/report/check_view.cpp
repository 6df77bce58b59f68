#include "report/check_view.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "report/finding_view.hpp"
#include "report/pictures/findings.hpp"
#include "report/text_pictures.hpp"
#include "report/wording/wording.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::report {
namespace {

constexpr std::string_view kDetailMargin = "    ";

Tone tone_of(Status status) {
    if (status == Status::NotMeasured) return Tone::Quiet;
    return status == Status::Passed ? Tone::Good : Tone::Bad;
}

std::string_view mark_of(Status status) {
    switch (status) {
        case Status::Passed: return "ok   ";
        case Status::Failed: return "FAIL ";
        case Status::NotMeasured: return "--   ";
        case Status::Error: break;
    }
    return "ERROR";
}

/// One fault shows in several checks, each time with other sizes and threads.
std::string kind_and_place(const trace::Finding& finding) {
    const std::string place =
        finding.locations.empty() ? "" : name_location(finding.locations.front());
    return fmt::format("{} {}", name_of(finding.kind),
                       place.empty() ? in_words(finding.message) : "at " + place);
}

/// @param brief Several checks often fail from one cause, so later ones show only their first line.
std::string render_message(const CheckResult& check, bool brief, const Style& style) {
    if (check.name == "compiles") return render_diagnostics(check.message);
    const std::string message = harmless(support::trim(check.message));
    std::string text = wrap(brief ? message.substr(0, message.find('\n')) : message, style.width);
    if (check.status != Status::NotMeasured) return text;
    std::string quiet;
    for (const std::string& line : support::split_lines(text))
        quiet += style.paint(Tone::Quiet, line) + "\n";
    return quiet;
}

/// A verdict has room for one picture. That of a fault goes first, as it is the likely cause of
/// whatever else is wrong.
const CheckResult* check_to_draw(const std::vector<CheckResult>& checks) {
    const CheckResult* chosen = nullptr;
    for (const CheckResult& check : checks) {
        if (check.picture && is_of_finding(*check.picture)) return &check;
        if (check.picture && chosen == nullptr) chosen = &check;
    }
    return chosen;
}

/// @param picture The check's own, or null if it is not to be drawn.
std::string render_details(const CheckResult& check, bool brief, const Picture* picture,
                           std::set<std::string>& said, Style style) {
    style.width -= static_cast<int>(kDetailMargin.size());
    const bool repeated = !said.insert(check.message).second;
    std::string details = repeated && check.status == Status::NotMeasured
                              ? ""
                              : render_message(check, brief || repeated, style);
    if (picture != nullptr && !is_of_finding(*picture)) {
        details +=
            quote_location(picture->location, style) + render_picture(*picture, check.lines, style);
    }
    const std::set<std::string> earlier = said;
    for (const trace::Finding& finding : check.findings) {
        const std::string identity = kind_and_place(finding);
        said.insert(identity);
        details +=
            earlier.contains(identity)
                ? wrap(style.paint(Tone::Quiet, "As above: " + harmless(identity)), style.width)
                : render_finding(finding, style);
        if (picture != nullptr && explains(*picture, finding))
            details += "\n" + render_picture(*std::exchange(picture, nullptr), {}, style);
    }
    return indent(details, kDetailMargin);
}

}  // namespace

std::string render_status(Status status, const Style& style) {
    return style.paint(tone_of(status), name_of(status));
}

std::string render_checks(const std::vector<CheckResult>& checks, const Style& style,
                          Detail detail) {
    std::string text;
    std::set<std::string> said;
    std::set<Aspect> failed;
    const CheckResult* const drawn = check_to_draw(checks);
    for (const CheckResult& check : checks) {
        const bool follows_failure =
            check.status == Status::Failed && !failed.insert(check.aspect).second;
        const std::string mark =
            "  " + style.paint(tone_of(check.status), mark_of(check.status)) + " ";
        const char* remark = check.status == Status::NotMeasured ? " (not measured)" : "";
        text += wrap(harmless(check.name) + remark, style.width, mark, "        ");
        const bool brief = follows_failure && detail == Detail::FirstFailure && &check != drawn;
        const bool draws = check.picture && (&check == drawn || detail == Detail::EveryFailure);
        text += render_details(check, brief, draws ? &*check.picture : nullptr, said, style);
    }
    return text;
}

std::string render_exercise(const ExerciseResult& result, const Style& style) {
    std::string heading = style.paint(Tone::Strong, harmless(result.id) + ":") + " " +
                          render_status(result.status, style);
    if (!result.device.empty()) heading += " on the " + harmless(result.device);
    if (!result.file.empty()) heading += " (" + harmless(support::display_path(result.file)) + ")";
    std::string text = wrap(heading, style.width, "", "  ") + render_checks(result.checks, style);
    if (result.status == Status::Error) {
        text +=
            wrap("This is a fault of Warp School or of the machine, not a verdict on the answer.",
                 style.width, "  ", "  ");
    }
    if (result.gpu) {
        text +=
            wrap(fmt::format("On the {}, which does not decide the grade: {}",
                             harmless(result.gpu->name), render_status(result.gpu->status, style)),
                 style.width, "  ", "  ");
        if (result.gpu->status != Status::Passed) text += render_checks(result.gpu->checks, style);
    }
    return text;
}

std::string render_totals(const CheckReport& report, const Style& style) {
    double score = 0;
    double most = 0;
    std::size_t passed = 0;
    for (const ExerciseResult& exercise : report.exercises) {
        score += exercise.score.value_or(0);
        most += exercise.max_score;
        passed += exercise.status == Status::Passed ? 1 : 0;
    }
    return wrap(fmt::format("{} of {} passed, {:g} of {:g} points. --seed {} repeats this.", passed,
                            support::count_of(report.exercises.size(), "exercise"), score, most,
                            report.seed),
                style.width);
}

}  // namespace warpschool::report
