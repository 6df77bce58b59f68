// What the code that nvcc generates calls: before `main`, and for each `<<<...>>>`.
#include <atomic>
#include <utility>

#include "simulator/api/argument_layouts.hpp"
#include "simulator/api/entry.hpp"
#include "simulator/host/signals.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

/// What stands between `<<<` and `>>>`.
struct Chevrons {
    dim3 grid;
    dim3 block;
    std::size_t shared_bytes = 0;
    cudaStream_t stream = nullptr;
    trace::Location location;
};

/// The launches that this thread has begun to make. An argument may itself launch a kernel.
struct BegunLaunches {
    std::vector<Chevrons> configurations;
    std::optional<trace::Location> line;
};

/// It outlives the program's static destructors, which may launch kernels.
BegunLaunches& begun_launches() {
    thread_local BegunLaunches* begun = nullptr;
    static const pthread_key_t key = [] {
        pthread_key_t made{};
        pthread_key_create(&made, [](void*) { delete std::exchange(begun, nullptr); });
        return made;
    }();
    if (begun == nullptr) pthread_setspecific(key, begun = new BegunLaunches);
    return *begun;
}

/// Tells the device of a name in a module, before the program's next call. The module may be gone
/// by then, so the name is copied.
template <CallName Name, class Add>
void register_later(void** module, const char* name, Add add) {
    host::send_later([module, add, copy = std::string(name)] {
        on_device<Name, Door::Notice>([module, add, text = copy.c_str()](Runtime& runtime) {
            add(runtime.registry, runtime.registry.registered(module), take_text(text));
        });
    });
}

}  // namespace

std::optional<trace::Location>& warpschool::runtime::chevrons_line() {
    return begun_launches().line;
}

WARPSCHOOL_EXPORT void** __cudaRegisterFatBinary(void* wrapper) {
    static std::atomic<std::uintptr_t> modules = 0;
    host::install_signal_handlers();
    auto* const module = reinterpret_cast<void**>(++modules * sizeof(void*));
    host::send_later([=] {
        on_device<"__cudaRegisterFatBinary", Door::Notice>(
            [=](Runtime& runtime) { runtime.registry.register_module(module, wrapper); });
    });
    return module;
}

WARPSCHOOL_EXPORT void __cudaRegisterFatBinaryEnd(void**) {}

WARPSCHOOL_EXPORT void __cudaUnregisterFatBinary(void** module) {
    host::forget_source_lines();
    forget_argument_layouts();
    host::send_later([=] {
        on_device<"__cudaUnregisterFatBinary", Door::Notice>([=](Runtime& runtime) {
            runtime.registry.remove(runtime.registry.registered(module));
        });
    });
}

WARPSCHOOL_EXPORT void __cudaRegisterFunction(void** module, const char* stub, char*,
                                              const char* symbol, int, uint3*, uint3*, dim3*, dim3*,
                                              int*) {
    register_later<__func__>(module, symbol,
                             [=](Registry& registry, Module& in, const std::string& name) {
                                 registry.add_function(in, name, stub);
                             });
}

WARPSCHOOL_EXPORT void __cudaRegisterVar(void** module, char* stand_in, char*, const char* symbol,
                                         int, size_t, int, int) {
    register_later<__func__>(module, symbol,
                             [=](Registry& registry, Module& in, const std::string& name) {
                                 registry.add_variable(in, name, stand_in);
                             });
}

WARPSCHOOL_EXPORT void __cudaRegisterManagedVar(void** module, void** pointer, char*,
                                                const char* symbol, int, size_t, int, int) {
    register_later<__func__>(module, symbol, [=](Registry&, Module& in, const std::string& name) {
        in.managed_pointers.emplace(name, pointer);
    });
}

WARPSCHOOL_EXPORT char __cudaInitModule(void** module) {
    const cudaError_t status = runtime_query<__func__>(
        [=](Runtime& runtime) { runtime.loader.load(runtime.registry.registered(module)); });
    return status == cudaSuccess ? 1 : 0;
}

WARPSCHOOL_EXPORT unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                                       cudaStream_t stream) {
    // The launch itself comes from a stub that carries the line of the kernel's definition.
    begun_launches().configurations.push_back(
        {grid, block, shared_bytes, stream, host::user_line()});
    return 0;
}

WARPSCHOOL_EXPORT cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block,
                                                         size_t* shared_bytes, void* stream) {
    BegunLaunches& begun = begun_launches();
    if (begun.configurations.empty()) {
        return runtime_query<"a kernel">([](Runtime&) {
            this_call().become_chevrons();
            fail(cudaErrorMissingConfiguration, trace::FindingKind::Launch,
                 phrase("launch.no-chevrons"), phrase("launch.no-chevrons.advice"));
        });
    }
    Chevrons& chevrons = begun.configurations.back();
    *grid = chevrons.grid;
    *block = chevrons.block;
    *shared_bytes = chevrons.shared_bytes;
    *static_cast<cudaStream_t*>(stream) = chevrons.stream;
    begun.line = std::move(chevrons.location);
    begun.configurations.pop_back();
    return cudaSuccess;
}

WARPSCHOOL_EXPORT cudaError_t __cudaGetKernel(void** kernel, const void* stub) {
    // A stub finds its kernel as well as a handle does, and loads nothing before the launch.
    *kernel = const_cast<void*>(stub);
    return cudaSuccess;
}
