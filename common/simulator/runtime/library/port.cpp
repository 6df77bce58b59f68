#include "simulator/runtime/library/port.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "simulator/runtime/entry.hpp"
#include "simulator/runtime/host/source_lines.hpp"

namespace warpschool::runtime {
namespace {

struct LibraryFailure {
    int status = 0;
    trace::Finding mistake;
};

trace::Finding finding_at_call(trace::FindingKind kind, const std::string& what,
                               const std::string& advice) {
    return {kind,
            trace::Severity::Error,
            fmt::format("{} {}", this_call().name(), what),
            {this_call().location()},
            advice};
}

class Port final : public LibraryPort {
public:
    static Port& instance() {
        static auto* const port = new Port;
        return *port;
    }

    // A real library has a runtime of its own, so its failures never become the last error.
    int enter(const char* name, const Statuses& statuses,
              const std::function<void()>& body) override {
        int status = 0;
        const cudaError_t last_error = this_thread().last_error;
        const cudaError_t error = runtime_call(name, [&](Runtime& runtime) {
            Failure failure;
            try {
                return body();
            } catch (LibraryFailure& refused) {
                status = refused.status;
                if (status == 0) return runtime.recorder.report(refused.mistake);
                failure.mistake = std::move(refused.mistake);
            } catch (Failure& failed) {
                status = statuses.device_failed;
                failure = std::move(failed);
            }
            if (runtime.queue.has_fault()) return;  // That has its own finding.
            failure.library_status = statuses.name_of(status);
            runtime.failures.add(std::move(failure), this_call(), !this_call().is_status_dropped());
        });
        this_thread().last_error = last_error;
        return error == cudaSuccess ? status : statuses.device_failed;
    }

    [[noreturn]] void refuse(const std::string& feature) override {
        runtime_query("a library", [&](Runtime&) { throw Refusal(feature); });
        std::abort();
    }

    [[noreturn]] void fail(int status, trace::FindingKind kind, const std::string& what,
                           const std::string& advice) override {
        throw LibraryFailure{status, finding_at_call(kind, what, advice)};
    }

    void report(trace::FindingKind kind, const std::string& what,
                const std::string& advice) override {
        Runtime::instance().recorder.report(finding_at_call(kind, what, advice));
    }

    void submit(cudaStream_t stream, Routine routine, bool host_waits) override {
        Runtime::instance().queue.submit(stream, {LibraryRoutine{std::move(routine)}},
                                         host_waits ? Manner::Sync : Manner::Async);
    }

    void wait_for_device() override { Runtime::instance().queue.synchronise_device(); }

    void copy(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
              std::size_t width, std::size_t height, cudaMemcpyKind direction,
              const cudaStream_t* stream, int status) override {
        Extent extent{width, height};
        if (to_pitch == width && from_pitch == width) {
            extent = {width * height};
            to_pitch = from_pitch = 0;
        }
        try {
            Runtime::instance().copy(side_at(to, to_pitch), side_at(from, from_pitch), extent,
                                     direction, stream != nullptr ? *stream : nullptr,
                                     stream != nullptr ? Manner::Async : Manner::Sync);
        } catch (Failure& failure) {
            if (!failure.mistake) throw;
            throw LibraryFailure{status, std::move(*failure.mistake)};
        }
    }

    void* on_host(const void* pointer) override {
        const machine::Memory& memory = Runtime::instance().memory;
        const auto address = reinterpret_cast<std::uint64_t>(pointer);
        if (memory.is_device_address(address)) return nullptr;
        const machine::Allocation* shared = memory.find(address);
        if (shared == nullptr) return const_cast<void*>(pointer);
        return shared->freed ? nullptr : shared->storage.data() + (address - shared->info.address);
    }

    void open(const void* key, const char* what, const char* destroyer) override {
        Runtime::instance().library_leaks.add(
            key,
            {trace::FindingKind::Leak,
             trace::Severity::Warning,
             fmt::format("a {} was never destroyed", what),
             {this_call().location()},
             fmt::format("Call {} after its last use, or let a destructor do so.", destroyer)});
    }

    void close(const void* key) override { Runtime::instance().library_leaks.remove(key); }
};

}  // namespace
}  // namespace warpschool::runtime

WARPSCHOOL_EXPORT warpschool::runtime::LibraryPort* warpschool_sim_library_port(const void* code) {
    const std::lock_guard lock(warpschool::runtime::runtime_mutex());
    warpschool::runtime::count_as_simulator(reinterpret_cast<std::uintptr_t>(code));
    return &warpschool::runtime::Port::instance();
}
