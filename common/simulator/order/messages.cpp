#include "simulator/order/messages.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warpschool::order {
namespace {

// On an H100, a kernel saw stale data after an upload of 256 KiB, and never after one of this size.
constexpr std::uint64_t kLargestPromptUpload = 65536;

std::string_view verb_of(Effect effect) {
    switch (effect) {
        case Effect::Reads: return "reads";
        case Effect::Writes: return "writes";
        case Effect::Updates: return "atomically updates";
        case Effect::Allocates: return "allocates";
        case Effect::Frees: return "frees";
    }
    return "touches";
}

trace::Location noted(trace::Location location, std::string note) {
    location.note = std::move(note);
    return location;
}

trace::Location line_of(const Access& access) {
    return noted(access.kernel_line.value_or(access.actor->location),
                 fmt::format("{} {} it, in {}", access.actor->name, verb_of(access.effect),
                             access.actor->place));
}

void add_launch_line(trace::Finding& finding, const Access& access) {
    if (!access.kernel_line) return;
    finding.locations.push_back(
        noted(access.actor->location, access.actor->name + " is launched here"));
}

/// "cublasSetStream" for "cublasSgemm".
std::string stream_setter_of(const std::string& routine) {
    const std::string library(routine.begin(), std::ranges::find_if(routine, [](char letter) {
                                  return letter < 'a' || letter > 'z';
                              }));
    return library + (library == "cusolver" ? "DnSetStream" : "SetStream");
}

std::string advice_for_streams(const Actor& earlier, const Actor& later) {
    if (earlier.trait == Trait::StagedUpload) {
        return fmt::format(
            "From pageable memory, {} returns once it has taken the data, which may still be on "
            "its way to the device. A non-blocking stream does not wait for that. Copy with "
            "cudaMemcpyAsync in the stream that uses the data, or call cudaDeviceSynchronize "
            "after the copy.",
            earlier.name);
    }
    for (const Actor* actor : {&later, &earlier}) {
        if (actor->trait != Trait::LibraryRoutine) continue;
        return fmt::format(
            "{} runs in the stream of its handle, which is the default stream until you choose "
            "another. Call {} first, with the stream of the other work, or join the two streams "
            "with cudaEventRecord and cudaStreamWaitEvent.",
            actor->name, stream_setter_of(actor->name));
    }
    return "Work in different streams may run in either order, or at once, whatever order the host "
           "issued it in. Put both in one stream, or call cudaEventRecord after the first and "
           "cudaStreamWaitEvent before the second.";
}

}  // namespace

trace::Finding missing_dependency(const machine::Allocation& allocation, std::uint64_t offset,
                                  const Access& earlier, const Access& later) {
    trace::Finding finding{
        trace::FindingKind::StreamOrder,
        trace::Severity::Error,
        fmt::format("{} in {} {} byte {} of {} without waiting for {} in {}, which {} it",
                    later.actor->name, later.actor->place, verb_of(later.effect), offset,
                    machine::describe(allocation), earlier.actor->name, earlier.actor->place,
                    verb_of(earlier.effect)),
        {line_of(later), line_of(earlier)},
        advice_for_streams(*earlier.actor, *later.actor)};
    if (earlier.actor->trait == Trait::StagedUpload &&
        earlier.bytes.count() <= kLargestPromptUpload) {
        finding.severity = trace::Severity::Warning;
        finding.advice +=
            " A copy this small lands in time on today's cards. A larger one does not.";
    }
    if (earlier.may_be_atomic && later.may_be_atomic) {
        finding.severity = trace::Severity::Warning;
        finding.advice += " Both kernels use atomics: if those order these accesses, all is well.";
    }
    finding.conflict = {machine::describe(allocation),
                        offset,
                        {},
                        {earlier.point.operation, later.point.operation}};
    add_launch_line(finding, later);
    add_launch_line(finding, earlier);
    return finding;
}

trace::Finding missing_synchronisation(const machine::Allocation& allocation, const Access& pending,
                                       const HostAccess& host, trace::Location location) {
    const std::string_view verb = host.writes ? "writes" : "reads";
    trace::Finding finding{
        trace::FindingKind::StreamOrder,
        trace::Severity::Error,
        fmt::format("the host {} byte {} of {} without waiting for {} in {}, which {} it", verb,
                    host.offset, machine::describe(allocation), pending.actor->name,
                    pending.actor->place, verb_of(pending.effect)),
        {noted(std::move(location), fmt::format("the host {} it", verb)), line_of(pending)},
        fmt::format("{} returns before the work is done, so on a GPU {}. Wait first, with "
                    "cudaStreamSynchronize, cudaEventSynchronize or cudaDeviceSynchronize.",
                    pending.kernel_line ? "A launch" : pending.actor->name,
                    host.writes ? "the memory may change while it is still in use"
                                : "the host may see the old values")};
    finding.conflict = {machine::describe(allocation), host.offset, {}, {pending.point.operation}};
    add_launch_line(finding, pending);
    return finding;
}

trace::Finding freed_while_in_use(const machine::Allocation& allocation, const Access& pending,
                                  trace::Location location) {
    trace::Finding finding{
        trace::FindingKind::StreamOrder,
        trace::Severity::Error,
        fmt::format("the host frees {} without waiting for {} in {}, which {} it",
                    machine::describe(allocation), pending.actor->name, pending.actor->place,
                    verb_of(pending.effect)),
        {noted(std::move(location), "the host frees it"), line_of(pending)},
        "cudaFree does not wait for the device when the memory is from cudaMallocAsync. Call "
        "cudaFreeAsync in the stream that uses the memory, or cudaStreamSynchronize first."};
    add_launch_line(finding, pending);
    return finding;
}

trace::Finding overlapping_copy(const machine::Allocation& allocation, std::uint64_t offset,
                                trace::Location location) {
    return {trace::FindingKind::Api,
            trace::Severity::Error,
            fmt::format("the source and the destination of a copy overlap, at byte {} of {}",
                        offset, machine::describe(allocation)),
            {std::move(location)},
            "A GPU copies many parts at once, so it may overwrite bytes before it has read them. "
            "Copy to a second buffer, and from there to the destination."};
}

trace::Finding dangling_copy(bool is_source, trace::Location captured, trace::Location launched) {
    return {trace::FindingKind::UseAfterFree,
            trace::Severity::Error,
            fmt::format("a graph's copy {} host memory that no longer exists",
                        is_source ? "reads" : "writes"),
            {noted(std::move(captured), "the copy is captured here"),
             noted(std::move(launched), "the graph is launched here")},
            "A captured copy keeps only the address, and uses it at every launch of the graph. "
            "Keep the vector or array alive, and at the same size, until the last launch is done."};
}

void explain_lost_record(trace::Finding& finding, const LostRecord& record) {
    const bool is_one_line = record.recorded == record.replaced;
    if (!is_one_line) finding.locations.push_back(noted(record.recorded, "an event is recorded"));
    finding.locations.push_back(noted(record.replaced, "the event is recorded again"));
    finding.advice =
        "An event holds only its latest record. The second cudaEventRecord replaced the first "
        "before anything had waited for it. Wait for the event before you record it again, or "
        "give each stream an event of its own.";
}

void allow_for_host_function(trace::Finding& finding) {
    finding.severity = trace::Severity::Warning;
    finding.advice +=
        " A host function follows that work: if this thread waited for word from it, all is well.";
}

}  // namespace warpschool::order
