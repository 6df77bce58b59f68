// What the recorded programs print with.
#pragma once

#include <cuda.h>

#include <cstdio>

inline void show(const char* what, CUresult status) {
    const char* name = nullptr;
    cuGetErrorName(status, &name);
    std::printf("%s: %s\n", what, name);
}

template <class Number>
void show(const char* what, Number value) {
    std::printf("%s: %lld\n", what, static_cast<long long>(value));
}

#define SHOW(expression) show(#expression, expression)

/// What a kernel makes of a 20 that its only argument points to.
inline int result_of(CUfunction kernel) {
    int value = 20;
    CUdeviceptr cell = 0;
    void* arguments[] = {&cell};
    cuMemAlloc(&cell, sizeof value);
    cuMemcpyHtoD(cell, &value, sizeof value);
    cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
    cuMemcpyDtoH(&value, cell, sizeof value);
    cuMemFree(cell);
    return value;
}

/// The same for the kernel `apply` of an image; a failed load gives its status, negated.
inline int result_of(const void* image) {
    CUmodule module = nullptr;
    CUfunction kernel = nullptr;
    if (const CUresult status = cuModuleLoadData(&module, image)) return -status;
    cuModuleGetFunction(&kernel, module, "apply");
    const int result = result_of(kernel);
    cuModuleUnload(module);
    return result;
}

inline void start_driver() {
    CUcontext context = nullptr;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
}
