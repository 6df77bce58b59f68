#include "simulator/observers/faults/undefined_values.hpp"

#include "simulator/observers/faults/reports.hpp"
#include "simulator/observers/names.hpp"
#include "simulator/trace/allocation_names.hpp"

namespace warpschool::observers {
namespace {

using machine::Origin;
using trace::phrase;

std::string_view key_of_use(machine::ValueUse use) {
    switch (use) {
        case machine::ValueUse::Branch: return "branch";
        case machine::ValueUse::Address: return "address";
        case machine::ValueUse::Atomic: return "atomic";
        case machine::ValueUse::Vote: return "vote";
        case machine::ValueUse::Barrier: return "barrier";
        case machine::ValueUse::Print: return "print";
        case machine::ValueUse::DeviceMemory: return "memory";
        case machine::ValueUse::Result: break;
    }
    return "result";
}

trace::FindingKind finding_kind_of(const Origin& origin) {
    return std::holds_alternative<Origin::AbsentLane>(origin.what)
               ? trace::FindingKind::WarpMask
               : trace::FindingKind::Uninitialised;
}

trace::Phrase unwritten_name(const Origin::UnwrittenMemory& memory) {
    if (memory.allocation) return allocation_name(*memory.allocation);
    return memory.shared_array ? phrase("memory.shared-array", *memory.shared_array)
                               : phrase("memory.local-array");
}

trace::Phrase unwritten_advice(const Origin::UnwrittenMemory& memory) {
    if (memory.allocation) return phrase("undefined.memory.advice");
    if (!memory.shared_array) return phrase("undefined.memory.local-advice");
    return memory.is_private_copy ? phrase("undefined.memory.copy-advice")
                                  : phrase("undefined.memory.shared-advice");
}

}  // namespace

trace::Phrase describe_origin(const Origin& origin) {
    if (const auto* memory = std::get_if<Origin::UnwrittenMemory>(&origin.what))
        return phrase("undefined.memory", thread_name(origin.thread), unwritten_name(*memory));
    if (const auto* absent = std::get_if<Origin::AbsentLane>(&origin.what))
        return phrase("undefined.shuffle", thread_name(origin.thread), absent->source);
    return phrase("undefined.variable");
}

trace::Finding describe_undefined_use(const Origin& origin, machine::ValueUse use,
                                      trace::Location used_at) {
    trace::Finding finding{finding_kind_of(origin),
                           trace::Severity::Error,
                           phrase("undefined.used", describe_origin(origin), key_of_use(use)),
                           {origin.location}};
    if (used_at.line != origin.location.line || used_at.file != origin.location.file)
        finding.locations.push_back(std::move(used_at));
    if (const auto* memory = std::get_if<Origin::UnwrittenMemory>(&origin.what)) {
        if (memory->allocation || memory->shared_array)
            finding.locations[0].note =
                phrase("undefined.memory.byte", memory->offset, memory->bytes);
        if (memory->allocation) add_allocation_line(finding, *memory->allocation);
        finding.advice = unwritten_advice(*memory);
    } else if (const auto* absent = std::get_if<Origin::AbsentLane>(&origin.what)) {
        finding.locations[0].note = phrase("undefined.shuffle.run-by", lanes_name(absent->present));
        finding.advice = phrase("undefined.shuffle.advice");
    } else {
        finding.advice = phrase("undefined.variable.advice");
    }
    return finding;
}

void report_fault(const Scene& scene, const machine::fault::UndefinedUse& undefined) {
    const FindingKey key{finding_kind_of(*undefined.origin), scene.fault.instruction};
    scene.findings.report(key, machine::lane_count(undefined.lanes), [&](trace::Finding& finding) {
        const std::uint64_t count = finding.count;
        finding = describe_undefined_use(
            *undefined.origin, undefined.use,
            scene.line(phrase("undefined.used.here", key_of_use(undefined.use), scene.thread())));
        finding.count = count;
    });
}

}  // namespace warpschool::observers
