// Measures an operation twice: one chain in one warp gives its latency, and several chains in every
// warp of a full card give its throughput.
#pragma once

#include "measuring.cuh"

// One step of a chain. `x` is the last value, `w` the one before it, and `k` is unknown to the
// compiler. Integer steps use `w`, since the compiler would merge steps that only repeat `k`.
#define OPERATION(Name, Type, expression)                                                       \
    struct Name {                                                                               \
        using Value = Type;                                                                     \
        static constexpr const char* kName = #Name;                                             \
        __device__ static Type step(Type x, [[maybe_unused]] Type w, [[maybe_unused]] Type k) { \
            return expression;                                                                  \
        }                                                                                       \
    }

template <typename Operation, int kChains, int kUnroll>
__global__ void chains(typename Operation::Value k, int steps) {
    using Value = typename Operation::Value;
    Value last[kChains];
    Value before[kChains];
    for (int chain = 0; chain < kChains; ++chain) {
        last[chain] = Value(threadIdx.x % kWarp + chain + 1);
        before[chain] = k;
    }
#pragma unroll 1
    for (int done = 0; done < steps; done += kUnroll) {
#pragma unroll
        for (int i = 0; i < kUnroll * kChains; ++i) {
            const int chain = i % kChains;
            const Value next = Operation::step(last[chain], before[chain], k);
            before[chain] = last[chain];
            last[chain] = next;
        }
    }
    for (const Value value : last) {
        keep(value);
    }
}

// A long operation needs a small kUnroll, to stay in the instruction cache.
template <typename Operation, int kUnroll = 64>
void measure_operation(typename Operation::Value k) {
    constexpr int kChains = 4;
    constexpr int kLatencySteps = 1024 * kUnroll;
    constexpr int kThroughputSteps = 32 * kUnroll;
    const Parameter name("operation", Operation::kName);
    measure({name, {"chains", 1}, {"steps", kLatencySteps}}, {1, kWarp},
            chains<Operation, 1, kUnroll>, k, kLatencySteps);
    measure({name, {"chains", kChains}, {"steps", kThroughputSteps}}, full_card(),
            chains<Operation, kChains, kUnroll>, k, kThroughputSteps);
}
