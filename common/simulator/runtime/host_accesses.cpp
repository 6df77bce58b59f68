#include "simulator/runtime/host_accesses.hpp"

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/failure.hpp"
#include "simulator/runtime/shared_pages.hpp"

namespace warpschool::runtime {
namespace {

trace::Finding device_memory_on_host(const trace::Phrase& who, bool writes,
                                     const machine::Allocation* near) {
    trace::Finding finding{trace::FindingKind::BadPointer,
                           trace::Severity::Error,
                           near == nullptr ? phrase("host.device-memory", who, writes)
                                           : phrase("host.device-allocation", who, writes,
                                                    allocation_name(near->info)),
                           {this_call().location()},
                           phrase("host.device-memory.advice")};
    if (near != nullptr) add_history(finding, *near);
    return finding;
}

trace::Finding freed_memory_on_host(const trace::Phrase& who, bool writes,
                                    const machine::Allocation& freed) {
    trace::Finding finding{trace::FindingKind::UseAfterFree,
                           trace::Severity::Error,
                           phrase("host.freed", who, writes, allocation_name(freed.info)),
                           {this_call().location()},
                           phrase("host.freed.advice")};
    add_history(finding, freed);
    return finding;
}

trace::Finding wild_pointer_on_host(const trace::Phrase& who, bool writes, std::uint64_t address) {
    const bool is_null = address < page_bytes();
    return {trace::FindingKind::BadPointer,
            trace::Severity::Error,
            is_null ? phrase("host.null", who, writes) : phrase("host.wild", who, writes, address),
            {this_call().location()},
            is_null ? phrase("pointer.unset-advice") : phrase("host.wild.advice")};
}

}  // namespace

link::PageTouched::Outcome HostAccesses::check(std::uint64_t address, std::uint64_t bytes,
                                               bool writes) {
    const machine::Allocation* allocation = guard_.watched_at(address);
    // A buffer may start in the part of a page that is not watched, and go on into those that are.
    if (allocation == nullptr && bytes > 1 && !memory_.is_device_address(address))
        allocation = memory_.find(address);
    if (allocation == nullptr || allocation->freed) return link::PageTouched::kNotGuarded;
    bytes = std::min(bytes, allocation->info.bytes);
    const order::HostAccess access{address - allocation->info.address, bytes, writes,
                                   this_thread().callback, this_thread().id};
    const order::Access* pending = checker_.conflict(*allocation, access);
    guard_.open(*allocation, address, bytes);
    // A host function runs beside other threads, so its page is not closed again.
    if (pending == nullptr && this_thread().callback == nullptr)
        return link::PageTouched::kHarmless;
    if (pending != nullptr) {
        guard_.open(*allocation);
        recorder_.report(checker_.describe(*allocation, *pending, access, this_call().location()));
    }
    return link::PageTouched::kStaysOpen;
}

void HostAccesses::report_bad(std::string_view call, std::uint64_t address, bool writes) {
    const trace::Phrase who = call.empty() ? phrase("host") : phrase("host.call", call);
    const machine::Allocation* allocation = memory_.find(address);
    if (memory_.is_device_address(address)) {
        recorder_.report(device_memory_on_host(who, writes, memory_.find_near(address)));
    } else if (allocation != nullptr && allocation->freed) {
        recorder_.report(freed_memory_on_host(who, writes, *allocation));
    } else {
        recorder_.report(wild_pointer_on_host(who, writes, address));
    }
}

}  // namespace warpschool::runtime
