#include "report/html_source.hpp"

#include <fmt/core.h>

#include "report/finding_view.hpp"
#include "report/html_page.hpp"
#include "report/html_pictures.hpp"
#include "report/wording/wording.hpp"
#include "simulator/trace/source_names.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::report {
namespace {

// In a narrow window a line's figures go below its text, each with its own label.
constexpr const char* kSourceStyleSheet = R"css(
.source { border: 1px solid var(--rule); }
.row, .row code, .source dl { font: 0.8rem/1.5 ui-monospace, monospace; }
.row { display: grid; grid-template-columns: 8ch minmax(0, 1fr) 12ch 8ch 11ch 10ch;
       padding-right: 1ch; scroll-margin-top: 4rem; }
.row span { text-align: right; }
.row span:not(.bad) { color: var(--soft); }
.row code { padding-left: 3ch; white-space: pre-wrap; position: relative; }
.head { position: sticky; top: 0; z-index: 1; align-items: end; background: var(--panel);
        border-bottom: 1px solid var(--rule); }
.source summary:hover, .source [open] > summary { background: var(--panel); }
summary code::before { content: "\25B8"; position: absolute; left: 1ch; color: var(--fill); }
.source [open] summary code::before { content: "\25BE"; }
.panel { padding: 0.1rem 0.8rem; border-block: 1px solid var(--rule); background: var(--panel); }
.source dl { display: grid; gap: 0 3ch;
             grid-template-columns: repeat(auto-fill, minmax(min(36ch, 100%), 1fr)); }
.source dl div { display: flex; justify-content: space-between; }
.source dd { margin-left: 1ch; }
@media (max-width: 50rem) {
  .head { position: static; }
  .head span ~ span, .row code ~ span:empty { display: none; }
  .row { display: flex; flex-wrap: wrap; padding-left: 6ch; }
  .row span:first-child { width: 6ch; margin-left: -6ch; }
  .row code { width: 100%; }
  .row code ~ span { margin-left: 3ch; font-size: 0.7rem; }
  .row span:nth-child(3)::after { content: " instr."; }
  .row span:nth-child(4)::after { content: " lanes"; }
  .row span:nth-child(5)::after { content: " sectors"; }
  .row span:nth-child(6)::after { content: " passes"; } }
)css";

constexpr const char* kSourceHead =
    "<div class='row head'><span>line</span><code>Pick a line with a marker to see its pictures."
    "</code><span>warp instr.</span><span>lanes active</span><span>sectors a request</span>"
    "<span>passes a request</span></div>\n";

bool is_shown_source(const std::filesystem::path& folder, const std::string& file) {
    std::error_code unreadable;
    return !trace::is_library_source(file) &&
           std::filesystem::is_regular_file(folder / file, unreadable);
}

std::string html_all_counters(const trace::Counters& counters) {
    std::string html = "<dl>";
    for (const trace::CounterField& field : trace::kCounterFields) {
        const std::uint64_t value = counters.*field.member;
        if (value != 0)
            html += fmt::format("<div><dt>{}<dd>{}</div>", field.name, support::with_commas(value));
    }
    return html + "</dl>";
}

/// The cells beside a line's text. Waste is marked with "!", not by colour alone.
std::string html_line_figures(const trace::LineCounters& line) {
    const trace::Counters& c = line.counters;
    const auto cell = [](std::uint64_t total, std::uint64_t events, bool is_waste) {
        if (events == 0) return std::string("<span></span>");
        return fmt::format("<span{}{:.1f}</span>", is_waste ? " class=bad>! " : ">",
                           static_cast<double>(total) / static_cast<double>(events));
    };
    return "<span>" + support::with_commas(c.warp_instructions) + "</span>" +
           cell(c.active_lanes, c.warp_instructions, c.active_lanes_per_instruction() <= 24) +
           cell(c.global_load_sectors + c.global_store_sectors,
                c.global_load_requests + c.global_store_requests,
                picture_of(line, PictureKind::Sectors).has_value()) +
           cell(c.shared_load_wavefronts + c.shared_store_wavefronts,
                c.shared_load_requests + c.shared_store_requests,
                picture_of(line, PictureKind::Banks).has_value());
}

}  // namespace

std::string_view HtmlSource::style_sheet() { return kSourceStyleSheet; }

void HtmlSource::add_counters(const std::vector<trace::LineCounters>& lines,
                              const std::vector<trace::WarpTimeline>& timelines) {
    for (const trace::LineCounters& line : lines) {
        if (!is_shown_source(folder_, line.location.file)) continue;
        Notes& notes = files_[line.location.file][line.location.line];
        notes.figures = html_line_figures(line);
        notes.details = html_pictures_of(line, timelines) + html_all_counters(line.counters);
    }
}

void HtmlSource::add_finding(const trace::Finding& finding, const std::string& picture) {
    std::map<std::string*, std::string> added;
    for (const trace::Location& place : finding.locations) {
        added[&files_[place.file][place.line].findings] +=
            fmt::format("<p><strong class=bad>{}, {}:</strong> {}</p>", name_of(finding.severity),
                        name_of(finding.kind),
                        html_text(in_words(place.note.empty() ? finding.message : place.note)));
    }
    for (const auto& [findings, notes] : added) *findings += notes + picture;
}

std::string HtmlSource::link_to(const trace::Location& location) {
    if (location.line <= 0 || !is_shown_source(folder_, location.file)) return {};
    int& anchor = files_[location.file][location.line].anchor;
    if (anchor == 0) anchor = ++anchors_;
    return fmt::format("<a href='#{}-{}'>{}</a>", name_, anchor,
                       html_text(name_location(location)));
}

std::string HtmlSource::html() const {
    std::string html;
    for (const auto& [file, known] : files_) {
        if (!is_shown_source(folder_, file)) continue;
        html += fmt::format("<h3>{}</h3><div class=source>{}",
                            html_text(support::display_path(file)), kSourceHead);
        int number = 0;
        for (const std::string& text : support::split_lines(support::read_file(folder_ / file))) {
            const auto notes = known.find(++number);
            html += html_line(number, text, notes == known.end() ? Notes{} : notes->second);
        }
        html += "</div>\n";
    }
    return html;
}

std::string HtmlSource::html_line(int number, const std::string& text, const Notes& notes) const {
    const std::string id = notes.anchor == 0 ? "" : fmt::format(" id={}-{}", name_, notes.anchor);
    const std::string row = fmt::format("<span{}{}</span><code>{}</code>{}",
                                        notes.findings.empty() ? ">" : " class=bad>! ", number,
                                        html_text(text), notes.figures);
    if (notes.findings.empty() && notes.details.empty())
        return fmt::format("<div class=row{}>{}</div>\n", id, row);
    return fmt::format(
        "<details{}><summary class=row{}>{}</summary><div class=panel>{}{}</div></details>\n",
        notes.anchor == 1 ? " open" : "", id, row, notes.findings, notes.details);
}

}  // namespace warpschool::report
