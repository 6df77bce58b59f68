// Triangular solves, incomplete factors, sparse vectors and the legacy descriptor.
#define DISABLE_CUSPARSE_DEPRECATED
#include "csr.hpp"

constexpr auto kI32 = CUSPARSE_INDEX_32I;
constexpr auto kZero = CUSPARSE_INDEX_BASE_ZERO;
constexpr auto kLevels = CUSPARSE_SOLVE_POLICY_USE_LEVEL;
template <class T>
constexpr cudaDataType kType = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;

cusparseHandle_t h;
void* workspace;

#define PICK(name) by_precision<T>(cusparseS##name, cusparseD##name)

template <class T>
struct Solve {
    Solve(const Example& example = kGeneral, int format = 0, int base = 0) : csr(example, base) {
        const auto from = static_cast<cusparseIndexBase_t>(base);
        if (format == 1) {
            cusparseCreateCoo(&a, csr.m, csr.n, csr.nnz, csr.rows, csr.columns, csr.values, kI32,
                              from, type);
        } else {
            (format == 0 ? cusparseCreateCsr : cusparseCreateCsc)(
                &a, csr.m, csr.n, csr.nnz, csr.offsets, csr.columns, csr.values, kI32, kI32, from,
                type);
        }
        cusparseCreateDnVec(&x, csr.m, arena<T>().b, type);
        cusparseCreateDnVec(&y, csr.m, arena<T>().c, type);
        cusparseSpSV_createDescr(&plan);
    }

    template <class Routine, class... Last>
    int with(Routine routine, Last... last) {
        return routine(h, op, alpha, a, x, y, type, algorithm, plan, last...);
    }
    int size() { return with(cusparseSpSV_bufferSize, &bytes); }
    int analyse() { return with(cusparseSpSV_analysis, buffer); }
    int solve() { return with(cusparseSpSV_solve); }
    int prepare() {
        const int status = size();
        return status != 0 ? 100 + status : analyse();
    }
    int all() {
        const int status = prepare();
        return status != 0 ? 100 + status : solve();
    }
    int set(int attribute, int value, size_t size = 4) {
        return cusparseSpMatSetAttribute(a, static_cast<cusparseSpMatAttribute_t>(attribute),
                                         &value, size);
    }
    int get(int attribute, size_t size = 4) {
        int value[2] = {-1};
        note(cusparseSpMatGetAttribute(a, static_cast<cusparseSpMatAttribute_t>(attribute), value,
                                       size));
        return value[0];
    }
    int spoil() { return cudaMemcpy(csr.values, arena<T>().a, 4, cudaMemcpyDeviceToDevice); }

    Csr<T> csr;
    cudaDataType type = kType<T>;
    const T* alpha = &arena<T>().alpha;
    cusparseOperation_t op = CUSPARSE_OPERATION_NON_TRANSPOSE;
    cusparseSpSVAlg_t algorithm = CUSPARSE_SPSV_ALG_DEFAULT;
    cusparseSpMatDescr_t a = nullptr;
    cusparseDnVecDescr_t x = nullptr, y = nullptr;
    cusparseSpSVDescr_t plan = nullptr;
    void* buffer = workspace;
    size_t bytes = 0;
};

template <class T>
void solves() {
    for (int format = 0; format < 3; ++format) {
        for (int bits = 0; bits < 16; ++bits) {
            check<T>("SpSV " + std::to_string(format) + " " + std::to_string(bits), [&] {
                Solve<T> s(kGeneral, format, bits / 8);
                s.set(CUSPARSE_SPMAT_FILL_MODE, bits % 2);
                s.set(CUSPARSE_SPMAT_DIAG_TYPE, bits / 2 % 2);
                s.op = static_cast<cusparseOperation_t>(bits / 4 % 2);
                return s.all();
            });
        }
    }
}

#define WITH(Subject, ...)         \
    check<T>(#__VA_ARGS__, [&] {   \
        Subject s;                 \
        return (int)(__VA_ARGS__); \
    })

void wrong_solves() {
    using T = float;
    auto& x = arena<T>();
    WITH(Solve<T>, s.get(0) + 10 * s.get(1));
    WITH(Solve<T>, s.set(0, 1), s.get(0));
    WITH(Solve<T>, s.get(2));
    WITH(Solve<T>, s.get(0, 8));
    WITH(Solve<T>, s.set(2, 0));
    WITH(Solve<T>, s.set(0, 2));
    WITH(Solve<T>, s.set(1, 2));
    WITH(Solve<T>, s.set(0, 1, 2));
    WITH(Solve<T>, s.solve());
    WITH(Solve<T>, s.size(), s.solve());
    WITH(Solve<T>, note(s.analyse()), s.solve());
    WITH(Solve<T>, s.all(), s.all());
    WITH(Solve<T>, s.buffer = nullptr, s.prepare());
    WITH(Solve<T>, s.alpha = nullptr, s.all());
    WITH(Solve<T>, s.plan = nullptr, s.all());
    WITH(Solve<T>, s.type = CUDA_R_64F, s.all());
    WITH(Solve<T>, s.algorithm = static_cast<cusparseSpSVAlg_t>(1), s.all());
    WITH(Solve<T>, s.y = s.x, s.all());
    WITH(Solve<T>, cusparseCreateDnVec(&s.x, 5, x.b, s.type), s.all());
    WITH(Solve<T>, cusparseCreateDnVec(&s.y, 3, x.c, s.type), s.all());
    WITH(Solve<T>, s.prepare(), s.spoil(), s.solve());
    WITH(Solve<T>, s.prepare(), s.set(0, 1), s.solve());
    WITH(Solve<T>, s.prepare(), s.op = CUSPARSE_OPERATION_TRANSPOSE, s.solve());
    WITH(Solve<T>, s.prepare(), s.a = Solve<T>(kPositive).a, s.solve());
    WITH(Solve<T>, s.prepare(), s.alpha = &x.beta, s.solve());
    CHECK(Solve<T>({"", 2, {1, 0, 0, 1, 1, 0}}).all());
    STATUS(Solve<T>(kNoDiagonal).all());
    STATUS(Solve<T>(kZeroDiagonal).all());
    CHECK(cusparseSpSV_destroyDescr(nullptr));
}

// csrilu02 or csric02.
template <class T, bool IsLu>
struct Factors {
    Factors(const Example& example = kPositive, int base = 0) : a(example, base) {
        if constexpr (IsLu) cusparseCreateCsrilu02Info(&info);
        if constexpr (!IsLu) cusparseCreateCsric02Info(&info);
    }

    template <class Lu, class Cholesky, class... Last>
    int with(Lu lu, Cholesky cholesky, Last... last) {
        const auto routine = by_precision<std::conditional_t<IsLu, float, double>>(lu, cholesky);
        return routine(h, a.m, a.nnz, a.descriptor, a.values, a.offsets, a.columns, info, last...);
    }
    int size() { return with(PICK(csrilu02_bufferSize), PICK(csric02_bufferSize), &bytes); }
    int analyse() { return with(PICK(csrilu02_analysis), PICK(csric02_analysis), policy, buffer); }
    int factor() { return with(PICK(csrilu02), PICK(csric02), policy, buffer); }
    int pivot() {
        int position = -7;
        if constexpr (IsLu) note(cusparseXcsrilu02_zeroPivot(h, info, &position));
        if constexpr (!IsLu) note(cusparseXcsric02_zeroPivot(h, info, &position));
        return position;
    }
    int statuses() { return note(size()), note(analyse()), factor(); }
    int all() {
        note(size()), note(analyse()), note(pivot()), note(factor());
        const int position = pivot();
        if (position < 0) a.note_all(a.values, a.nnz);
        return position;
    }

    Csr<T> a;
    std::conditional_t<IsLu, csrilu02Info_t, csric02Info_t> info = nullptr;
    cusparseSolvePolicy_t policy = kLevels;
    void* buffer = workspace;
    int bytes = 0;
};

template <class T, bool IsLu>
void factors() {
    using F = Factors<T, IsLu>;
    const std::string name = IsLu ? "ilu " : "ic ";
    for (const Example& example :
         {kPositive, kGeneral, kLower, kSingular, kNoDiagonal, kZeroDiagonal, kNegative}) {
        for (const int base : {0, 1}) {
            check<T>(name + example.name + " from " + std::to_string(base),
                     [&] { return F(example, base).all(); });
        }
    }
    if (sizeof(T) == 8) return;
#define WRONG(...)                      \
    check<T>(name + #__VA_ARGS__, [&] { \
        F s;                            \
        return __VA_ARGS__;             \
    })
    WRONG(s.pivot());
    WRONG(s.size(), s.factor());
    WRONG(note(s.analyse()), s.factor());
    WRONG(s.a.m = -1, s.statuses());
    WRONG(s.a.nnz = -1, s.statuses());
    WRONG(s.a.m = s.a.nnz = 0, s.statuses());
    WRONG(s.a.nnz = 0, s.statuses());
    WRONG(s.info = nullptr, s.statuses());
    WRONG(s.buffer = nullptr, s.statuses());
    WRONG(s.a.descriptor = nullptr, s.statuses());
    WRONG(s.policy = static_cast<cusparseSolvePolicy_t>(2), s.statuses());
    WRONG(cusparseSetMatType(s.a.descriptor, CUSPARSE_MATRIX_TYPE_SYMMETRIC), s.statuses());
    WRONG(cusparseSetMatFillMode(s.a.descriptor, CUSPARSE_FILL_MODE_UPPER), s.all());
}

template <class T>
void boosts() {
    for (const Example& example : {kSingular, kSmall, kZeroDiagonal, kGeneral}) {
        for (double limit : {0.0, 0.25, 4.0}) {
            check<T>("boost " + example.name + " " + std::to_string(limit), [&] {
                Factors<T, true> s(example);
                T boost = 8;
                note(PICK(csrilu02_numericBoost)(h, s.info, 1, &limit, &boost));
                return s.all();
            });
        }
    }
}

int properties(int type, int fill, int diagonal, int base) {
    cusparseMatDescr_t d = nullptr;
    cusparseCreateMatDescr(&d);
    note(cusparseSetMatType(d, static_cast<cusparseMatrixType_t>(type)));
    note(cusparseSetMatFillMode(d, static_cast<cusparseFillMode_t>(fill)));
    note(cusparseSetMatDiagType(d, static_cast<cusparseDiagType_t>(diagonal)));
    note(cusparseSetMatIndexBase(d, static_cast<cusparseIndexBase_t>(base)));
    note(cusparseGetMatType(d)), note(cusparseGetMatFillMode(d));
    note(cusparseGetMatDiagType(d)), note(cusparseGetMatIndexBase(d));
    return cusparseDestroyMatDescr(d);
}

int scatter(int size, int dense_size, int base, cudaDataType type, int from = 0, int to = 0) {
    auto& x = arena<float>();
    const int indices[] = {3, 1, 2};
    cusparseSpVecDescr_t few = nullptr;
    cusparseDnVecDescr_t all = nullptr;
    cusparseCreateSpVec(&few, size, 3, to_device(indices, 3), x.b + from, kI32,
                        static_cast<cusparseIndexBase_t>(base), CUDA_R_32F);
    cusparseCreateDnVec(&all, dense_size, x.c + to, type);
    return cusparseScatter(h, few, all);
}

void descriptors() {
    using T = float;
    cusparseSpVecDescr_t v = nullptr;
    probe<T>("properties", properties, 3, 1, 1, 1);
    probe<T>("CreateSpVec", cusparseCreateSpVec, &v, 5, 3, arena<T>().ints, arena<T>().a, kI32,
             kZero, CUDA_R_32F);
    CHECK(cusparseDestroySpVec(nullptr));
    CHECK(cusparseDestroyMatDescr(nullptr));
    CHECK(cusparseDestroyCsrilu02Info(nullptr));
    CHECK(cusparseDestroyCsric02Info(nullptr));
    CHECK(scatter(4, 4, 1, CUDA_R_32F));
    CHECK(scatter(4, 4, 0, CUDA_R_32F, 1));
    CHECK(scatter(4, 4, 0, CUDA_R_32F, 0, 1));
    CHECK(scatter(4, 5, 0, CUDA_R_32F));
    CHECK(scatter(5, 4, 0, CUDA_R_32F));
    CHECK(scatter(4, 4, 0, CUDA_R_64F));
}

int main(int count, char** arguments) {
    begin(count, arguments);
    cusparseCreate(&h);
    cudaMalloc(&workspace, 1 << 20);
    solves<float>(), solves<double>();
    factors<float, true>(), factors<double, true>();
    factors<float, false>(), factors<double, false>();
    boosts<float>(), boosts<double>();
    descriptors();
    wrong_solves();
    cusparseDestroy(h);
}
