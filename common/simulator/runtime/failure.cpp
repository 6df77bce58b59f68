#include "simulator/runtime/failure.hpp"

#include "simulator/runtime/call.hpp"

namespace warpschool::runtime {

void fail(cudaError_t code) { throw Failure{code}; }

void fail(cudaError_t code, trace::FindingKind kind, trace::Phrase message, trace::Phrase advice,
          const machine::Allocation* about) {
    trace::Finding finding{kind,
                           trace::Severity::Error,
                           std::move(message),
                           {this_call().location()},
                           std::move(advice)};
    if (about != nullptr) add_history(finding, *about);
    throw Failure{code, std::move(finding)};
}

void add_history(trace::Finding& finding, const machine::Allocation& allocation) {
    if (allocation.freed_at.line != 0)
        finding.locations.push_back(noted(allocation.freed_at, phrase("line.freed")));
    add_allocation_line(finding, allocation.info);
}

}  // namespace warpschool::runtime
