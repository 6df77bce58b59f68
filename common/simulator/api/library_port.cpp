#include "simulator/runtime/library_port.hpp"

#include <fmt/format.h>

#include "simulator/api/entry.hpp"
#include "simulator/api/exports/forwarding.hpp"

namespace warpschool::runtime {
namespace {

trace::Finding finding_at_call(trace::FindingKind kind, const trace::Phrase& message,
                               const trace::Phrase& advice) {
    return {kind, trace::Severity::Error, message, {this_call().location()}, advice};
}

int refuse_legacy_cublas(const char* name) {
    return runtime_query<"a function of cublas.h that we lack">([=](Runtime&) {
        throw Refusal{phrase("feature.legacy-cublas", take_text(name, kLongestName))};
    });
}

/// Makes a device the thread's current one, for as long as it lives.
class OnDevice {
public:
    explicit OnDevice(std::uint32_t device) {
        Contexts& contexts = this_call().runtime().contexts;
        this_thread().contexts.push_back(
            device == current_device() ? &Contexts::current() : &contexts.start_primary(device));
    }
    ~OnDevice() { this_thread().contexts.pop_back(); }
    OnDevice(const OnDevice&) = delete;
    OnDevice& operator=(const OnDevice&) = delete;
};

/// It has no state: each function works for the call in progress.
class Port final : public LibraryPort {
public:
    bool offer(const CallForm& form) const override { return runtime::offer(form); }

    int call(const char* name, std::string_view arguments) const override {
        return host::send(name, arguments, host::user_line());
    }

    void refuse_export(const char* name, bool is_legacy) const override {
        is_legacy ? refuse_legacy_cublas(name) : refuse_function(name);
    }

    [[noreturn]] void refuse(const trace::Phrase& feature) const override {
        throw Refusal{feature};
    }

    void on_device(int number, const std::function<void()>& part) const override {
        const OnDevice there(runtime().devices.checked(number));
        part();
    }

    void* allocate(std::size_t bytes, int status_if_full) const override {
        try {
            const machine::Allocation& made = runtime().allocate(trace::MemoryKind::Device, bytes);
            runtime().allocator.holding(made)->is_programs = false;
            return reinterpret_cast<void*>(made.info.address);
        } catch (Failure& failure) {
            failure.library_code = status_if_full;
            throw;
        }
    }

    void release(const void* pointer) const override {
        const machine::Allocation* allocation = runtime().allocator.find(pointer);
        if (allocation == nullptr) return;
        runtime().allocator.holding(*allocation)->is_programs = true;
        runtime().free(pointer, Deallocator::Free);
    }

    std::string take_array(const void* from, std::size_t bytes) const override {
        return take_bytes(from, bytes);
    }

    void give_array(void* to, const void* from, std::size_t bytes) const override {
        write_host(to, from, bytes);
    }

    [[noreturn]] void fail(int status, trace::FindingKind kind, const trace::Phrase& message,
                           const trace::Phrase& advice) const override {
        throw Failure{.mistake = finding_at_call(kind, message, advice), .library_code = status};
    }

    void report(trace::FindingKind kind, const trace::Phrase& message,
                const trace::Phrase& advice) const override {
        runtime().recorder.report(finding_at_call(kind, message, advice));
    }

    void report(const trace::Finding& finding) const override {
        runtime().recorder.report(finding);
    }

    std::string_view call_name() const override { return this_call().name(); }
    CallSite call_site() const override { return {call_name(), this_call().location()}; }

    std::uint32_t device() const override { return current_device(); }
    std::uint32_t device_count() const override { return runtime().devices.count(); }
    std::uint64_t thread() const override { return this_thread().id; }

    void submit(cudaStream_t stream, Routine routine, bool host_waits) const override {
        runtime().queue.submit(stream, {LibraryRoutine{std::move(routine)}},
                               host_waits ? Manner::Sync : Manner::Async);
    }

    order::Clock submit_joint(std::uint32_t device, cudaStream_t stream, const CallSite& site,
                              Routine routine) const override {
        const OnDevice there(device);
        const std::shared_ptr<Stream> held = runtime().streams.share(stream);
        runtime().queue.submit(
            stream, {LibraryRoutine{std::move(routine), true}, site.name, site.location});
        return held->timeline.clock;
    }

    void wait_for(std::uint32_t device, const order::Clock& work) const override {
        Event event{.device = device, .clock = work};
        runtime().queue.synchronise(event);
    }

    // It waits in a stream of its own, which orders nothing, so that a hang is found as any other.
    void wait_for(const Wait& wait) const override {
        if (wait.is_over()) return;
        const cudaStream_t stream = runtime().streams.create(cudaStreamNonBlocking);
        const Routine nothing = [](RoutineMemory&) {};
        submit(
            stream, [=](RoutineMemory& memory) { memory.continue_after(wait, nothing); }, true);
        runtime().streams.destroy(stream);
    }

    void wait_for_default_stream(std::uint32_t device) const override {
        const OnDevice there(device);
        runtime().queue.synchronise(cudaStreamLegacy);
    }

    void wake() const override { runtime().backlog.note_change(); }

    void wait_for_device() const override { runtime().queue.synchronise_device(); }

    void copy(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
              std::size_t width, std::size_t height, cudaMemcpyKind direction,
              const cudaStream_t* stream, int status) const override {
        Extent extent{width, height};
        if (to_pitch == width && from_pitch == width) {
            extent = {width * height};
            to_pitch = from_pitch = 0;
        }
        try {
            runtime().copy(side_at(to, to_pitch), side_at(from, from_pitch), extent, direction,
                           stream != nullptr ? *stream : nullptr,
                           stream != nullptr ? Manner::Async : Manner::Sync);
        } catch (Failure& failure) {
            if (failure.mistake) failure.library_code = status;
            throw;
        }
    }

    bool is_on_host(const void* pointer) const override {
        const auto address = reinterpret_cast<std::uint64_t>(pointer);
        const machine::Allocation* shared = runtime().memory.find(address);
        return !runtime().memory.is_device_address(address) &&
               (shared == nullptr || !shared->freed);
    }

    void read(const void* from, void* to, std::size_t bytes) const override {
        if (const std::byte* shared = unguarded(from, bytes)) {
            std::memcpy(to, shared, bytes);
        } else {
            read_host(from, to, bytes);
        }
    }

    void write(void* to, const void* from, std::size_t bytes) const override {
        if (std::byte* shared = unguarded(to, bytes)) {
            std::memcpy(shared, from, bytes);
        } else {
            write_host(to, from, bytes);
        }
    }

    void open(const void* key, const trace::Phrase& message,
              const trace::Phrase& advice) const override {
        trace::Finding leak = finding_at_call(trace::FindingKind::Leak, message, advice);
        leak.severity = trace::Severity::Warning;
        runtime().library_leaks.add(key, std::move(leak));
    }

    void close(const void* key) const override { runtime().library_leaks.remove(key); }

private:
    static Runtime& runtime() { return this_call().runtime(); }

    /// A library reads a scalar in managed or pinned memory during the call, and that is no race.
    static std::byte* unguarded(const void* pointer, std::size_t bytes) {
        const machine::Allocation* shared = runtime().allocator.find(pointer);
        const Holding* holding = shared == nullptr ? nullptr : runtime().allocator.holding(*shared);
        if (holding == nullptr || !holding->pages) return nullptr;
        const std::uint64_t offset =
            reinterpret_cast<std::uint64_t>(pointer) - shared->info.address;
        return bytes <= shared->info.bytes - offset ? shared->storage.data() + offset : nullptr;
    }
};

}  // namespace
}  // namespace warpschool::runtime

WARPSCHOOL_EXPORT const warpschool::runtime::LibraryPort* warpschool_sim_library_port(
    const void* code) {
    static constexpr warpschool::runtime::Port kPort;
    warpschool::host::count_as_simulator(reinterpret_cast<std::uintptr_t>(code));
    return &kPort;
}
