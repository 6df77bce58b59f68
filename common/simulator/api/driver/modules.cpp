// The driver API: modules, kernels and launches.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "simulator/api/driver/image_file.hpp"
#include "simulator/api/launch_attributes.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

CUmodule load_module(Runtime& runtime, const void* image, const JitOptions& options = {}) {
    Module loaded{.context = &Contexts::current()};
    runtime.loader.install(loaded, read_image(image, runtime.card, options));
    runtime.queue.log(operation_of(trace::OperationKind::LoadModule));
    Module& module = runtime.registry.add_module() = std::move(loaded);
    return reinterpret_cast<CUmodule>(&module);
}

Module& module_of(Runtime& runtime, CUmodule handle) {
    Module* module = runtime.registry.find_module(handle);
    if (module == nullptr) fail_on_handle("module", cudaErrorInvalidResourceHandle);
    return *module;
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
        give(module, load_module(runtime, image, {count, options, values}));
    });
}

WARPSCHOOL_EXPORT CUresult cuModuleLoad(CUmodule* module, const char* path) {
    const ImageFile file(path);
    return driver_call<__func__>([=, view = file.view()](Runtime& runtime) {
        give(module, load_module(runtime, view.checked()));
    });
}

WARPSCHOOL_EXPORT CUresult cuModuleUnload(CUmodule handle) {
    return driver_call<__func__>([=](Runtime& runtime) {
        Module& module = module_of(runtime, handle);
        require(module.library_code == nullptr, cudaErrorNotPermitted);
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

WARPSCHOOL_EXPORT CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
    return driver_query<__func__>([=](Runtime& runtime) {
        give(mode,
             runtime.settings.loads_eagerly ? CU_MODULE_EAGER_LOADING : CU_MODULE_LAZY_LOADING);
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

WARPSCHOOL_EXPORT CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function,
                                            void** arguments, void** extra) {
    return driver_call<__func__>([=](Runtime& runtime) {
        require(arguments == nullptr || extra == nullptr);
        const CUlaunchConfig given = take(config);
        LaunchRequest request{function,
                              {given.gridDimX, given.gridDimY, given.gridDimZ},
                              {given.blockDimX, given.blockDimY, given.blockDimZ},
                              given.sharedMemBytes,
                              arguments,
                              packed_arguments(extra)};
        // The attributes of both APIs have one layout.
        const auto* attributes = reinterpret_cast<const cudaLaunchAttribute*>(given.attrs);
        for (unsigned i = 0; i < given.numAttrs; ++i)
            apply_launch_attribute(take(attributes + i), request);
        runtime.launch(request, given.hStream);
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
