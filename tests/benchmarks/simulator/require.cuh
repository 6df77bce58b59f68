/// @file
/// The benchmark's error check.
#pragma once

#include <cstdio>
#include <cstdlib>

/// Ends the program if a CUDA call failed.
inline void require(cudaError_t status) {
    if (status == cudaSuccess) return;
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(1);
}
