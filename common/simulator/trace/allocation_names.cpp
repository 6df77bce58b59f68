#include "simulator/trace/allocation_names.hpp"

namespace warpschool::trace {

Phrase allocation_name(const Allocation& allocation) {
    if (!allocation.name.empty()) return phrase("memory.variable", allocation.name);
    if (allocation.location.line == 0) return phrase("memory.allocation", allocation.bytes);
    const std::string& file = allocation.location.file;
    return phrase("memory.allocation-at", allocation.bytes, file.substr(file.rfind('/') + 1),
                  allocation.location.line);
}

void add_allocation_line(Finding& finding, const Allocation& allocation) {
    if (allocation.location.line != 0)
        finding.locations.push_back(noted(allocation.location, phrase("line.allocated")));
}

}  // namespace warpschool::trace
