#include "report/pictures/lanes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "support/text.hpp"

namespace warpschool::report {
namespace {

constexpr std::size_t kMostTimelines = 16;

bool is_on_line(const trace::WarpStep& step, int line) {
    return std::find(step.lines.begin(), step.lines.end(), line) != step.lines.end();
}

std::uint64_t idleness_of(const trace::WarpStep& step) {
    return std::uint64_t{step.instructions} * (kWarpLanes - std::popcount(step.lanes));
}

/// @param line 0 for all lines.
std::uint64_t idleness_of(const trace::WarpTimeline& timeline, int line) {
    std::uint64_t idleness = 0;
    for (const trace::WarpStep& step : timeline.steps) {
        if (line == 0 || is_on_line(step, line)) idleness += idleness_of(step);
    }
    return idleness;
}

/// The first and the end of at most `most` steps, among which the line first idles.
std::pair<std::size_t, std::size_t> steps_around(const trace::WarpTimeline& timeline, int line,
                                                 std::size_t most) {
    const std::vector<trace::WarpStep>& steps = timeline.steps;
    const auto idle = std::find_if(steps.begin(), steps.end(), [line](const auto& step) {
        return is_on_line(step, line) && idleness_of(step) > 0;
    });
    const auto place = static_cast<std::size_t>(idle - steps.begin());
    const std::size_t end = std::min(steps.size(), (place < most / 2 ? 0 : place - 1) + most);
    return {end - std::min(end, most), end};
}

std::string name_lines(const trace::WarpStep& step) {
    std::vector<std::string> ranges;
    for (std::size_t first = 0, last = 0; first < step.lines.size(); first = ++last) {
        while (last + 1 < step.lines.size() && step.lines[last + 1] - 1 == step.lines[last]) ++last;
        ranges.push_back(first == last ? std::to_string(step.lines[first])
                                       : fmt::format("{}-{}", step.lines[first], step.lines[last]));
    }
    return support::join(ranges, ",");
}

TimelineFigure figure_of_timeline(const trace::WarpTimeline& timeline, int line, const Room& room) {
    TimelineFigure figure{fmt::format("The lanes of warp {} in block {}, with time running down.",
                                      timeline.warp, timeline.block),
                          fmt::format("includes line {}", line)};
    const auto [first, end] = steps_around(timeline, line, room.timeline_rows);
    if (first > 0) figure.before = "after " + support::count_of(first, "earlier step");
    for (std::size_t i = first; i < end; ++i) {
        const trace::WarpStep& step = timeline.steps[i];
        figure.rows.push_back({name_lines(step),
                               is_on_line(step, line),
                               {step.lanes},
                               support::with_commas(step.instructions)});
    }
    if (end < timeline.steps.size() || timeline.is_cut) figure.after = "and so on";
    return figure;
}

AverageLanesFigure::Row average_of(const trace::LineCounters& line, const trace::Location& blamed) {
    const double active =
        std::min<double>(line.counters.active_lanes_per_instruction(), kWarpLanes);
    const auto lanes = static_cast<std::uint32_t>((std::uint64_t{1} << std::lround(active)) - 1);
    return {line.location.line,
            line.location.line == blamed.line,
            fmt::format("{:.1f}", active),
            {lanes},
            support::with_commas(line.counters.warp_instructions)};
}

AverageLanesFigure averages_of(const trace::Location& blamed,
                               std::vector<trace::LineCounters> lines) {
    constexpr std::size_t kMostLines = 8;
    AverageLanesFigure figure;
    const auto own = std::ranges::find(lines, blamed, &trace::LineCounters::location);
    if (own != lines.end()) figure.picked = average_of(*own, blamed);

    std::erase_if(lines, [&](const trace::LineCounters& line) {
        return line.location.file != blamed.file || line.location.line == 0 ||
               line.counters.warp_instructions == 0;
    });
    const auto weight = [&](const trace::LineCounters& line) {
        return std::pair(line.location.line == blamed.line, line.counters.warp_instructions);
    };
    std::ranges::stable_sort(lines, std::greater(), weight);
    lines.resize(std::min(lines.size(), kMostLines));
    std::map<int, AverageLanesFigure::Row> in_order;
    for (const trace::LineCounters& line : lines)
        in_order[line.location.line] = average_of(line, blamed);
    for (const auto& entry : in_order) figure.busiest.push_back(entry.second);
    return figure;
}

}  // namespace

void add_timeline(std::vector<trace::WarpTimeline>& kept, const trace::WarpTimeline& timeline) {
    if (timeline.steps.empty()) return;
    // Launches of one kernel begin on the same lines.
    const auto rival = std::find_if(kept.begin(), kept.end(), [&](const auto& other) {
        return other.file == timeline.file && other.steps[0].lines == timeline.steps[0].lines;
    });
    if (rival == kept.end()) {
        if (kept.size() < kMostTimelines) kept.push_back(timeline);
    } else if (idleness_of(timeline, 0) > idleness_of(*rival, 0)) {
        *rival = timeline;
    }
}

trace::WarpTimeline timeline_for(const trace::Location& line,
                                 const std::vector<trace::WarpTimeline>& timelines) {
    const trace::WarpTimeline* idlest = nullptr;
    std::uint64_t most = 0;
    for (const trace::WarpTimeline& timeline : timelines) {
        const std::uint64_t idleness =
            timeline.file == line.file ? idleness_of(timeline, line.line) : 0;
        if (idleness <= most) continue;
        most = idleness;
        idlest = &timeline;
    }
    return idlest == nullptr ? trace::WarpTimeline{} : *idlest;
}

Figure figure_of_lanes(const Picture& picture, const std::vector<trace::LineCounters>& lines,
                       const Room& room) {
    if (picture.timeline.steps.empty()) return averages_of(picture.location, lines);
    return figure_of_timeline(picture.timeline, picture.location.line, room);
}

}  // namespace warpschool::report
