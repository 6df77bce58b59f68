#include "report/pictures/figure.hpp"

#include "report/pictures/accesses.hpp"
#include "report/pictures/cells.hpp"
#include "report/pictures/findings.hpp"
#include "report/pictures/lanes.hpp"
#include "report/pictures/streams.hpp"

namespace warpschool::report {

Figure figure_of(const Picture& picture, const std::vector<trace::LineCounters>& lines,
                 const Room& room) {
    switch (picture.kind) {
        case PictureKind::Lanes: return figure_of_lanes(picture, lines, room);
        case PictureKind::Race: return figure_of_race(picture.conflict);
        case PictureKind::Cells: return figure_of_cells(picture.cells, room);
        case PictureKind::Streams: return figure_of_streams(picture, room);
        case PictureKind::Sectors:
        case PictureKind::Banks: break;
    }
    return figure_of_access(picture.sample);
}

std::vector<Figure> figures_of(const trace::LineCounters& line,
                               const std::vector<trace::WarpTimeline>& timelines,
                               const Room& room) {
    std::vector<Figure> figures;
    figures.reserve(line.samples.size() + 1);
    for (const trace::AccessSample& sample : line.samples)
        figures.push_back(figure_of_access(sample));
    const Picture lanes{.location = line.location,
                        .timeline = timeline_for(line.location, timelines)};
    figures.push_back(figure_of_lanes(lanes, {line}, room));
    return figures;
}

}  // namespace warpschool::report
