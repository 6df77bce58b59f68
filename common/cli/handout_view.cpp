#include "cli/handout_view.hpp"

#include <fmt/core.h>

#include <map>
#include <vector>

#include "support/text.hpp"

namespace warpschool::cli {
namespace {

std::string render_shipped(const course::Handout& handout) {
    std::string exercises;
    std::string others;
    std::size_t tool_files = 0;
    std::size_t manual_files = 0;
    std::size_t revised_pages = 0;
    for (const auto& [place, file] : handout.files.files()) {
        const std::filesystem::path top = *place.begin();
        const auto note = handout.notes.find(place);
        const bool has_note = note != handout.notes.end();
        if (top == "common") {
            ++tool_files;
        } else if (top == "docs") {
            ++manual_files;
            revised_pages += has_note ? 1 : 0;
        } else {
            (top == "chapters" || top == "tests" ? exercises : others) +=
                fmt::format("  {}{}\n", place.string(), has_note ? "  (" + note->second + ")" : "");
        }
    }
    return fmt::format(
        "{}{}  common/  (the tool's source, {})\n  docs/  (the learners' manual, {}{})\n",
        exercises, others, support::count_of(tool_files, "file"),
        support::count_of(manual_files, "file"),
        revised_pages == 0
            ? ""
            : fmt::format("; rows about other exercises are taken from {}", revised_pages));
}

std::string render_held_back(const course::Remarks& held_back, std::size_t other_exercises) {
    std::map<std::string, std::vector<std::string>> by_reason;
    for (const auto& [place, clause] : held_back) by_reason[clause].push_back(place.string());
    std::string text;
    for (const auto& [clause, places] : by_reason) {
        text += fmt::format("  What {}:\n    {}\n", clause, support::join(places, "\n    "));
    }
    if (other_exercises > 0) {
        text += fmt::format("  What is not set:\n    {}\n",
                            support::count_of(other_exercises, "other exercise"));
    }
    return text;
}

}  // namespace

std::string render_handout(const course::Handout& handout, std::size_t other_exercises,
                           const report::Style& style) {
    return fmt::format("{}\n{}\n{}\n{}\n", style.paint(report::Tone::Strong, "Handed out"),
                       report::harmless(render_shipped(handout)),
                       style.paint(report::Tone::Strong, "Held back"),
                       report::harmless(render_held_back(handout.held_back, other_exercises)));
}

}  // namespace warpschool::cli
