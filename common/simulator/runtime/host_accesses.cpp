#include "simulator/runtime/host_accesses.hpp"

#include <fmt/core.h>
#include "simulator/runtime/call.hpp"
#include "simulator/runtime/failure.hpp"
#include "simulator/runtime/shared_pages.hpp"

namespace warpschool::runtime {
namespace {

trace::Finding device_memory_on_host(const std::string& who, const machine::Allocation* near) {
    trace::Finding finding{
        trace::FindingKind::BadPointer,
        trace::Severity::Error,
        fmt::format("{} device memory{}", who,
                    near == nullptr ? "" : ": " + machine::describe(*near)),
        {this_call().location()},
        "A pointer from cudaMalloc is an address on the GPU, and only kernels and CUDA calls may "
        "follow it. Copy the data with cudaMemcpy, or allocate it with cudaMallocManaged."};
    if (near != nullptr) add_history(finding, *near);
    return finding;
}

trace::Finding freed_memory_on_host(const std::string& who, const machine::Allocation& freed) {
    trace::Finding finding{
        trace::FindingKind::UseAfterFree,
        trace::Severity::Error,
        fmt::format("{} {}, after that memory was freed", who, machine::describe(freed)),
        {this_call().location()},
        "Freeing managed or pinned memory takes it from the host too. Free it after its last use."};
    add_history(finding, freed);
    return finding;
}

trace::Finding wild_pointer_on_host(const std::string& who, std::uint64_t address) {
    const bool is_null = address < page_bytes();
    return {trace::FindingKind::BadPointer,
            trace::Severity::Error,
            is_null ? who + " memory through a null or wild pointer"
                    : fmt::format("{} address {:#x}, which is not its memory", who, address),
            {this_call().location()},
            is_null ? "Check that the pointer was set, and that its allocation succeeded."
                    : "Check the index against the size of the host's array, and that the array "
                      "still exists. A huge local array or endless recursion overflows the stack."};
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
    const std::string who =
        fmt::format("{} {}", call.empty() ? "the host" : call, writes ? "writes" : "reads");
    const machine::Allocation* allocation = memory_.find(address);
    if (memory_.is_device_address(address)) {
        recorder_.report(device_memory_on_host(who, memory_.find_near(address)));
    } else if (allocation != nullptr && allocation->freed) {
        recorder_.report(freed_memory_on_host(who, *allocation));
    } else {
        recorder_.report(wild_pointer_on_host(who, address));
    }
}

}  // namespace warpschool::runtime
