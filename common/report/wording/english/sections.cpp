#include "report/wording/english/sections.hpp"

namespace warpschool::report {

const Catalogue& english() {
    using namespace in_english;
    // It is never destroyed, as a program's leaks are told while it exits.
    static const auto* const catalogue = new Catalogue(catalogue_of({
        accesses(),
        barriers_and_masks(),
        hangs(),
        kernel_stops(),
        names(),
        races(),
        statuses(),
        stream_order(),
        undefined_values(),
    }));
    return *catalogue;
}

}  // namespace warpschool::report
