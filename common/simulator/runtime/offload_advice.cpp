#include "simulator/runtime/offload_advice.hpp"

namespace warpschool::runtime {

trace::Finding with_offload_advice(trace::Finding finding, const std::set<std::string>& files) {
    if (finding.locations.empty() || !files.contains(finding.locations.front().file))
        return finding;
    using enum trace::FindingKind;
    switch (finding.kind) {
        case OutOfBounds: finding.advice = trace::phrase("offload.bounds-advice"); break;
        case BadPointer: finding.advice = trace::phrase("offload.pointer-advice"); break;
        case Uninitialised: finding.advice = trace::phrase("offload.unset-advice"); break;
        case Race: finding.advice = trace::phrase("offload.race-advice"); break;
        default: break;
    }
    return finding;
}

}  // namespace warpschool::runtime
