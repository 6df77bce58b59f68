#include "simulator/order/messages.hpp"

#include <algorithm>

#include "simulator/trace/allocation_names.hpp"

namespace warpschool::order {
namespace {

using trace::phrase;

// On an H100, a kernel saw stale data after an upload of 256 KiB, and never after one of this size.
constexpr std::uint64_t kLargestPromptUpload = 65536;

std::string_view key_of(Effect effect) {
    switch (effect) {
        case Effect::Reads: return "read";
        case Effect::Writes: return "write";
        case Effect::Updates: return "update";
        case Effect::Allocates: return "allocate";
        case Effect::Frees: break;
    }
    return "free";
}

trace::Phrase actor_name(const Access& access) {
    return access.kernel_line ? phrase("order.kernel", access.actor->name)
                              : phrase("order.call", access.actor->name);
}

trace::Phrase stream_name(const Access& access) {
    return access.actor->is_in_graph ? phrase("order.graph-branch")
                                     : phrase("order.stream", access.point.stream);
}

trace::Phrase work_name(const Access& access) {
    return phrase("order.work", actor_name(access), stream_name(access));
}

trace::Location line_of(const Access& access) {
    return noted(
        access.kernel_line.value_or(access.actor->location),
        phrase("order.touches", actor_name(access), key_of(access.effect), stream_name(access)));
}

void add_launch_line(trace::Finding& finding, const Access& access) {
    if (!access.kernel_line) return;
    finding.locations.push_back(
        noted(access.actor->location, phrase("order.launched", actor_name(access))));
}

/// "cublasSetStream" for "cublasSgemm".
std::string stream_setter_of(const std::string& routine) {
    const std::string library(routine.begin(), std::ranges::find_if(routine, [](char letter) {
                                  return letter < 'a' || letter > 'z';
                              }));
    return library + (library == "cusolver" ? "DnSetStream" : "SetStream");
}

bool runs_in_handles_stream(const std::string& routine) {
    return !routine.starts_with("nccl") && !routine.starts_with("cublasLt") &&
           !routine.starts_with("cublasXt");
}

trace::Phrase advice_for_streams(const Actor& earlier, const Actor& later) {
    if (earlier.trait == Trait::StagedUpload)
        return phrase("order.streams.upload-advice", earlier.name);
    for (const Actor* actor : {&later, &earlier}) {
        if (actor->trait != Trait::LibraryRoutine || !runs_in_handles_stream(actor->name)) continue;
        return phrase("order.streams.library-advice", actor->name, stream_setter_of(actor->name));
    }
    if (earlier.is_in_graph && later.is_in_graph) return phrase("graph.order.advice");
    return phrase("order.streams.advice");
}

}  // namespace

trace::Finding missing_dependency(const machine::Allocation& allocation, std::uint64_t offset,
                                  const Access& earlier, const Access& later) {
    const trace::Phrase memory = allocation_name(allocation.info);
    trace::Finding finding{trace::FindingKind::StreamOrder,
                           trace::Severity::Error,
                           phrase("order.streams", work_name(later), key_of(later.effect), offset,
                                  memory, work_name(earlier), key_of(earlier.effect)),
                           {line_of(later), line_of(earlier)},
                           advice_for_streams(*earlier.actor, *later.actor)};
    if (earlier.actor->trait == Trait::StagedUpload &&
        earlier.bytes.count() <= kLargestPromptUpload) {
        finding.severity = trace::Severity::Warning;
        finding.advice = phrase("order.small-upload-advice", finding.advice);
    }
    if (earlier.may_be_atomic && later.may_be_atomic) {
        finding.severity = trace::Severity::Warning;
        finding.advice = phrase("order.atomics-advice", finding.advice);
    }
    finding.conflict = {memory, offset, {}, {earlier.point.operation, later.point.operation}};
    add_launch_line(finding, later);
    add_launch_line(finding, earlier);
    return finding;
}

trace::Finding missing_synchronisation(const machine::Allocation& allocation, const Access& pending,
                                       const HostAccess& host, trace::Location location) {
    const trace::Phrase memory = allocation_name(allocation.info);
    trace::Finding finding{
        trace::FindingKind::StreamOrder,
        trace::Severity::Error,
        phrase("order.host", host.writes, host.offset, memory, work_name(pending),
               key_of(pending.effect)),
        {noted(std::move(location), phrase("order.host.here", host.writes)), line_of(pending)},
        phrase("order.host.advice", pending.kernel_line.has_value(), pending.actor->name,
               host.writes)};
    finding.conflict = {memory, host.offset, {}, {pending.point.operation}};
    add_launch_line(finding, pending);
    return finding;
}

trace::Finding freed_while_in_use(const machine::Allocation& allocation, const Access& pending,
                                  trace::Location location) {
    trace::Finding finding{
        trace::FindingKind::StreamOrder,
        trace::Severity::Error,
        phrase("order.free", allocation_name(allocation.info), work_name(pending),
               key_of(pending.effect)),
        {noted(std::move(location), phrase("order.free.here")), line_of(pending)},
        phrase("order.free.advice")};
    add_launch_line(finding, pending);
    return finding;
}

trace::Finding overlapping_copy(const machine::Allocation& allocation, std::uint64_t offset,
                                trace::Location location) {
    return {trace::FindingKind::Api,
            trace::Severity::Error,
            phrase("order.overlap", offset, allocation_name(allocation.info)),
            {std::move(location)},
            phrase("order.overlap.advice")};
}

trace::Finding dangling_copy(bool is_source, trace::Location captured, trace::Location launched) {
    return {trace::FindingKind::UseAfterFree,
            trace::Severity::Error,
            phrase("order.dangling", is_source),
            {noted(std::move(captured), phrase("order.dangling.captured")),
             noted(std::move(launched), phrase("order.dangling.launched"))},
            phrase("order.dangling.advice")};
}

void explain_lost_record(trace::Finding& finding, const LostRecord& record) {
    if (record.recorded != record.replaced)
        finding.locations.push_back(noted(record.recorded, phrase("order.lost-record.first")));
    finding.locations.push_back(noted(record.replaced, phrase("order.lost-record.again")));
    finding.advice = phrase("order.lost-record.advice");
}

void allow_for_host_function(trace::Finding& finding) {
    finding.severity = trace::Severity::Warning;
    finding.advice = phrase("order.host-function-advice", finding.advice);
}

}  // namespace warpschool::order
