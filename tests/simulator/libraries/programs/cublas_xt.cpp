// cuBLASXt, with operands on the device and on the host.
#include <cublasXt.h>

#include "probe.hpp"

#define XT(name) by_precision<T>(cublasXtS##name, cublasXtD##name)

constexpr size_t m = 5, n = 4, k = 3;
constexpr auto kN = CUBLAS_OP_N;
constexpr auto kT = CUBLAS_OP_T;
constexpr auto kLower = CUBLAS_FILL_MODE_LOWER;
constexpr auto kUpper = CUBLAS_FILL_MODE_UPPER;
constexpr auto kLeft = CUBLAS_SIDE_LEFT;
constexpr auto kRight = CUBLAS_SIDE_RIGHT;
constexpr auto kFull = CUBLAS_DIAG_NON_UNIT;

cublasXtHandle_t h;
int devices[] = {0, 0, 99};

/// Calls `routine(a, b, c)` with operands on the device, on the host, and on both.
template <class T, class Routine>
void everywhere(const std::string& name, Routine routine) {
    auto& x = arena<T>();
    check<T>(name + " on the device", [&] { return routine(x.a, x.b, x.c); });
    check<T>(name + " from the host",
             [&] { return routine(x.initial.numbers[0] + kStart, x.b, x.c); });
    check<T>(name + " on the host", [&] {
        auto own = x.initial;
        const int status =
            routine(own.numbers[0] + kStart, own.numbers[1] + kStart, own.numbers[2] + kStart);
        cudaMemcpy(x.device, &own, sizeof own, cudaMemcpyHostToDevice);
        return status;
    });
}

#define EVERYWHERE(...) everywhere<T>(#__VA_ARGS__, [&](T* a, T* b, T* c) { return __VA_ARGS__; })

template <class T>
void routines() {
    auto& x = arena<T>();
    const T* const al = &x.alpha;
    const T* const be = &x.beta;
    EVERYWHERE(XT(gemm)(h, kN, kT, m, n, k, al, a, kLd, b, 6, be, c, 8));
    EVERYWHERE(XT(gemm)(h, kT, kN, m, n, k, al, a, kLd, b, 6, &x.zero, c, 8));
    EVERYWHERE(XT(symm)(h, kLeft, kLower, m, k, al, a, kLd, b, 6, be, c, 8));
    EVERYWHERE(XT(symm)(h, kRight, kUpper, m, k, al, a, kLd, b, 6, be, c, 8));
    EVERYWHERE(XT(syrk)(h, kLower, kN, m, k, al, a, kLd, be, c, 8));
    EVERYWHERE(XT(syr2k)(h, kUpper, kT, m, k, al, a, kLd, b, 6, be, c, 8));
    EVERYWHERE(XT(trmm)(h, kLeft, kLower, kN, kFull, m, k, al, a, kLd, b, 6, c, 8));
    EVERYWHERE(XT(trsm)(h, kLeft, kUpper, kT, kFull, m, k, al, a, kLd, c, 8));
    using Z = decltype(by_precision<T>(cuComplex{}, cuDoubleComplex{}));
    const Z z{0.5, -2};
    EVERYWHERE(by_precision<T>(cublasXtCgemm, cublasXtZgemm)(h, CUBLAS_OP_C, kT, m, n, k, &z, (Z*)a,
                                                             kLd, (Z*)b, 6, &z, (Z*)c, 8));
}

void settings() {
    using T = float;
    const auto block = [](cublasXtHandle_t handle) {
        int size = -77;
        const int status = cublasXtGetBlockDim(handle, &size);
        note(size);
        return status;
    };
    const auto pinning = [] {
        auto mode = static_cast<cublasXtPinnedMemMode_t>(1);
        const int status = cublasXtGetPinningMemMode(h, &mode);
        note(mode);
        return status;
    };
    const auto fresh = [](auto use) {
        cublasXtHandle_t handle;
        cublasXtCreate(&handle);
        note(use(handle));
        return cublasXtDestroy(handle);
    };
    auto& x = arena<T>();
    CHECK(block(h));
    CHECK(cublasXtSetBlockDim(h, 0) + block(h));
    CHECK(cublasXtSetBlockDim(h, -1) + block(h));
    CHECK(cublasXtSetBlockDim(h, 64) + block(h));
    CHECK(pinning());
    CHECK(cublasXtSetPinningMemMode(h, CUBLASXT_PINNING_ENABLED) + pinning());
    CHECK(cublasXtSetPinningMemMode(h, CUBLASXT_PINNING_DISABLED) + pinning());
    CHECK(cublasXtSetPinningMemMode(h, static_cast<cublasXtPinnedMemMode_t>(2)));
    CHECK(cublasXtSetCpuRatio(h, CUBLASXT_GEMM, CUBLASXT_FLOAT, 0));
    CHECK(cublasXtSetCpuRatio(h, CUBLASXT_GEMM, CUBLASXT_FLOAT, -1));
    CHECK(cublasXtSetCpuRatio(h, CUBLASXT_SYRK, CUBLASXT_FLOAT, 0));
    CHECK(cublasXtSetCpuRatio(h, CUBLASXT_ROUTINE_MAX, CUBLASXT_FLOAT, 0));
    CHECK(cublasXtMaxBoards(&x.index) + (std::exchange(x.index, -77) < 1));
    CHECK(fresh([](auto own) { return cublasXtDeviceSelect(own, 0, devices); }));
    CHECK(fresh([](auto own) { return cublasXtDeviceSelect(own, 1, devices + 2); }));
    CHECK(fresh([](auto own) { return cublasXtDeviceSelect(own, 2, devices); }));
    CHECK(fresh([](auto own) {
        note(cublasXtDeviceSelect(own, 1, devices));
        return cublasXtDeviceSelect(own, 1, devices);
    }));
    CHECK(fresh([&](auto own) {
        return cublasXtSgemm(own, kN, kN, m, n, k, &x.one, x.a, m, x.b, k, &x.one, x.c, m);
    }));
    CHECK(cublasXtDestroy(nullptr));
    CHECK(cublasXtSetBlockDim(nullptr, 64));
}

void wrong_arguments() {
    using T = float;
    auto& x = arena<T>();
    const T* const al = &x.alpha;
    CHECK(XT(gemm)(h, kN, kN, 0, n, k, al, x.a, m, x.b, k, al, x.c, m));
    CHECK(XT(gemm)(h, kN, kN, m, n, k, &x.zero, x.a, m, x.b, k, al, x.c, m));
    CHECK(XT(gemm)(h, kN, kN, m, n, 0, al, x.a, m, x.b, k, al, x.c, m));
    CHECK(XT(gemm)(h, kN, kN, m, n, k, al, x.a, m - 1, x.b, k, al, x.c, m));
    CHECK(XT(gemm)(h, kN, kT, m, n, k, al, x.a, m, x.b, k, al, x.c, m));
    CHECK(XT(gemm)(h, kN, kN, m, n, k, al, x.a, m, x.b, k, al, x.c, m - 1));
    CHECK(XT(gemm)(h, static_cast<cublasOperation_t>(7), kN, m, n, k, al, x.a, m, x.b, k, al, x.c,
                   m));
    CHECK(XT(symm)(h, kLeft, kLower, m, k, al, x.a, k, x.b, 6, al, x.c, 8));
    CHECK(XT(syrk)(h, CUBLAS_FILL_MODE_FULL, kN, m, k, al, x.a, kLd, al, x.c, 8));
    CHECK(XT(trsm)(h, kLeft, kUpper, kT, kFull, m, k, al, x.a, kLd, x.c, k));
    CHECK(XT(gemm)(nullptr, kN, kN, m, n, k, al, x.a, m, x.b, k, al, x.c, m));
}

int main(int count, char** arguments) {
    begin(count, arguments);
    cublasXtCreate(&h);
    cublasXtDeviceSelect(h, 1, devices);
    settings();
    routines<float>();
    routines<double>();
    wrong_arguments();
    cublasXtDestroy(h);
}
