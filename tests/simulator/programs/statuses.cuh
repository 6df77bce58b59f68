// Shows the statuses of both APIs, which have the same numbers.
#pragma once

#include <cuda.h>

#include "program.cuh"

#define SHOW(...) std::printf("%s: %d\n", #__VA_ARGS__, static_cast<int>(__VA_ARGS__))
#define MUST(...) CHECK(static_cast<cudaError_t>(__VA_ARGS__))

inline int attribute(CUdevice_attribute name) {
    int value = 0;
    MUST(cuDeviceGetAttribute(&value, name, 0));
    return value;
}
