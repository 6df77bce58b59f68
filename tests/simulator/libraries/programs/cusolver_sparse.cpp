// cusolverSp and cusolverRf.
#define DISABLE_CUSOLVER_DEPRECATED
#include <cusolverRf.h>
#include <cusolverSp_LOWLEVEL_PREVIEW.h>

#include <algorithm>

#include "csr.hpp"

cusolverSpHandle_t h;
void* workspace;
std::vector<char> host_workspace(1 << 22);

#define PICK(name) by_precision<T>(cusolverSpS##name, cusolverSpD##name)
#define CASE(...)                           \
    check<T>(name + " " #__VA_ARGS__, [&] { \
        auto s = make();                    \
        return (int)(__VA_ARGS__);          \
    })

template <class T>
struct System : Csr<T> {
    System(const Example& example, int base, bool on_device)
        : Csr<T>(example, base, on_device), buffer(on_device ? workspace : host_workspace.data()) {}

    template <class Routine>
    int solve_with(Routine routine) {
        const int status =
            routine(handle, this->m, this->nnz, this->descriptor, this->values, this->offsets,
                    this->columns, b, tolerance, reorder, x, &position);
        if (status == 0) note(position);
        if (status == 0 && position < 0) this->note_all(x, 4);
        return status;
    }

    void make_symmetric() { cusparseSetMatType(this->descriptor, CUSPARSE_MATRIX_TYPE_SYMMETRIC); }

    cusolverSpHandle_t handle = h;
    void* buffer;
    T* b = this->place(std::vector<T>{1, -2, 3, 0.5, 2});
    T* x = this->place(std::vector<T>(5));
    T tolerance = 1e-5;
    int reorder = 0;
    int position = -7;
    size_t bytes[2] = {};
};

const Example kExamples[] = {kPositive,   kGeneral,      kLower,    kSwapped, kSingular,
                             kNoDiagonal, kZeroDiagonal, kNegative, kSmall};

template <class T, class Routine>
void solver(const std::string& routine_name, Routine routine, bool on_device) {
    for (const Example& example : kExamples) {
        const std::string name = routine_name + " " + example.name;
        const auto make = [&] { return System<T>(example, sizeof(T) / 8, on_device); };
        CASE(s.solve_with(routine));
        if (example.name != "small") continue;
        for (const T limit : {0.0625, 0.125, 0.25, 0.375, 0.5})
            CASE(s.tolerance = limit, s.solve_with(routine));
    }
    if (sizeof(T) == 8) return;
    const std::string& name = routine_name;
    const auto make = [&] { return System<T>(kPositive, 0, on_device); };
    for (const int order : {1, 2, 3, 4, -1}) {
        check<T>(name + " order " + std::to_string(order), [&] {
            auto s = make();
            return s.reorder = order, s.solve_with(routine);
        });
    }
    CASE(s.x = s.b, s.solve_with(routine));
    CASE(s.m = -1, s.solve_with(routine));
    CASE(s.nnz = -1, s.solve_with(routine));
    CASE(s.m = 0, s.solve_with(routine));
    CASE(s.nnz = 0, s.solve_with(routine));
    CASE(s.handle = nullptr, s.solve_with(routine));
    CASE(s.descriptor = nullptr, s.solve_with(routine));
    CASE(s.make_symmetric(), s.solve_with(routine));
}

// The routines that factor in steps, on one side.
#define STEPS(Name, Side, QrInfo, CholeskyInfo)                                                    \
    template <class T>                                                                             \
    struct Cholesky##Name : System<T> {                                                            \
        using System<T>::System;                                                                   \
        CholeskyInfo info = [] {                                                                   \
            CholeskyInfo made;                                                                     \
            return cusolverSpCreateCsrcholInfo##Side(&made), made;                                 \
        }();                                                                                       \
        int analyse() {                                                                            \
            auto& s = *this;                                                                       \
            return cusolverSpXcsrcholAnalysis##Side(h, s.m, s.nnz, s.descriptor, s.offsets,        \
                                                    s.columns, info);                              \
        }                                                                                          \
        int size() {                                                                               \
            auto& s = *this;                                                                       \
            return PICK(csrcholBufferInfo##Side)(h, s.m, s.nnz, s.descriptor, s.values, s.offsets, \
                                                 s.columns, info, s.bytes, s.bytes + 1);           \
        }                                                                                          \
        int factor() {                                                                             \
            auto& s = *this;                                                                       \
            return PICK(csrcholFactor##Side)(h, s.m, s.nnz, s.descriptor, s.values, s.offsets,     \
                                             s.columns, info, s.buffer);                           \
        }                                                                                          \
        int pivot() {                                                                              \
            return PICK(csrcholZeroPivot##Side)(h, info, this->tolerance, &this->position);        \
        }                                                                                          \
        int solve() {                                                                              \
            auto& s = *this;                                                                       \
            return PICK(csrcholSolve##Side)(h, s.m, s.b, s.x, info, s.buffer);                     \
        }                                                                                          \
        int destroy() { return cusolverSpDestroyCsrcholInfo##Side(info); }                         \
    };                                                                                             \
    template <class T>                                                                             \
    struct Qr##Name : System<T> {                                                                  \
        using System<T>::System;                                                                   \
        QrInfo info = [] {                                                                         \
            QrInfo made;                                                                           \
            return cusolverSpCreateCsrqrInfo##Side(&made), made;                                   \
        }();                                                                                       \
        int analyse() {                                                                            \
            auto& s = *this;                                                                       \
            return cusolverSpXcsrqrAnalysis##Side(h, s.m, s.n, s.nnz, s.descriptor, s.offsets,     \
                                                  s.columns, info);                                \
        }                                                                                          \
        int size() {                                                                               \
            auto& s = *this;                                                                       \
            return PICK(csrqrBufferInfo##Side)(h, s.m, s.n, s.nnz, s.descriptor, s.values,         \
                                               s.offsets, s.columns, info, s.bytes, s.bytes + 1);  \
        }                                                                                          \
        int set_up(T shift) {                                                                      \
            auto& s = *this;                                                                       \
            return PICK(csrqrSetup##Side)(h, s.m, s.n, s.nnz, s.descriptor, s.values, s.offsets,   \
                                          s.columns, shift, info);                                 \
        }                                                                                          \
        int finish(T* b, T* x) {                                                                   \
            auto& s = *this;                                                                       \
            return PICK(csrqrFactor##Side)(h, s.m, s.n, s.nnz, b, x, info, s.buffer);              \
        }                                                                                          \
        int factor() { return note(set_up(0)), finish(nullptr, nullptr); }                         \
        int pivot() {                                                                              \
            return PICK(csrqrZeroPivot##Side)(h, info, this->tolerance, &this->position);          \
        }                                                                                          \
        int solve() {                                                                              \
            auto& s = *this;                                                                       \
            return PICK(csrqrSolve##Side)(h, s.m, s.n, s.b, s.x, info, s.buffer);                  \
        }                                                                                          \
        int destroy() { return cusolverSpDestroyCsrqrInfo##Side(info); }                           \
    }

STEPS(OnHost, Host, csrqrInfoHost_t, csrcholInfoHost_t);
STEPS(OnDevice, , csrqrInfo_t, csrcholInfo_t);

template <class T>
struct Lu : System<T> {
    using System<T>::System;
    csrluInfoHost_t info = [] {
        csrluInfoHost_t made;
        return cusolverSpCreateCsrluInfoHost(&made), made;
    }();
    T threshold = 1;
    int analyse() {
        auto& s = *this;
        return cusolverSpXcsrluAnalysisHost(h, s.m, s.nnz, s.descriptor, s.offsets, s.columns,
                                            info);
    }
    int size() {
        auto& s = *this;
        return PICK(csrluBufferInfoHost)(h, s.m, s.nnz, s.descriptor, s.values, s.offsets,
                                         s.columns, info, s.bytes, s.bytes + 1);
    }
    int factor() {
        auto& s = *this;
        return PICK(csrluFactorHost)(h, s.m, s.nnz, s.descriptor, s.values, s.offsets, s.columns,
                                     info, threshold, s.buffer);
    }
    int pivot() { return PICK(csrluZeroPivotHost)(h, info, this->tolerance, &this->position); }
    int solve() {
        auto& s = *this;
        return PICK(csrluSolveHost)(h, s.m, s.b, s.x, info, s.buffer);
    }
    int destroy() { return cusolverSpDestroyCsrluInfoHost(info); }

    struct Factor {
        int count = 0, offsets[5] = {}, columns[16] = {};
        T values[16] = {};
    } l, u;
    int p[4] = {}, q[4] = {};

    int extract() {
        analyse(), size(), factor();
        note(cusolverSpXcsrluNnzHost(h, &l.count, &u.count, info));
        return PICK(csrluExtractHost)(h, p, q, this->descriptor, l.values, l.offsets, l.columns,
                                      this->descriptor, u.values, u.offsets, u.columns, info,
                                      this->buffer);
    }

    int show() {
        this->note_all(p, 4), this->note_all(q, 4);
        for (const Factor& f : {l, u}) {
            this->note_all(f.offsets, 5), this->note_all(f.columns, f.count),
                this->note_all(f.values, f.count);
        }
        return 0;
    }
};

template <class Steps>
int all_steps(Steps& s) {
    note(s.analyse()), note(s.size()), note(s.factor()), note(s.pivot()), note(s.position);
    if (s.position < 0) note(s.solve()), s.note_all(s.x, s.n);
    return s.destroy();
}

template <class T, template <class> class Steps>
void in_steps(const std::string& kind, bool on_device) {
    for (const Example& example : kExamples) {
        const std::string name = kind + " " + example.name;
        const auto make = [&] { return Steps<T>(example, sizeof(T) / 8, on_device); };
        CASE(all_steps(s));
        if (example.name == "small") CASE(s.tolerance = 0.375, all_steps(s));
    }
    if (sizeof(T) == 8) return;
    const std::string& name = kind;
    const auto make = [&] { return Steps<T>(kPositive, 0, on_device); };
    CASE(s.size());
    CASE(s.factor());
    CASE(s.analyse(), s.factor());
    CASE(s.analyse(), s.size(), s.pivot());
    CASE(s.analyse(), s.size(), s.solve());
    CASE(s.analyse(), s.size(), s.factor(), s.buffer = nullptr, s.solve());
    CASE(s.analyse(), s.size(), s.buffer = nullptr, s.factor());
    CASE(s.analyse(), s.size(), s.factor(), note(s.factor()), s.solve());
    CASE(s.analyse(), s.size(), s.factor(), s.m = s.n = 3, s.solve());
    CASE(s.m = s.n = 0, s.analyse());
    CASE(s.make_symmetric(), s.analyse());
    CASE(s.info = nullptr, s.analyse());
    CASE(s.info = nullptr, s.destroy());
}

template <class T, template <class> class Qr>
void least_squares(const std::string& name, bool on_device) {
    const auto make = [&] {
        return Qr<T>({"", 5, {4, 0, 1, 0, 5, 0, 1, 1, 6, 0, 2, 0, 1, 0, -1}}, 0, on_device);
    };
    CASE(all_steps(s));
    CASE(s.analyse(), s.size(), s.set_up(0), note(s.finish(s.b, s.x)), s.note_all(s.x, 3), 0);
    CASE(s = Qr<T>(kGeneral, 0, on_device), s.analyse(), s.size(), s.set_up(-1),
         note(s.finish(s.b, s.x)), s.note_all(s.x, 4), 0);
    CASE(s.analyse(), s.size(), s.finish(nullptr, nullptr));
    CASE(s = Qr<T>({"", 2, {1, 0, 2, 0, 3, 0}}, 0, on_device), s.analyse());
}

template <class T>
void solvers() {
    solver<T>("chol", PICK(csrlsvchol), true);
    solver<T>("cholHost", PICK(csrlsvcholHost), false);
    solver<T>("qr", PICK(csrlsvqr), true);
    solver<T>("qrHost", PICK(csrlsvqrHost), false);
    solver<T>("luHost", PICK(csrlsvluHost), false);
    in_steps<T, CholeskyOnDevice>("steps chol", true);
    in_steps<T, CholeskyOnHost>("steps cholHost", false);
    in_steps<T, QrOnDevice>("steps qr", true);
    in_steps<T, QrOnHost>("steps qrHost", false);
    in_steps<T, Lu>("steps luHost", false);
    least_squares<T, QrOnDevice>("tall", true);
    least_squares<T, QrOnHost>("tallHost", false);
    for (const Example& example : {kGeneral, kSwapped}) {
        const std::string& name = example.name;
        const auto make = [&] { return Lu<T>(example, sizeof(T) / 8, false); };
        CASE(note(s.extract()), s.show());
        CASE(s.threshold = 0.125, note(s.extract()), s.show());
    }
}

int metis(cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor,
          const int* offsets, const int* columns, int* p) {
    return cusolverSpXcsrmetisndHost(handle, n, nnz, descriptor, offsets, columns, nullptr, p);
}

// Any permutation is right.
template <class Routine>
int order(const Csr<float>& a, Routine routine) {
    int p[4] = {-1, -1, -1, -1};
    const int status = routine(h, a.m, a.nnz, a.descriptor, a.offsets, a.columns, p);
    for (const int index : p) note_unchecked(index);
    std::sort(p, p + 4);
    return a.note_all(p, 4), status;
}

int permute(const Csr<float>& a) {
    const int p[] = {2, 0, 3, 1}, q[] = {1, 3, 0, 2};
    int map[16];
    for (int i = 0; i < 16; ++i) map[i] = 100 + i;
    size_t bytes = 0;
    note(cusolverSpXcsrperm_bufferSizeHost(h, a.m, a.n, a.nnz, a.descriptor, a.offsets, a.columns,
                                           p, q, &bytes));
    note(cusolverSpXcsrpermHost(h, a.m, a.n, a.nnz, a.descriptor, a.offsets, a.columns, p, q, map,
                                host_workspace.data()));
    return a.note_all(a.offsets, 5), a.note_all(a.columns, a.nnz), a.note_all(map, a.nnz), 0;
}

int is_symmetric(const Csr<float>& a) {
    int answer = -7;
    note(cusolverSpXcsrissymHost(h, a.m, a.nnz, a.descriptor, a.offsets, a.offsets + 1, a.columns,
                                 &answer));
    return answer;
}

void patterns() {
    using T = float;
    for (const Example& example : {kPositive, kGeneral, kLower, kNoDiagonal}) {
        for (const int base : {0, 1}) {
            const std::string name = example.name + " from " + std::to_string(base);
            const auto make = [&] { return Csr<T>(example, base, false); };
            CASE(order(s, cusolverSpXcsrsymrcmHost));
            CASE(order(s, cusolverSpXcsrsymamdHost));
            CASE(order(s, cusolverSpXcsrsymmdqHost));
            CASE(order(s, metis));
            CASE(permute(s));
            CASE(is_symmetric(s));
            if (example.name != "positive" || base == 1) continue;
            CASE(s.m = 0, order(s, cusolverSpXcsrsymrcmHost));
            CASE(s.m = -1, order(s, cusolverSpXcsrsymamdHost));
            CASE(s.m = 0, permute(s));
            CASE(s.m = 0, is_symmetric(s));
        }
    }
}

struct Refactoring {
    Refactoring(const Example& example) : lu(example, 0, false), next(example, 0, true) {
        lu.extract();
        cusolverRfCreate(&rf);
        cusolverRfSetMatrixFormat(rf, CUSOLVERRF_MATRIX_FORMAT_CSR,
                                  CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_L);
    }

    int set_up() {
        return cusolverRfSetupHost(lu.m, lu.nnz, lu.offsets, lu.columns, lu.values, lu.l.count,
                                   lu.l.offsets, lu.l.columns, lu.l.values, lu.u.count,
                                   lu.u.offsets, lu.u.columns, lu.u.values, lu.p, lu.q, rf);
    }
    int set_up_on_device() {
        return cusolverRfSetupDevice(
            lu.m, lu.nnz, next.offsets, next.columns, next.values, lu.l.count,
            to_device(lu.l.offsets, 5), to_device(lu.l.columns, 16), to_device(lu.l.values, 16),
            lu.u.count, to_device(lu.u.offsets, 5), to_device(lu.u.columns, 16),
            to_device(lu.u.values, 16), p(), q(), rf);
    }
    int analyse() { return cusolverRfAnalyze(rf); }
    int reset(double first) {
        cudaMemcpy(next.values, &first, sizeof first, cudaMemcpyHostToDevice);
        return cusolverRfResetValues(next.m, next.nnz, next.offsets, next.columns, next.values, p(),
                                     q(), rf);
    }
    int refactor() { return cusolverRfRefactor(rf); }
    int solve(int count = 1, int leading = 4) {
        return cusolverRfSolve(rf, p(), q(), count, static_cast<double*>(workspace), 4,
                               arena<double>().b, leading);
    }
    int report() {
        cusolverRfNumericBoostReport_t used{};
        return note(cusolverRfGetNumericBoostReport(rf, &used)), used;
    }
    int* p() { return to_device(lu.p, 4); }
    int* q() { return to_device(lu.q, 4); }

    Lu<double> lu;
    Csr<double> next;
    cusolverRfHandle_t rf = nullptr;
};

int settings(int format, int diagonal, int factoring, int solving, int mode) {
    cusolverRfHandle_t rf = nullptr;
    cusolverRfCreate(&rf);
    auto f = static_cast<cusolverRfMatrixFormat_t>(format);
    auto d = static_cast<cusolverRfUnitDiagonal_t>(diagonal);
    auto a = static_cast<cusolverRfFactorization_t>(factoring);
    auto t = static_cast<cusolverRfTriangularSolve_t>(solving);
    auto m = static_cast<cusolverRfResetValuesFastMode_t>(mode);
    note(cusolverRfSetMatrixFormat(rf, f, d)), note(cusolverRfSetAlgs(rf, a, t));
    note(cusolverRfSetResetValuesFastMode(rf, m));
    cusolverRfGetMatrixFormat(rf, &f, &d), cusolverRfGetResetValuesFastMode(rf, &m);
    note(f), note(d), note(m);
    return cusolverRfDestroy(rf);
}

void refactoring() {
    using T = double;
    for (const Example& example : {kGeneral, kSwapped}) {
        const std::string name = "Rf " + example.name;
        const auto make = [&] { return Refactoring(example); };
        CASE(note(s.set_up()), note(s.analyse()), note(s.reset(3)), note(s.refactor()), s.solve());
        CASE(note(s.set_up_on_device()), s.analyse(), s.reset(3), s.refactor(), s.solve());
        CASE(s.set_up(), s.analyse(), note(s.refactor()), s.solve());
    }
    const std::string name = "Rf";
    const auto make = [&] { return Refactoring(kGeneral); };
    CASE(s.analyse());
    CASE(s.reset(3));
    CASE(s.set_up(), s.refactor());
    CASE(s.set_up(), s.solve());
    CASE(s.lu.m = 0, s.set_up());
    CASE(s.set_up(), s.analyse(), s.reset(0), s.refactor());
    CASE(s.set_up(), s.analyse(), s.reset(3), s.refactor(), s.solve(2));
    CASE(s.set_up(), s.analyse(), s.reset(3), s.refactor(), s.solve(1, 3));
    CASE(cusolverRfSetNumericProperties(s.rf, 0.5, 0), s.set_up(), s.analyse(), s.reset(0.25),
         s.refactor());
    // After a boost, the solution is that of some other matrix.
    const auto boost = [&] {
        auto s = make();
        cusolverRfSetNumericProperties(s.rf, 0.5, 4), s.set_up(), s.analyse(), s.reset(0.25);
        return note(s.refactor()), note(s.report()), s.solve();
    };
    check<T>("Rf boost", boost, false);
    CHECK(cusolverRfDestroy(nullptr));
    CHECK(cusolverSpDestroy(nullptr));
    CHECK(settings(1, 3, 1, 2, 1));
    CHECK(settings(2, 4, 3, 4, 2));
}

int main(int count, char** arguments) {
    begin(count, arguments);
    cusolverSpCreate(&h);
    cudaMalloc(&workspace, 1 << 22);
    solvers<float>(), solvers<double>();
    patterns();
    refactoring();
    cusolverSpDestroy(h);
}
