#include "simulator/runtime/host/host_faults.hpp"

#include <fmt/core.h>

#include <csignal>
#include <cstdio>
#include <cstring>

#include "simulator/runtime/host/source_lines.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warpschool::runtime {
namespace {

trace::Finding device_memory_on_host(const std::string& who, const machine::Allocation* near) {
    trace::Finding finding{
        trace::FindingKind::BadPointer,
        trace::Severity::Error,
        fmt::format("{} device memory{}", who,
                    near == nullptr ? "" : ": " + machine::describe(*near)),
        {user_line()},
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
        {user_line()},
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
            {user_line()},
            is_null ? "Check that the pointer was set, and that its allocation succeeded."
                    : "Check the index against the size of the host's array, and that the array "
                      "still exists. A huge local array or endless recursion overflows the stack."};
}

}  // namespace

bool check_host_access(Runtime& runtime, const machine::Allocation& allocation,
                       std::uint64_t address, std::uint64_t bytes, bool writes) {
    const order::HostAccess access{address - allocation.info.address, bytes, writes,
                                   this_thread().callback, this_thread().id};
    const order::Access* pending = runtime.checker.conflict(allocation, access);
    if (pending == nullptr) {
        runtime.guard.open(allocation, address, bytes);
        return true;
    }
    runtime.guard.open(allocation);
    runtime.recorder.report(runtime.checker.describe(allocation, *pending, access, user_line()));
    return false;
}

void report_bad_access(Runtime& runtime, std::uint64_t address, bool writes) {
    const Call* call = this_thread().call;
    const std::string who = fmt::format("{} {}", call == nullptr ? "the host" : call->name(),
                                        writes ? "writes" : "reads");
    const machine::Allocation* allocation = runtime.memory.find(address);
    if (runtime.memory.is_device_address(address)) {
        runtime.recorder.report(device_memory_on_host(who, runtime.memory.find_near(address)));
    } else if (allocation != nullptr && allocation->freed) {
        runtime.recorder.report(freed_memory_on_host(who, *allocation));
    } else {
        runtime.recorder.report(wild_pointer_on_host(who, address));
    }
}

void report_crash(Runtime& runtime, int signal, bool is_explained) {
    runtime.failures.conclude(false);
    if (ftrylockfile(stdout) == 0) {
        std::fflush(stdout);
        funlockfile(stdout);
    }
    const trace::Location line = is_explained ? trace::Location{} : user_line();
    if (line.line == 0) return;
    std::fprintf(stderr, "%s:%d: the host's code %s here (%s)\n", line.file.c_str(), line.line,
                 signal == SIGABRT ? "gave up" : "crashed", strsignal(signal));
}

}  // namespace warpschool::runtime
