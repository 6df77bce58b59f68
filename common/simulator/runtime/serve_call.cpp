#include "simulator/runtime/serve_call.hpp"

#include <mutex>

#include "simulator/link/notices.hpp"
#include "simulator/runtime/call_form.hpp"

namespace warpschool::runtime {
namespace {

void prepare(Runtime& runtime, Call& call, Door door) {
    if (door == Door::Notice) return;
    const bool needs_context = door == Door::RuntimeCall || door == Door::DriverCall;
    if (this_thread().callback != nullptr && needs_context) {
        // GCC's runtime makes this call to learn whether it is in a host function.
        require(!call.name().starts_with("cuMemGetAddressRange"), cudaErrorNotPermitted);
        fail(cudaErrorNotPermitted, trace::FindingKind::Api,
             phrase("call.from-host-function", call.name()),
             phrase("call.from-host-function.advice"));
    }
    if (call.api() == Api::Runtime) {
        runtime.contexts.is_driver_started = true;
        if (needs_context) runtime.contexts.enter_runtime();
    } else if (!runtime.contexts.is_driver_started) {
        fail(cudaErrorInitializationError, trace::FindingKind::Api,
             phrase("call.before-init", call.name()), phrase("call.before-init.advice"));
    } else if (needs_context) {
        Contexts::current();
    }
    const Device& device = runtime.devices.current();
    require(!needs_context || !device.fault_is_known, device.fault);
}

/// A destructor that runs after cudaDeviceReset frees what is gone already, and does no harm.
bool is_late_tidying(const Runtime& runtime, const Call& call) {
    const auto mentions = [&](const char* word) {
        return call.name().find(word) != std::string::npos;
    };
    return runtime.was_reset && (mentions("Free") || mentions("Destroy") || mentions("Unload"));
}

void note_failure(Runtime& runtime, Call& call, const Statuses* library, Failure failure) {
    // A real library has a runtime of its own, so its failures never become the last error.
    if (library != nullptr) {
        call.status = failure.library_code.value_or(library->device_failed);
        failure.library_status = library->name_of(call.status);
    } else {
        call.status = failure.code;
        if (call.api() == Api::Runtime && failure.code != cudaErrorNotReady)
            this_thread().last_error = failure.code;
    }
    if (call.status == 0 && failure.mistake) return runtime.recorder.report(*failure.mistake);
    // A kernel's fault has its own finding.
    if (runtime.devices.have_fault()) return;
    const bool is_handled =
        (library == nullptr && is_late_tidying(runtime, call)) || !call.is_status_dropped();
    runtime.failures.add(std::move(failure), call, is_handled);
}

void run_body(Runtime& runtime, Call& call, const CallForm& form, const link::Request& request) {
    try {
        prepare(runtime, call, form.door);
        form.run(runtime, request.arguments.data());
    } catch (Failure& failure) {
        note_failure(runtime, call, form.statuses, std::move(failure));
    } catch (const Refusal& refusal) {
        runtime.refuse(phrase("unsupported", refusal.feature));
    } catch (const std::bad_alloc&) {
        runtime.refuse(phrase("gap.host-memory", call.name()));
    } catch (const std::exception& error) {
        runtime.refuse(phrase("gap.failure", call.name(), error.what()));
    }
}

}  // namespace

void serve_call(Runtime& runtime, const link::Request& request, bool interrupts) {
    const CallForm* form = find_form(request.name);
    if (form == nullptr || form->argument_bytes != request.arguments.size() ||
        (interrupts && request.name != link::Crash::kName)) {
        throw link::Nonsense{};
    }
    ThreadState& thread = this_thread();
    std::unique_lock lock(runtime.lock, std::defer_lock);
    if (!interrupts) lock.lock();
    Call call(runtime, *form, request);
    if (form->door != Door::Notice) thread.last_call = call.name();
    try {
        run_body(runtime, call, *form, request);
    } catch (const Ending& ending) {
        runtime.wind_down(ending.status);
        // No other call may start before the process ends.
        lock.release();
        throw;
    }
    for (const std::uint64_t key : std::exchange(thread.dropped_watches, {})) {
        caller().tell({link::OrderKind::Unwatch, 0, 0, key});
    }
    // A notice may have opened a page, which has to stay open for the access that follows.
    if (form->door != Door::Notice) runtime.guard.refresh();
    // The program need not wait for the log of ordinary work. Findings are written as they come.
    const bool is_ordinary = form->door == Door::RuntimeCall || form->door == Door::DriverCall;
    if (!is_ordinary) runtime.recorder.flush();
    caller().finish(call.status);
    runtime.recorder.flush();
}

}  // namespace warpschool::runtime
