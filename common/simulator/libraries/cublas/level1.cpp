// Routines on vectors.
#include "simulator/libraries/cublas/cublas.hpp"

namespace warpschool::libraries::cublas {
namespace {

template <class T>
void axpy(cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y, int incy) {
    const Context& context = context_of(handle);
    if (n <= 0) return;
    context.run([=, scale = context.scalar("alpha", alpha)](RoutineMemory& memory) {
        const T a = scale(memory);
        const T* from = read(memory, "x", x, vector(n, incx));
        T* to = update(memory, "y", y, vector(n, incy));
        if constexpr (std::is_arithmetic_v<T>) {
            WARPSCHOOL_CBLAS(axpy)(n, a, from, incx, to, incy);
        } else {
            by_precision<T>(cblas_caxpy, cblas_zaxpy)(n, &a, from, incx, to, incy);
        }
    });
}

template <class T, class Alpha = T>
void scal(cublasHandle_t handle, int n, const Alpha* alpha, T* x, int incx) {
    const Context& context = context_of(handle);
    if (n <= 0 || incx <= 0) return;
    context.run([=, scale = context.scalar("alpha", alpha)](RoutineMemory& memory) {
        const Alpha a = scale(memory);
        T* data = update(memory, "x", x, vector(n, incx));
        if constexpr (std::is_arithmetic_v<T>) {
            WARPSCHOOL_CBLAS(scal)(n, a, data, incx);
        } else if constexpr (std::is_arithmetic_v<Alpha>) {
            by_precision<T>(cblas_csscal, cblas_zdscal)(n, a, data, incx);
        } else {
            by_precision<T>(cblas_cscal, cblas_zscal)(n, &a, data, incx);
        }
    });
}

template <class T>
void copy(cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy) {
    const Context& context = context_of(handle);
    if (n <= 0) return;
    context.run([=](RoutineMemory& memory) {
        const T* from = read(memory, "x", x, vector(n, incx));
        WARPSCHOOL_CBLAS(copy)(n, from, incx, write(memory, "y", y, vector(n, incy)), incy);
    });
}

template <class T>
void swap(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy) {
    const Context& context = context_of(handle);
    if (n <= 0) return;
    context.run([=](RoutineMemory& memory) {
        T* one = update(memory, "x", x, vector(n, incx));
        WARPSCHOOL_CBLAS(swap)(n, one, incx, update(memory, "y", y, vector(n, incy)), incy);
    });
}

template <class T>
void rot(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy, const T* c, const T* s) {
    const Context& context = context_of(handle);
    if (n <= 0) return;
    context.run(
        [=, cosine = context.scalar("c", c), sine = context.scalar("s", s)](RoutineMemory& memory) {
            T* one = update(memory, "x", x, vector(n, incx));
            T* other = update(memory, "y", y, vector(n, incy));
            WARPSCHOOL_CBLAS(rot)(n, one, incx, other, incy, cosine(memory), sine(memory));
        });
}

template <class T>
void rotg(cublasHandle_t handle, T* a, T* b, T* c, T* s) {
    const Context& context = context_of(handle);
    if (!context.has_device_scalars()) {
        T first = take("a", a);
        T second = take("b", b);
        T cosine{};
        T sine{};
        WARPSCHOOL_CBLAS(rotg)(&first, &second, &cosine, &sine);
        give("a", a, first);
        give("b", b, second);
        give("c", c, cosine);
        return give("s", s, sine);
    }
    context.run([=](RoutineMemory& memory) {
        const auto rotate = WARPSCHOOL_CBLAS(rotg);
        rotate(update(memory, "a", a, vector(1)), update(memory, "b", b, vector(1)),
               write(memory, "c", c, vector(1)), write(memory, "s", s, vector(1)));
    });
}

/// Runs a routine that has one number for its result. In the host pointer mode the host waits.
template <class Result, class Compute>
void reduce(cublasHandle_t handle, bool is_empty, Result* result, Compute compute) {
    const Context& context = context_of(handle);
    require_pointer("result", result);
    const bool host_waits = !context.has_device_scalars();
    if (is_empty && host_waits) return give("result", result, 0);
    const auto routine = [=](RoutineMemory& memory) {
        const auto value = is_empty ? Result{} : static_cast<Result>(compute(memory));
        *static_cast<Result*>(memory.reach({"result", result, sizeof(Result), kNumbersOf<Result>,
                                            vector(1), Use::Writes, host_waits})) = value;
    };
    port().submit(context.stream, routine, host_waits);
}

template <class T>
void dot(cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy, T* result) {
    reduce(handle, n <= 0, result, [=](RoutineMemory& memory) {
        const T* one = read(memory, "x", x, vector(n, incx));
        const T* other = read(memory, "y", y, vector(n, incy));
        // A GPU adds in a tree, which loses far less than one long sum of floats would.
        return by_precision<T>(cblas_dsdot, cblas_ddot)(n, one, incx, other, incy);
    });
}

template <class T>
void nrm2(cublasHandle_t handle, int n, const T* x, int incx, T* result) {
    // Unlike dot, it crashes on a result that is on the device in the host pointer mode.
    if (!context_of(handle).has_device_scalars()) require_on_host("result", result);
    reduce(handle, n <= 0 || incx <= 0, result, [=](RoutineMemory& memory) {
        return WARPSCHOOL_CBLAS(nrm2)(n, read(memory, "x", x, vector(n, incx)), incx);
    });
}

template <class T>
void asum(cublasHandle_t handle, int n, const T* x, int incx, T* result) {
    reduce(handle, n <= 0 || incx <= 0, result, [=](RoutineMemory& memory) {
        // In pieces, for the same reason as in dot().
        constexpr std::int64_t kPiece = 4096;
        const T* data = read(memory, "x", x, vector(n, incx));
        double sum = 0;
        for (std::int64_t at = 0; at < n; at += kPiece) {
            sum += WARPSCHOOL_CBLAS(asum)(narrow(std::min(kPiece, n - at)), data + at * incx, incx);
        }
        return sum;
    });
}

/// cuBLAS counts from 1, and CBLAS from 0.
template <class T, auto Find>
void extreme(cublasHandle_t handle, int n, const T* x, int incx, int* result) {
    reduce(handle, n <= 0 || incx <= 0, result, [=](RoutineMemory& memory) {
        return Find(n, read(memory, "x", x, vector(n, incx)), incx) + 1;
    });
}

}  // namespace
}  // namespace warpschool::libraries::cublas

namespace blas = warpschool::libraries::cublas;

WARPSCHOOL_BLAS(axpy, blas::axpy);
WARPSCHOOL_BLAS(scal, blas::scal);
WARPSCHOOL_BLAS(copy, blas::copy);
WARPSCHOOL_BLAS(swap, blas::swap);
WARPSCHOOL_BLAS(rot, blas::rot);
WARPSCHOOL_BLAS(rotg, blas::rotg);
WARPSCHOOL_BLAS(dot, blas::dot);
WARPSCHOOL_BLAS(nrm2, blas::nrm2);
WARPSCHOOL_BLAS(asum, blas::asum);
WARPSCHOOL_ROUTINE(cublasIsamax, blas::extreme<float, cblas_isamax>);
WARPSCHOOL_ROUTINE(cublasIdamax, blas::extreme<double, cblas_idamax>);
WARPSCHOOL_ROUTINE(cublasIsamin, blas::extreme<float, cblas_isamin>);
WARPSCHOOL_ROUTINE(cublasIdamin, blas::extreme<double, cblas_idamin>);
WARPSCHOOL_ROUTINE(cublasCaxpy, blas::axpy<cuComplex>);
WARPSCHOOL_ROUTINE(cublasZaxpy, blas::axpy<cuDoubleComplex>);
WARPSCHOOL_ROUTINE(cublasCscal, blas::scal<cuComplex>);
WARPSCHOOL_ROUTINE(cublasZscal, blas::scal<cuDoubleComplex>);
WARPSCHOOL_ROUTINE(cublasCsscal, blas::scal<cuComplex, float>);
WARPSCHOOL_ROUTINE(cublasZdscal, blas::scal<cuDoubleComplex, double>);
