// Every combination of types in cuSPARSE's generic routines.
#include <cusparse.h>

#include "typed.hpp"

constexpr auto kI32 = CUSPARSE_INDEX_32I;
constexpr auto kZero = CUSPARSE_INDEX_BASE_ZERO;
constexpr auto kN = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr auto kRows = CUSPARSE_ORDER_ROW;

cusparseHandle_t h;
void* workspace;
int *offsets, *rows, *columns;

// It is 4 by 4, with 6 entries.
cusparseSpMatDescr_t sparse(const std::string& format, void* values, const Type& type) {
    cusparseSpMatDescr_t a = nullptr;
    if (format == "COO") {
        cusparseCreateCoo(&a, 4, 4, 6, rows, columns, values, kI32, kZero, type.id);
    } else {
        const auto create = format == "CSR" ? cusparseCreateCsr : cusparseCreateCsc;
        create(&a, 4, 4, 6, offsets, columns, values, kI32, kI32, kZero, type.id);
    }
    return a;
}

struct Product {
    bool is_spmv;
    std::string format;
    Type a, b, c, compute;

    // Without arrays, it only asks for the size of the workspace.
    int call(int op_a, int op_b, void* values, void* in, void* out) const {
        const auto alpha = small_numbers(compute, 1, 4), beta = small_numbers(compute, 1, 1);
        const auto op = static_cast<cusparseOperation_t>(op_a);
        const auto matrix = sparse(format, values, a);
        size_t bytes = 0;
        int status = 0;
        if (is_spmv) {
            cusparseDnVecDescr_t x = nullptr, y = nullptr;
            cusparseCreateDnVec(&x, 4, in, b.id);
            cusparseCreateDnVec(&y, 4, out, c.id);
            const auto with = [&](auto routine, auto last) {
                return routine(h, op, alpha.data(), matrix, x, beta.data(), y, compute.id,
                               CUSPARSE_SPMV_ALG_DEFAULT, last);
            };
            status = with(cusparseSpMV_bufferSize, &bytes);
            if (status == 0 && out != workspace) status = with(cusparseSpMV, workspace);
            cusparseDestroyDnVec(x), cusparseDestroyDnVec(y);
        } else {
            cusparseDnMatDescr_t x = nullptr, y = nullptr;
            cusparseCreateDnMat(&x, op_b ? 2 : 4, op_b ? 4 : 2, op_b ? 4 : 2, in, b.id, kRows);
            cusparseCreateDnMat(&y, 4, 2, 2, out, c.id, kRows);
            const auto with = [&](auto routine, auto last) {
                return routine(h, op, static_cast<cusparseOperation_t>(op_b), alpha.data(), matrix,
                               x, beta.data(), y, compute.id, CUSPARSE_SPMM_ALG_DEFAULT, last);
            };
            status = with(cusparseSpMM_bufferSize, &bytes);
            if (status == 0 && out != workspace) status = with(cusparseSpMM, workspace);
            cusparseDestroyDnMat(x), cusparseDestroyDnMat(y);
        }
        cusparseDestroySpMat(matrix);
        return status;
    }

    // Notes the results if the types go together.
    int attempt() const {
        const int status = call(kN, kN, workspace, workspace, workspace);
        if (status != 0) return status;
        note_text(c.name), note_text(compute.name);
        for (int op = 0; op < (is_spmv ? 3 : 5); ++op) {
            const Array values(a, 6, 0), in(b, 8, 3), out(c, is_spmv ? 4 : 8, 1);
            const int result =
                call(op < 3 ? op : 0, op < 3 ? 0 : op - 2, values.data, in.data, out.data);
            note(result);
            if (result == 0) out.note_all();
        }
        return 0;
    }
};

void products(bool is_spmv, const std::string& format) {
    for (const Type& a : kTypes) {
        for (const Type& b : kTypes) {
            check<float>((is_spmv ? "SpMV " : "SpMM ") + format + " " + a.name + " " + b.name, [&] {
                int sum = 0;
                for (const Type& c : kTypes) {
                    for (const Type& compute : kTypes) {
                        if (a.id != b.id && (b.id != c.id || c.id != compute.id)) continue;
                        sum += Product{is_spmv, format, a, b, c, compute}.attempt();
                    }
                }
                return sum;
            });
        }
    }
}

void moves(const Type& type) {
    const std::string name = type.name;
    check<float>("to dense " + name, [&] {
        const Array values(type, 6, 0), out(type, 16, 1);
        cusparseDnMatDescr_t b = nullptr;
        cusparseCreateDnMat(&b, 4, 4, 4, out.data, type.id, kRows);
        note(cusparseSparseToDense(h, sparse("CSR", values.data, type), b,
                                   CUSPARSE_SPARSETODENSE_ALG_DEFAULT, workspace));
        return out.note_all(), 0;
    });
    check<float>("to CSC " + name, [&] {
        const Array values(type, 6, 0), out(type, 6, 1);
        int* const ints = arena<float>().ints;
        note(cusparseCsr2cscEx2(h, 4, 4, 6, values.data, offsets, columns, out.data, ints, ints + 8,
                                type.id, CUSPARSE_ACTION_NUMERIC, kZero, CUSPARSE_CSR2CSC_ALG1,
                                workspace));
        return out.note_all(), 0;
    });
    for (const bool gathers : {false, true}) {
        check<float>((gathers ? "gather " : "scatter ") + name, [&] {
            const Array few(type, 3, 0), all(type, 5, 1);
            cusparseSpVecDescr_t x = nullptr;
            cusparseDnVecDescr_t y = nullptr;
            const int places[] = {3, 0, 1};
            cusparseCreateSpVec(&x, 5, 3, to_device(places, 3), few.data, kI32, kZero, type.id);
            cusparseCreateDnVec(&y, 5, all.data, type.id);
            note(gathers ? cusparseGather(h, y, x) : cusparseScatter(h, x, y));
            return few.note_all(), all.note_all(), 0;
        });
    }
    for (int op = 0; op < 3; ++op) {
        check<float>("SpSV " + name + " " + std::to_string(op), [&] {
            const Array values(type, 6, 1), in(type, 4, 3), out(type, 4, 1);
            const auto alpha = small_numbers(type, 1, 4);
            const auto a = sparse("CSR", values.data, type);
            cusparseDiagType_t unit = CUSPARSE_DIAG_TYPE_UNIT;
            cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_DIAG_TYPE, &unit, sizeof unit);
            cusparseDnVecDescr_t x = nullptr, y = nullptr;
            cusparseSpSVDescr_t plan = nullptr;
            cusparseCreateDnVec(&x, 4, in.data, type.id);
            cusparseCreateDnVec(&y, 4, out.data, type.id);
            cusparseSpSV_createDescr(&plan);
            size_t bytes = 0;
            const auto with = [&](auto routine, auto... last) {
                return routine(h, static_cast<cusparseOperation_t>(op), alpha.data(), a, x, y,
                               type.id, CUSPARSE_SPSV_ALG_DEFAULT, plan, last...);
            };
            if (const int status = with(cusparseSpSV_bufferSize, &bytes)) return status;
            note(with(cusparseSpSV_analysis, workspace)), note(with(cusparseSpSV_solve));
            return out.note_all(), 0;
        });
    }
}

int main(int count, char** arguments) {
    begin(count, arguments);
    cusparseCreate(&h);
    cudaMalloc(&workspace, 1 << 20);
    const int indices[] = {0, 2, 2, 4, 6, 0, 0, 0, 0, 0, 2, 2, 3, 3, 0, 0, 0, 3, 0, 1, 1, 2};
    offsets = to_device(indices, 5);
    rows = to_device(indices + 8, 6);
    columns = to_device(indices + 16, 6);
    for (const char* format : {"CSR", "COO", "CSC"}) {
        products(true, format);
        products(false, format);
    }
    for (const Type& type : kTypes) moves(type);
    cusparseDestroy(h);
}
