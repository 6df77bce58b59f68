#include "report/finding_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "report/wording/wording.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::report {
namespace {

constexpr std::string_view kNoteMargin = "      | ";

std::string source_line(const trace::Location& location, const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / location.file;
    std::error_code unreadable;
    if (location.line <= 0 || !std::filesystem::is_regular_file(file, unreadable)) return {};
    std::ifstream source(file);
    std::string line;
    for (int number = 0; number < location.line; ++number) {
        if (!std::getline(source, line)) return {};
    }
    line.erase(line.find_last_not_of(" \t\r") + 1);
    return line;
}

std::string render_place(const trace::Location& location, const Style& style) {
    const std::string quote = quote_location(location, style);
    const std::string margin = quote.empty() ? "  " : style.paint(Tone::Quiet, kNoteMargin);
    return quote + wrap(harmless(in_words(location.note)), style.width, margin, margin);
}

}  // namespace

std::string name_location(const trace::Location& location) {
    if (location.file.empty()) return {};
    const std::string file = harmless(support::display_path(location.file));
    return location.line > 0 ? fmt::format("{}:{}", file, location.line) : file;
}

std::string quote_location(const trace::Location& location, const Style& style) {
    std::string line = harmless(source_line(location, style.sources));
    if (line.empty()) return {};
    const std::string margin = style.paint(Tone::Quiet, fmt::format("{:5} | ", location.line));
    const int room = style.width - width_of(margin);
    if (width_of(line) > room) line = support::trim(line);
    // A little too long is better than cut; a generated line of thousands of columns is not.
    return margin + clip(line, std::max(room, 160)) + "\n";
}

std::string render_finding(const trace::Finding& finding, const Style& style) {
    const std::string place =
        finding.locations.empty() ? "" : name_location(finding.locations.front());
    const Tone tone = finding.severity == trace::Severity::Error ? Tone::Bad : Tone::Warning;
    std::string text = wrap(
        fmt::format("{}{} {} {}", place.empty() ? "" : style.paint(Tone::Strong, place + ":") + " ",
                    style.paint(tone, std::string(name_of(finding.severity)) + ":"),
                    harmless(in_words(finding.message)),
                    style.paint(Tone::Quiet, fmt::format("[{}]", name_of(finding.kind)))),
        style.width, "", "  ");

    for (const trace::Location& location : finding.locations) {
        const std::string name = name_location(location);
        if (&location == &finding.locations.front()) {
            text += render_place(location, style);
        } else if (name.empty()) {
            text += wrap(harmless(in_words(location.note)), style.width, "  ", "  ");
        } else {
            text +=
                wrap(name + ": " + harmless(in_words(location.note)), style.width, "  ", "    ") +
                quote_location(location, style);
        }
    }
    if (finding.count > 1)
        text += "  This happened " + support::count_of(finding.count, "time") + ".\n";
    return text + wrap(harmless(in_words(finding.advice)), style.width, "  ", "  ");
}

std::string with_findings(std::string message, const std::vector<trace::Finding>& findings,
                          const Style& style) {
    for (const trace::Finding& finding : findings) {
        if (!message.empty() && !message.ends_with('\n')) message += '\n';
        message += render_finding(finding, style);
    }
    return message;
}

std::string render_diagnostics(std::string_view diagnostics) {
    std::error_code vanished;
    const std::string here = std::filesystem::current_path(vanished).string() + "/";
    std::string text;
    for (const std::string& line : support::split_lines(diagnostics)) {
        text +=
            harmless(!vanished && line.starts_with(here) ? line.substr(here.size()) : line) + "\n";
    }
    return text;
}

}  // namespace warpschool::report
