// The exports of trace/control.hpp.
#include "simulator/trace/control.hpp"

#include "simulator/runtime/entry.hpp"
#include "simulator/runtime/host/host_clock.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

WARPSCHOOL_EXPORT void warpschool_sim_mark(const char* label) {
    runtime_query(__func__, [&](Runtime& runtime) {
        runtime.queue.log({trace::OperationKind::Mark, label == nullptr ? "" : label});
    });
}

WARPSCHOOL_EXPORT void warpschool_sim_expect_result(const void* host, std::size_t bytes) {
    runtime_query(__func__, [&](Runtime& runtime) {
        runtime.transfers.expect_result(reinterpret_cast<std::uint64_t>(host), bytes);
    });
}

WARPSCHOOL_EXPORT void warpschool_sim_name(const void* pointer, const char* name) {
    runtime_query(__func__, [&](Runtime& runtime) {
        machine::Allocation* allocation = runtime.allocator.find(pointer);
        if (allocation == nullptr || name == nullptr) return;
        allocation->info.name = name;
        allocation->info.location = {};
        runtime.recorder.update(allocation->info);
    });
}

WARPSCHOOL_EXPORT void warpschool_sim_skip_kernels(void (*visit)(const void*, std::size_t)) {
    runtime_query(__func__, [&](Runtime& runtime) {
        runtime.launcher.skip_kernels(visit);
        runtime.recorder.mute();
    });
}

WARPSCHOOL_EXPORT void warpschool_sim_has_listened(bool* answer) {
    runtime_query(__func__, [&](Runtime& runtime) { *answer = runtime.launcher.has_listened(); });
}

WARPSCHOOL_EXPORT double warpschool_sim_host_seconds() { return host_seconds(); }
