#include "report/pictures/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/pictures/streams.hpp"
#include "report/wording/wording.hpp"
#include "support/text.hpp"

namespace warpschool::report {
namespace {

std::string_view verb_of(const trace::Party& party) {
    if (!party.writes) return "reads";
    return party.reads ? "updates" : "writes";
}

RaceFigure::Side side_of(const trace::Party& party, bool flows_left, bool flows_right) {
    return {fmt::format("line {} {}", party.line, verb_of(party)), in_words(party.thread),
            fmt::format("in warp {}", party.warp), flows_left, flows_right};
}

}  // namespace

std::optional<Picture> picture_of(const trace::Finding& finding, const trace::Trace& trace) {
    const trace::Conflict& conflict = finding.conflict;
    if (finding.severity != trace::Severity::Error || finding.locations.empty())
        return std::nullopt;
    std::optional<Picture> picture;
    if (conflict.parties.size() == 2) {
        picture = Picture{.kind = PictureKind::Race, .conflict = conflict};
        std::vector<trace::Party>& parties = picture->conflict.parties;
        if (!parties[0].writes) std::swap(parties[0], parties[1]);  // Data flows to the right.
    } else if (!conflict.operations.empty()) {
        picture = picture_of_streams(trace, conflict);
    }
    if (picture) picture->location = finding.locations.front();
    return picture;
}

std::vector<Picture> pictures_of_findings(const trace::Trace& trace) {
    constexpr std::size_t kMostPictures = 20;
    std::vector<Picture> pictures;
    for (const trace::Finding& finding : trace.findings) {
        if (pictures.size() == kMostPictures) break;
        if (std::optional<Picture> picture = picture_of(finding, trace))
            pictures.push_back(std::move(*picture));
    }
    return pictures;
}

bool is_of_finding(const Picture& picture) {
    return !picture.conflict.parties.empty() || !picture.conflict.operations.empty();
}

bool explains(const Picture& picture, const trace::Finding& finding) {
    const std::vector<trace::Party>& drawn = picture.conflict.parties;
    const std::vector<trace::Party>& found = finding.conflict.parties;
    const auto same_line = [](const auto& left, const auto& right) {
        return left.line == right.line;
    };
    return is_of_finding(picture) && finding.severity == trace::Severity::Error &&
           !finding.locations.empty() && picture.location == finding.locations.front() &&
           picture.conflict.operations == finding.conflict.operations &&
           std::is_permutation(drawn.begin(), drawn.end(), found.begin(), found.end(), same_line);
}

RaceFigure figure_of_race(const trace::Conflict& race) {
    const trace::Party& left = race.parties.at(0);
    const trace::Party& right = race.parties.at(1);
    return {.caption = fmt::format("Nothing orders the two, so {}.",
                                   left.writes && right.writes
                                       ? "either value may be the one that stays"
                                       : "the read may get the old value or the new"),
            .byte = "byte " + support::with_commas(race.offset),
            .memory = in_words(race.memory),
            .left = side_of(left, left.reads, left.writes),
            .right = side_of(right, right.writes, right.reads)};
}

}  // namespace warpschool::report
