// Batches of small systems.
#include <cublas_v2.h>

#include "probe.hpp"

#define BLAS(name) by_precision<T>(cublasS##name, cublasD##name)
#define COMPLEX(name) by_precision<T>(cublasC##name, cublasZ##name)

constexpr int n = 4, kBatch = 2, kApart = 96;

cublasHandle_t h;

template <class Element, class T>
Element** batch_of(T* first) {
    T* const pointers[] = {first, first + kApart, first, first + kApart};
    return reinterpret_cast<Element**>(to_device(pointers, 4));
}

/// Puts two well-conditioned matrices into `d`, whose large elements are off the diagonal.
template <class T>
void shuffle_rows(int parts) {
    auto& x = arena<T>();
    for (int matrix = 0; matrix < kBatch; ++matrix) {
        for (int j = 0; j < n; ++j) {
            const int at = matrix * kApart + (j * kLd + (j + 1 + matrix) % n) * parts;
            x.initial.numbers[3][kStart + at] += parts == 1 ? 4 : 8;
        }
    }
}

template <class T>
void real() {
    auto& x = arena<T>();
    const auto unshuffled = x.initial;
    shuffle_rows<T>(1);
    T** const a = batch_of<T>(x.a);
    T** const c = batch_of<T>(x.c);
    T** const d = batch_of<T>(x.d);
    int* const infos = x.ints + 20;
    const int rows[] = {2, 2, 4, 4, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    const int* const pivots = to_device(rows, 16);
    const auto factor = [&] { return BLAS(getrfBatched)(h, n, d, kLd, x.ints, infos, kBatch); };
    const auto solve = [&](cublasOperation_t trans, int size, int columns, int lda, int ldb,
                           int count, const int* swaps) {
        int info = -77;
        const int status =
            BLAS(getrsBatched)(h, trans, size, columns, a, lda, swaps, c, ldb, &info, count);
        note(info);
        return status;
    };
    CHECK(factor());
    CHECK(BLAS(getrfBatched)(h, n, a, kLd, nullptr, infos, 1));
    for (const auto trans : {CUBLAS_OP_N, CUBLAS_OP_T}) {
        check<T>("factor and solve " + std::to_string(trans), [&] {
            factor();
            return BLAS(getrsBatched)(h, trans, n, 3, d, kLd, x.ints, c, 6, &x.index, kBatch);
        });
    }
    CHECK(factor() + BLAS(getriBatched)(h, n, d, kLd, x.ints, c, 6, infos + 4, kBatch));
    CHECK(BLAS(getriBatched)(h, n, a, kLd, nullptr, c, 6, infos, 1));
    CHECK(BLAS(matinvBatched)(h, n, d, kLd, c, 6, infos, kBatch));
    CHECK(solve(CUBLAS_OP_C, n, 2, kLd, 6, 1, pivots));
    CHECK(solve(CUBLAS_OP_N, n, 2, kLd, 6, 1, nullptr));

    const auto singular = [&](auto routine) {
        cudaMemset(x.a + 2 * kLd, 0, n * sizeof(T));
        const int status = routine();
        int info = 0;
        cudaMemcpy(&info, infos, sizeof info, cudaMemcpyDeviceToHost);
        note(info);
        return status;
    };
    STATUS(singular([&] { return BLAS(getrfBatched)(h, n, a, kLd, x.ints, infos, 1); }));
    STATUS(singular([&] { return BLAS(getrfBatched)(h, n, a, kLd, nullptr, infos, 1); }));
    STATUS(singular([&] { return BLAS(getriBatched)(h, n, a, kLd, pivots, c, 6, infos, 1); }));
    STATUS(singular([&] { return BLAS(matinvBatched)(h, n, a, kLd, c, 6, infos, 1); }));

    if (sizeof(T) == 4) {
        struct Sizes {
            int n, columns, lda, ldb, count;
        };
        for (const Sizes s : {Sizes{-1, 2, 7, 6, 1}, Sizes{0, 2, 7, 6, 1}, Sizes{0, 2, 0, 0, 1},
                              Sizes{4, -1, 7, 6, 1}, Sizes{4, 0, 7, 6, 1}, Sizes{4, 2, 3, 6, 1},
                              Sizes{4, 2, 7, 3, 1}, Sizes{4, 2, 7, 6, -1}, Sizes{4, 2, 7, 6, 0},
                              Sizes{4, 2, 3, 3, 0}}) {
            std::string name;
            for (const int size : {s.n, s.columns, s.lda, s.ldb, s.count})
                name += " " + std::to_string(size);
            check<T>("getrf" + name,
                     [&] { return BLAS(getrfBatched)(h, s.n, a, s.lda, x.ints, infos, s.count); });
            check<T>("getrs" + name, [&] {
                return solve(CUBLAS_OP_N, s.n, s.columns, s.lda, s.ldb, s.count, pivots);
            });
            check<T>("getri" + name, [&] {
                return BLAS(getriBatched)(h, s.n, a, s.lda, pivots, c, s.ldb, infos, s.count);
            });
            check<T>("matinv" + name, [&] {
                return BLAS(matinvBatched)(h, s.n, a, s.lda, c, s.ldb, infos, s.count);
            });
        }
        CHECK(solve(static_cast<cublasOperation_t>(77), n, 2, kLd, 6, 1, pivots));
        CHECK(BLAS(matinvBatched)(h, 33, a, 33, c, 33, infos, 1));
        CHECK(BLAS(getrfBatched)(nullptr, n, a, kLd, x.ints, infos, 1));
        CHECK(BLAS(getrfBatched)(h, n, a, kLd, nullptr, nullptr, 1));
        CHECK(BLAS(getrsBatched)(h, CUBLAS_OP_N, n, 2, a, kLd, pivots, c, 6, nullptr, 1));
    }
    x.initial = unshuffled;
}

template <class T>
void complex() {
    using Complex = decltype(by_precision<T>(cuComplex{}, cuDoubleComplex{}));
    auto& x = arena<T>();
    shuffle_rows<T>(2);
    Complex** const c = batch_of<Complex>(x.c);
    Complex** const d = batch_of<Complex>(x.d);
    int* const infos = x.ints + 20;
    const auto factor = [&] { return COMPLEX(getrfBatched)(h, n, d, kLd, x.ints, infos, kBatch); };
    CHECK(factor() +
          COMPLEX(getrsBatched)(h, CUBLAS_OP_C, n, 3, d, kLd, x.ints, c, 6, &x.index, kBatch));
    CHECK(factor() + COMPLEX(getriBatched)(h, n, d, kLd, x.ints, c, 6, infos + 4, kBatch));
    CHECK(COMPLEX(matinvBatched)(h, n, d, kLd, c, 6, infos, kBatch));
}

int main(int count, char** arguments) {
    begin(count, arguments);
    cublasCreate(&h);
    real<float>();
    real<double>();
    complex<float>();
    complex<double>();
    cublasDestroy(h);
}
