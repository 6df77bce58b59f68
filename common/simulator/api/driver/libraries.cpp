// Libraries: modules that belong to no context, and are loaded on each device that uses them.
// Both APIs have them. A library's handle is its Module, and a kernel's is its Function.
#include "simulator/api/driver/image_file.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

template <class Option>
CUlibrary load_library(Runtime& runtime, const void* image, unsigned count, Option* options,
                       void** values) {
    const JitOptions logs(count, reinterpret_cast<const CUjit_option*>(options), values);
    auto code = std::make_shared<const DeviceCode>(read_image(image, runtime.card, logs));
    runtime.queue.log(operation_of(trace::OperationKind::LoadModule));
    Module& module = runtime.registry.add_module();
    module.library_code = std::move(code);
    return reinterpret_cast<CUlibrary>(&module);
}

Module& library_of(Runtime& runtime, CUlibrary handle) {
    Module* module = runtime.registry.find_module(handle);
    if (module == nullptr || module->library_code == nullptr)
        fail_on_handle("library", cudaErrorInvalidResourceHandle);
    return *module;
}

void unload_library(Runtime& runtime, CUlibrary handle) {
    Module& library = library_of(runtime, handle);
    runtime.captures.forbid_waiting();
    for (std::uint32_t device = 0; device < runtime.devices.count(); ++device) {
        if (library.loaded.contains(device)) runtime.queue.drain(device);
    }
    runtime.registry.remove(library);
    while (!library.loaded.empty()) runtime.loader.unload(library, library.loaded.begin()->first);
    library.library_code.reset();
}

std::vector<std::string> kernel_names(const Module& library) {
    std::vector<std::string> names;
    for (const ptx::Module& module : library.library_code->modules) {
        for (const ptx::Function& function : module.functions) {
            if (function.is_kernel && function.has_body &&
                std::ranges::count(names, function.name) == 0) {
                names.push_back(function.name);
            }
        }
    }
    return names;
}

CUkernel kernel_named(Runtime& runtime, CUlibrary handle, const std::string& name) {
    Module& library = library_of(runtime, handle);
    if (std::ranges::count(kernel_names(library), name) == 0) fail_to_find("kernel", name);
    return reinterpret_cast<CUkernel>(&runtime.registry.add_function(library, name));
}

[[maybe_unused]] void list_kernels(Runtime& runtime, CUkernel* kernels, unsigned room,
                                   CUlibrary handle) {
    Module& library = library_of(runtime, handle);
    const std::vector<std::string> names = kernel_names(library);
    for (std::size_t i = 0; i < std::min<std::size_t>(room, names.size()); ++i) {
        give(kernels + i,
             reinterpret_cast<CUkernel>(&runtime.registry.add_function(library, names[i])));
    }
}

void give_variable(Runtime& runtime, void* pointer, size_t* bytes, CUlibrary library,
                   const char* name, bool must_be_managed) {
    const std::string symbol = take_text(name);
    const machine::Allocation* variable =
        runtime.loader.load(library_of(runtime, library)).program->find_variable(symbol);
    if (variable == nullptr) fail_to_find("variable", symbol);
    require(!must_be_managed || variable->info.kind == trace::MemoryKind::Managed,
            cudaErrorSymbolNotFound);
    give_if_asked(static_cast<std::uint64_t*>(pointer), variable->info.address);
    give_if_asked(bytes, variable->info.bytes);
}

Function& function_of_kernel(Runtime& runtime, CUkernel kernel) {
    Function* function = runtime.registry.find_function(kernel);
    if (function == nullptr) fail_on_handle("kernel", cudaErrorInvalidResourceHandle);
    return *function;
}

KernelLimits limits_on(Runtime& runtime, CUkernel handle, int number) {
    const std::uint32_t device = runtime.devices.checked(number);
    Function& function = function_of_kernel(runtime, handle);
    runtime.loader.kernel(function, device);
    return {runtime.card, function, runtime.loader.load(*function.module, device)};
}

}  // namespace

WARPSCHOOL_EXPORT CUresult cuLibraryLoadData(CUlibrary* library, const void* image,
                                             CUjit_option* options, void** values, unsigned count,
                                             CUlibraryOption*, void**, unsigned) {
    return driver_query<__func__>([=](Runtime& runtime) {
        give(library, load_library(runtime, image, count, options, values));
    });
}

WARPSCHOOL_EXPORT CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path,
                                                 CUjit_option* options, void** values,
                                                 unsigned count, CUlibraryOption*, void**,
                                                 unsigned) {
    const ImageFile file(path);
    return driver_query<__func__>([=, view = file.view()](Runtime& runtime) {
        give(library, load_library(runtime, view.checked(), count, options, values));
    });
}

WARPSCHOOL_EXPORT CUresult cuLibraryUnload(CUlibrary library) {
    return driver_query<__func__>([=](Runtime& runtime) { unload_library(runtime, library); });
}

WARPSCHOOL_EXPORT CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library,
                                              const char* name) {
    return driver_query<__func__>(
        [=](Runtime& runtime) { give(kernel, kernel_named(runtime, library, take_text(name))); });
}

WARPSCHOOL_EXPORT CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
    return driver_call<__func__>([=](Runtime& runtime) {
        give(module, reinterpret_cast<CUmodule>(&library_of(runtime, library)));
    });
}

WARPSCHOOL_EXPORT CUresult cuLibraryGetGlobal(CUdeviceptr* pointer, size_t* bytes,
                                              CUlibrary library, const char* name) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { give_variable(runtime, pointer, bytes, library, name, false); });
}

WARPSCHOOL_EXPORT CUresult cuLibraryGetManaged(CUdeviceptr* pointer, size_t* bytes,
                                               CUlibrary library, const char* name) {
    return driver_query<__func__>(
        [=](Runtime& runtime) { give_variable(runtime, pointer, bytes, library, name, true); });
}

WARPSCHOOL_EXPORT CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
    return driver_call<__func__>([=](Runtime& runtime) {
        Function& found = function_of_kernel(runtime, kernel);
        runtime.loader.kernel(found);
        give(function, reinterpret_cast<CUfunction>(&found));
    });
}

WARPSCHOOL_EXPORT CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute,
                                                CUkernel kernel, CUdevice device) {
    return driver_query<__func__>([=](Runtime& runtime) {
        give(value, limits_on(runtime, kernel, device).attribute(attribute));
    });
}

WARPSCHOOL_EXPORT CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value,
                                                CUkernel kernel, CUdevice device) {
    return driver_query<__func__>([=](Runtime& runtime) {
        limits_on(runtime, kernel, device).set_attribute(attribute, value);
    });
}

WARPSCHOOL_EXPORT CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache, CUdevice device) {
    return driver_query<__func__>([=](Runtime& runtime) { limits_on(runtime, kernel, device); });
}

#if CUDA_VERSION >= 12050

WARPSCHOOL_EXPORT CUresult cuLibraryGetKernelCount(unsigned* count, CUlibrary library) {
    return driver_query<__func__>([=](Runtime& runtime) {
        give(count, static_cast<unsigned>(kernel_names(library_of(runtime, library)).size()));
    });
}

WARPSCHOOL_EXPORT CUresult cuLibraryEnumerateKernels(CUkernel* kernels, unsigned room,
                                                     CUlibrary library) {
    return driver_query<__func__>(
        [=](Runtime& runtime) { list_kernels(runtime, kernels, room, library); });
}

WARPSCHOOL_EXPORT CUresult cuKernelGetLibrary(CUlibrary* library, CUkernel kernel) {
    return driver_query<__func__>([=](Runtime& runtime) {
        give(library, reinterpret_cast<CUlibrary>(function_of_kernel(runtime, kernel).module));
    });
}

namespace {

void give_kernel_name(const char** name, const Function& function) {
    give(name,
         reinterpret_cast<const char*>(caller().ask({link::OrderKind::KeepText}, function.symbol)));
}

void give_parameter(Runtime& runtime, Function& function, size_t index, size_t* offset,
                    size_t* bytes) {
    const auto& parameters = runtime.loader.kernel(function).code->parameters();
    require(index < parameters.size());
    give(offset, parameters[index].offset);
    give_if_asked(bytes, parameters[index].bytes);
}

}  // namespace

WARPSCHOOL_EXPORT CUresult cuKernelGetName(const char** name, CUkernel kernel) {
    return driver_query<__func__>(
        [=](Runtime& runtime) { give_kernel_name(name, function_of_kernel(runtime, kernel)); });
}

WARPSCHOOL_EXPORT CUresult cuFuncGetName(const char** name, CUfunction function) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { give_kernel_name(name, runtime.loader.function(function)); });
}

WARPSCHOOL_EXPORT CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t* offset,
                                                size_t* bytes) {
    return driver_query<__func__>([=](Runtime& runtime) {
        give_parameter(runtime, function_of_kernel(runtime, kernel), index, offset, bytes);
    });
}

WARPSCHOOL_EXPORT CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t* offset,
                                              size_t* bytes) {
    return driver_call<__func__>([=](Runtime& runtime) {
        give_parameter(runtime, runtime.loader.function(function), index, offset, bytes);
    });
}

#endif
#if CUDART_VERSION >= 12080

WARPSCHOOL_EXPORT cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* image,
                                                  cudaJitOption* options, void** values,
                                                  unsigned count, cudaLibraryOption*, void**,
                                                  unsigned) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        give(library, load_library(runtime, image, count, options, values));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path,
                                                      cudaJitOption* options, void** values,
                                                      unsigned count, cudaLibraryOption*, void**,
                                                      unsigned) {
    const ImageFile file(path);
    return runtime_call<__func__>([=, view = file.view()](Runtime& runtime) {
        give(library, load_library(runtime, view.checked(), count, options, values));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
    return runtime_call<__func__>([=](Runtime& runtime) { unload_library(runtime, library); });
}

WARPSCHOOL_EXPORT cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library,
                                                   const char* name) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give(kernel, kernel_named(runtime, library, take_text(name))); });
}

WARPSCHOOL_EXPORT cudaError_t cudaLibraryGetKernelCount(unsigned* count, cudaLibrary_t library) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        give(count, static_cast<unsigned>(kernel_names(library_of(runtime, library)).size()));
    });
}

WARPSCHOOL_EXPORT cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned room,
                                                          cudaLibrary_t library) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { list_kernels(runtime, kernels, room, library); });
}

WARPSCHOOL_EXPORT cudaError_t cudaLibraryGetGlobal(void** pointer, size_t* bytes,
                                                   cudaLibrary_t library, const char* name) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give_variable(runtime, pointer, bytes, library, name, false); });
}

WARPSCHOOL_EXPORT cudaError_t cudaLibraryGetManaged(void** pointer, size_t* bytes,
                                                    cudaLibrary_t library, const char* name) {
    return runtime_call<__func__>(
        [=](Runtime& runtime) { give_variable(runtime, pointer, bytes, library, name, true); });
}

WARPSCHOOL_EXPORT cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel,
                                                              cudaFuncAttribute attribute,
                                                              int value, int device) {
    return runtime_call<__func__>([=](Runtime& runtime) {
        limits_on(runtime, kernel, device)
            .set_attribute(static_cast<CUfunction_attribute>(attribute), value);
    });
}

#endif
