// Latency and throughput of division and of the special functions. Every chain stays among ordinary
// numbers, so that no function takes its slow path.

#include "chains.cuh"

using Wide = unsigned long long;

OPERATION(DivideF32, float, k / x);
OPERATION(FastDivideF32, float, __fdividef(k, x));
OPERATION(SqrtF32, float, sqrtf(x));
OPERATION(RsqrtF32, float, rsqrtf(x));
OPERATION(ExpF32, float, expf(-x));
OPERATION(FastExpF32, float, __expf(-x));
OPERATION(LogF32, float, logf(x + k));
OPERATION(FastLogF32, float, __logf(x + k));
OPERATION(SinF32, float, sinf(x));
OPERATION(FastSinF32, float, __sinf(x));
OPERATION(TanhF32, float, tanhf(x));
OPERATION(PowF32, float, powf(x + k, 1 / k));
OPERATION(DivideF64, double, k / x);
OPERATION(SqrtF64, double, sqrt(x));
OPERATION(ExpF64, double, exp(-x));
OPERATION(SinF64, double, sin(x));
// With a fixed divisor, the assembler computes its reciprocal once.
OPERATION(DivideU32, unsigned, k / (x | 1));
OPERATION(DivideS32, int, k / (x | 1));
OPERATION(DivideByFixedU32, unsigned, ~x / k);
OPERATION(DivideByConstantU32, unsigned, ~x / 7);
OPERATION(RemainderU32, unsigned, k % (x | 1024));
// 64-bit division has a short path for operands that fit in 32 bits.
OPERATION(DivideSmallU64, Wide, k / (x | 1));
OPERATION(DivideLargeU64, Wide, ~k / (x | 1));

template <typename... Operations, typename Value>
void measure_each(Value k) {
    (measure_operation<Operations, 8>(k), ...);
}

int main() {
    measure_each<DivideF32, FastDivideF32, SqrtF32, RsqrtF32, ExpF32, FastExpF32, LogF32,
                 FastLogF32, SinF32, FastSinF32, TanhF32, PowF32>(3.0f);
    measure_each<DivideF64, SqrtF64, ExpF64, SinF64>(3.0);
    measure_each<DivideU32, DivideS32, DivideByFixedU32, DivideByConstantU32, RemainderU32,
                 DivideSmallU64, DivideLargeU64>(1000003);
}
