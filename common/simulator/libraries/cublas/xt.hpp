/// @file
/// Makes cuBLASXt's routines out of cuBLAS's. One device does the work of all.
#pragma once

#include <cublasXt.h>

#include "simulator/libraries/cublas/cublas.hpp"

/// Exports the single and the double form of a routine.
#define WARPSCHOOL_XT(name, body)                                                            \
    WARPSCHOOL_ROUTINE(cublasXtS##name, warpschool::libraries::cublas::kForXt<body<float>>); \
    WARPSCHOOL_ROUTINE(cublasXtD##name, warpschool::libraries::cublas::kForXt<body<double>>)

namespace warpschool::libraries::cublas {

/// What a handle of cuBLASXt stands for, in a routine. Its devices must have been selected.
Context xt_context_of(cublasXtHandle_t handle);

/// cuBLASXt's sizes are `size_t`, where cuBLAS's are `int`.
template <class Argument>
auto as_for_cublas(Argument argument) {
    if constexpr (std::is_same_v<Argument, std::size_t>) {
        return narrow(static_cast<std::int64_t>(argument));
    } else {
        return argument;
    }
}

template <auto Body>
constexpr auto kForXt = [](cublasXtHandle_t handle, auto... arguments) {
    const Context context = xt_context_of(handle);
    Body(context, as_for_cublas(arguments)...);
};

}  // namespace warpschool::libraries::cublas
