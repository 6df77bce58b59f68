// Latency and throughput of the operations that are one instruction, or a few.

#include "chains.cuh"

using Wide = unsigned long long;

// In PTX, since the compiler would rearrange a chain of logic that it understands.
__device__ unsigned choose_bits(unsigned x, unsigned w, unsigned k) {
    asm("lop3.b32 %0, %0, %1, %2, 0xca;" : "+r"(x) : "r"(w), "r"(k));
    return x;
}

OPERATION(AddF32, float, x + k);
OPERATION(MultiplyF32, float, (x * k));
OPERATION(FmaF32, float, fmaf(x, k, k));
OPERATION(CompareSelectF32, float, x > k ? w : -x);
OPERATION(AddF64, double, x + k);
OPERATION(FmaF64, double, fma(x, k, k));
OPERATION(AddU32, unsigned, x + w + k);
OPERATION(MultiplyAddU32, unsigned, (x * w + k));
OPERATION(MultiplyHighU32, unsigned, __umulhi(x, w));
OPERATION(LogicU32, unsigned, choose_bits(x, w, k));
OPERATION(ShiftU32, unsigned, __funnelshift_l(x, w, k));
OPERATION(CountBitsU32, unsigned, __popc(x));
OPERATION(AddU64, Wide, x + w + k);
OPERATION(MultiplyAddU64, Wide, (x * w + k));
// Two instructions for two pipelines: do they overlap?
OPERATION(FmaF32ThenLogic, unsigned,
          (__float_as_uint(fmaf(__uint_as_float(x), 0.5f, __uint_as_float(k))) & k) ^ w);

// A conversion's bits go into the next one, so that a step is a single conversion.
OPERATION(ConvertS32ToF32, int, __float_as_int(static_cast<float>(x)));
OPERATION(ConvertF32ToS32, float, __int_as_float(static_cast<int>(x)));
OPERATION(ConvertF32ToF64, float, __int_as_float(__double2hiint(static_cast<double>(x))));
OPERATION(ConvertF64ToF32, double,
          __hiloint2double(__float_as_int(static_cast<float>(x)), __double2loint(x)));
OPERATION(ConvertS64ToF64, long long, __double_as_longlong(static_cast<double>(x)));

int main() {
    measure_operation<AddF32>(0.5f);
    measure_operation<MultiplyF32>(1.0001f);
    measure_operation<FmaF32>(0.5f);
    measure_operation<CompareSelectF32>(0.5f);
    measure_operation<AddF64>(0.5);
    measure_operation<FmaF64>(0.5);
    measure_operation<AddU32>(7);
    measure_operation<MultiplyAddU32>(7);
    measure_operation<MultiplyHighU32>(7);
    measure_operation<LogicU32>(7);
    measure_operation<ShiftU32>(7);
    measure_operation<CountBitsU32>(7);
    measure_operation<AddU64>(7);
    measure_operation<MultiplyAddU64>(7);
    measure_operation<FmaF32ThenLogic>(7);
    measure_operation<ConvertS32ToF32>(7);
    measure_operation<ConvertF32ToS32>(0.5f);
    measure_operation<ConvertF32ToF64>(0.5f);
    measure_operation<ConvertF64ToF32>(0.5);
    measure_operation<ConvertS64ToF64>(7);
}
