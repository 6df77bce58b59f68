// The findings for what else stops a kernel: its own code, its stack, or a gap in the simulator.
#include "simulator/observers/faults/reports.hpp"
#include "simulator/trace/source_names.hpp"

namespace warpschool::observers {

using trace::FindingKind;
using trace::phrase;

void report_fault(const Scene& scene, const machine::fault::FailedAssert& failed) {
    scene.report_error(FindingKind::Launch, [&](trace::Finding& finding) {
        finding.message = phrase("assert.failed", failed.condition, scene.thread());
        finding.advice = phrase("assert.failed.advice");
    });
}

void report_fault(const Scene& scene, const machine::fault::Trap& /*trap*/) {
    scene.report_error(FindingKind::Launch, [&](trace::Finding& finding) {
        finding.message = phrase("trap", scene.thread());
        finding.advice = phrase("trap.advice");
    });
}

void report_fault(const Scene& scene, const machine::fault::BadTarget& /*target*/) {
    scene.report_error(FindingKind::BadPointer, [&](trace::Finding& finding) {
        finding.message = phrase("jump.no-code", scene.thread());
        finding.advice = phrase("jump.no-code.advice");
    });
}

void report_fault(const Scene& scene, const machine::fault::StackOverflow& overflow) {
    scene.report_error(FindingKind::OutOfBounds, [&](trace::Finding& finding) {
        finding.message = phrase("stack.overflow", scene.thread(), overflow.depth);
        finding.advice = phrase("stack.overflow.advice");
    });
}

void report_fault(const Scene& scene, const machine::fault::Unsupported& unsupported) {
    scene.report_error(FindingKind::Unsupported, [&](trace::Finding& finding) {
        trace::Phrase feature = phrase("unsupported.instruction", unsupported.spelling);
        for (const std::string& symbol : unsupported.symbols)
            feature = phrase("unsupported.instruction-of", feature, trace::demangle(symbol));
        finding.message = phrase("unsupported", feature);
        finding.advice = phrase("unsupported.instruction.advice");
    });
}

}  // namespace warpschool::observers
