// The driver API: modules, kernels and launches.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "simulator/api/entry.hpp"
#include "simulator/link/read_file.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

/// The options of a load that say where a compiler's messages go. The others are about speed.
struct JitOptions {
    unsigned count = 0;
    CUjit_option* names = nullptr;
    void** values = nullptr;

    void write_log(CUjit_option buffer, CUjit_option size, const char* text) const {
        void** log = nullptr;
        void** room = nullptr;
        for (unsigned index = 0; index < count; ++index) {
            const CUjit_option name = take(names + index);
            if (name == buffer) log = values + index;
            if (name == size) room = values + index;
        }
        if (log == nullptr || room == nullptr || take(log) == nullptr) return;
        const auto bytes = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(take(room)));
        give(room, reinterpret_cast<void*>(give_text(static_cast<char*>(take(log)), bytes, text)));
    }
};

/// False if a file begins as a fatbin, but is shorter than its header says.
bool is_whole_image(const std::string& file) {
    const ptx::Bytes bytes = std::as_bytes(std::span(file));
    // A wrapper holds addresses, which mean nothing in a file.
    if (is_wrapper(file.substr(0, 4))) return false;
    try {
        return !ptx::is_fatbin(bytes) || ptx::fatbin_size(bytes) <= bytes.size();
    } catch (const ptx::Error&) {
        return false;
    }
}

CUmodule load_module(Runtime& runtime, const void* image, JitOptions options = {}) {
    require(image != nullptr);
    Module loaded{.context = &Contexts::current()};
    try {
        runtime.loader.install(loaded, read_image(image, runtime.card));
    } catch (const ptx::Error& error) {
        options.write_log(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                          error.what());
        const bool is_ptx =
            take_text(static_cast<const char*>(image)).find(".version") != std::string::npos;
        fail(is_ptx ? cudaErrorInvalidPtx : cudaErrorInvalidKernelImage, trace::FindingKind::Api,
             phrase("module.unreadable", this_call().name(), error.what()),
             phrase("module.unreadable.advice"));
    }
    options.write_log(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, "");
    options.write_log(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
    runtime.queue.log(operation_of(trace::OperationKind::LoadModule));
    Module& module = runtime.registry.add_module() = std::move(loaded);
    return reinterpret_cast<CUmodule>(&module);
}

Module& module_of(Runtime& runtime, CUmodule handle) {
    Module* module = runtime.registry.find_module(handle);
    if (module == nullptr) fail_on_handle("module", cudaErrorInvalidResourceHandle);
    return *module;
}

[[noreturn]] void fail_to_find(std::string_view noun, const std::string& name) {
    fail(cudaErrorSymbolNotFound, trace::FindingKind::Api, phrase("module.no-symbol", noun, name),
         phrase("module.no-symbol.advice"));
}

/// The arguments that `extra` holds, packed into one buffer.
std::span<const std::byte> packed_arguments(void** extra) {
    const std::byte* start = nullptr;
    std::size_t bytes = 0;
    for (; extra != nullptr; extra += 2) {
        void* const key = take(extra);
        if (key == CU_LAUNCH_PARAM_END) break;
        if (key == CU_LAUNCH_PARAM_BUFFER_POINTER) {
            start = static_cast<const std::byte*>(take(extra + 1));
        } else {
            require(key == CU_LAUNCH_PARAM_BUFFER_SIZE);
            bytes = take(static_cast<const std::size_t*>(take(extra + 1)));
        }
    }
    require(start != nullptr || bytes == 0);
    return {start, bytes};
}

}  // namespace

WARPSCHOOL_EXPORT CUresult cuModuleLoadData(CUmodule* module, const void* image) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { give(module, load_module(runtime, image)); });
}

WARPSCHOOL_EXPORT CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { give(module, load_module(runtime, image)); });
}

WARPSCHOOL_EXPORT CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                                              CUjit_option* options, void** values) {
    return driver_call<__func__>([=](Runtime& runtime) {
        require(count == 0 || (options != nullptr && values != nullptr));
        give(module, load_module(runtime, image, {count, options, values}));
    });
}

WARPSCHOOL_EXPORT CUresult cuModuleLoad(CUmodule* module, const char* path) {
    const std::optional<std::string> file = path == nullptr ? std::nullopt : link::read_file(path);
    const char* const image = file ? file->c_str() : nullptr;
    return driver_call<__func__>(
        [=, is_whole = Flag(file && is_whole_image(*file))](Runtime& runtime) {
            require(path != nullptr);
            require(image != nullptr, cudaErrorFileNotFound);
            require(is_whole, cudaErrorInvalidKernelImage);
            give(module, load_module(runtime, image));
        });
}

WARPSCHOOL_EXPORT CUresult cuModuleUnload(CUmodule handle) {
    return driver_call<__func__>([=](Runtime& runtime) {
        Module& module = module_of(runtime, handle);
        runtime.captures.forbid_waiting();
        const std::uint32_t device =
            module.context != nullptr ? module.context->device : current_device();
        runtime.queue.drain(device);
        runtime.registry.remove(module);
        runtime.loader.unload(module, device);
    });
}

WARPSCHOOL_EXPORT CUresult cuModuleGetFunction(CUfunction* function, CUmodule handle,
                                               const char* name) {
    return driver_call<__func__>([=](Runtime& runtime) {
        const std::string symbol = take_text(name);
        Module& module = module_of(runtime, handle);
        if (runtime.loader.load(module).program->find_kernel(symbol) == nullptr)
            fail_to_find("kernel", symbol);
        give(function,
             reinterpret_cast<CUfunction>(&runtime.registry.add_function(module, symbol)));
    });
}

WARPSCHOOL_EXPORT CUresult cuModuleGetGlobal(CUdeviceptr* pointer, size_t* bytes, CUmodule module,
                                             const char* name) {
    return driver_call<__func__>([=](Runtime& runtime) {
        const std::string symbol = take_text(name);
        const machine::Allocation* variable =
            runtime.loader.load(module_of(runtime, module)).program->find_variable(symbol);
        if (variable == nullptr) fail_to_find("variable", symbol);
        give_if_asked(pointer, variable->info.address);
        give_if_asked(bytes, variable->info.bytes);
    });
}

WARPSCHOOL_EXPORT CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
    return driver_call<__func__>([=](Runtime& runtime) {
        give(module, reinterpret_cast<CUmodule>(runtime.loader.function(function).module));
    });
}

WARPSCHOOL_EXPORT CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute,
                                              CUfunction function) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { give(value, runtime.limits_of(function).attribute(attribute)); });
}

WARPSCHOOL_EXPORT CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute,
                                              int value) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { runtime.limits_of(function).set_attribute(attribute, value); });
}

WARPSCHOOL_EXPORT CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache) {
    return driver_call<__func__>([=](Runtime& runtime) { runtime.loader.function(function); });
}

WARPSCHOOL_EXPORT CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks,
                                                                       CUfunction function,
                                                                       int threads,
                                                                       size_t shared_bytes) {
    return driver_call<__func__>([=](Runtime& runtime) {
        require(threads > 0);
        give(blocks, runtime.limits_of(function).occupancy(threads, shared_bytes).blocks);
    });
}

WARPSCHOOL_EXPORT CUresult cuOccupancyMaxPotentialBlockSize(int* least_grid, int* block,
                                                            CUfunction function,
                                                            CUoccupancyB2DSize shared_bytes_for,
                                                            size_t shared_bytes, int limit) {
    return driver_call<__func__>([=](Runtime& runtime) {
        const int most =
            runtime.limits_of(function).attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
        const auto shared_for = [&](int threads) -> std::size_t {
            if (shared_bytes_for == nullptr) return shared_bytes;
            caller().flush();
            const TurnLock::Away away(runtime.lock);
            return caller().run(reinterpret_cast<std::uint64_t>(shared_bytes_for), threads);
        };
        int best_blocks = 0;
        int best_threads = 0;
        for (int threads = limit > 0 ? std::min(limit, most) : most; threads > 0;
             threads = (threads - 1) / profiles::kWarpSize * profiles::kWarpSize) {
            const std::size_t bytes = shared_for(threads);
            const int blocks = runtime.limits_of(function).occupancy(threads, bytes).blocks;
            if (blocks * threads <= best_blocks * best_threads) continue;
            best_blocks = blocks;
            best_threads = threads;
        }
        give(block, best_threads);
        give(least_grid, best_blocks * runtime.card.multiprocessors);
    });
}

WARPSCHOOL_EXPORT CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                          unsigned grid_z, unsigned block_x, unsigned block_y,
                                          unsigned block_z, unsigned shared_bytes, CUstream stream,
                                          void** arguments, void** extra) {
    return driver_call<__func__>([=](Runtime& runtime) {
        require(arguments == nullptr || extra == nullptr);
        runtime.launch({function,
                        {grid_x, grid_y, grid_z},
                        {block_x, block_y, block_z},
                        shared_bytes,
                        arguments,
                        packed_arguments(extra)},
                       stream);
    });
}

WARPSCHOOL_EXPORT CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x,
                                                     unsigned grid_y, unsigned grid_z,
                                                     unsigned block_x, unsigned block_y,
                                                     unsigned block_z, unsigned shared_bytes,
                                                     CUstream stream, void** arguments) {
    return driver_call<__func__>([=](Runtime& runtime) {
        runtime.launch({function,
                        {grid_x, grid_y, grid_z},
                        {block_x, block_y, block_z},
                        shared_bytes,
                        arguments,
                        {},
                        true},
                       stream);
    });
}
