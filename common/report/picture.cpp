#include "report/pictures/picture.hpp"

#include "report/pictures/figure.hpp"

namespace warpschool::report {

std::optional<Picture> picture_of(const trace::LineCounters& line, PictureKind kind, Sides sides) {
    if (kind == PictureKind::Lanes) {
        if (line.counters.active_lanes >= kWarpLanes * line.counters.warp_instructions)
            return std::nullopt;
        return Picture{kind, line.location};
    }
    std::optional<Picture> worst;
    for (const trace::AccessSample& sample : line.samples) {
        const bool fits = sample.is_shared == (kind == PictureKind::Banks) &&
                          (sample.is_store ? sides.stores : sides.loads);
        if (fits && sample.waste() > (worst ? worst->sample.waste() : 0))
            worst = Picture{kind, line.location, sample};
    }
    return worst;
}

}  // namespace warpschool::report
