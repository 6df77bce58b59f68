// SpSV. As NVIDIA's, it solves with the matrix as that was at the analysis.
#include <memory>

#include "simulator/libraries/cusparse/cusparse.hpp"

namespace warpschool::libraries::cusparse {
namespace {

struct Analysis {
    SparseMatrix matrix;
    cusparseOperation_t operation;
    std::uint64_t* buffer;
    std::uint64_t stamp;  ///< It is left in the buffer, to tell whether that has been used since.
    std::optional<Triangle> triangle{};  ///< Once the routine has run without a fault.
};

struct SolvePlan {
    static constexpr const char* kWhat = "cusparseSpSVDescr_t";
    static constexpr const char* kDestroyer = "cusparseSpSV_destroyDescr";
    static constexpr int kBadStatus = CUSPARSE_STATUS_INVALID_VALUE;

    std::shared_ptr<Analysis> analysis{};
};

bool is_solvable(cudaDataType type) {
    return part_of(type) == CUDA_R_32F || part_of(type) == CUDA_R_64F;
}

/// The arguments that SpSV's three functions share, checked.
struct TriangularSystem {
    Context context;
    cusparseOperation_t operation;
    const void* alpha;
    SparseMatrix a;
    DenseVector x;
    DenseVector y;
    cudaDataType compute;
    SolvePlan& plan;

    void check(int algorithm) const {
        transposes("opA", operation, a.type);
        require_pointer("alpha", alpha);
        require_among("alg", algorithm, {CUSPARSE_SPSV_ALG_DEFAULT});
        if (a.rows != a.columns)
            reject(phrase("cusparse.not-square", call_name(), a.rows, a.columns));
        if (a.format == CUSPARSE_FORMAT_CSC)
            reject(CUSPARSE_STATUS_NOT_SUPPORTED, phrase("cusparse.other-format", call_name()));
        if (!is_solvable(a.type))
            reject(CUSPARSE_STATUS_NOT_SUPPORTED, phrase("cusparse.other-type", call_name()));
    }

    void finish(std::size_t* buffer_size) const {
        give("bufferSize", buffer_size, kWorkspaceBytes);
    }

    void finish(void* buffer) const {
        static std::uint64_t last_stamp = 0x5350535600000000;  // Unlike what a program would store.
        plan.analysis = std::make_shared<Analysis>(
            Analysis{a, operation, static_cast<std::uint64_t*>(buffer), ++last_stamp});
        context.run([made = plan.analysis](RoutineMemory& memory) {
            const SparseMatrix& matrix = made->matrix;
            *write(memory, "externalBuffer", made->buffer, vector(1)) = made->stamp;
            Entries entries = read_entries(memory, matrix);
            apply(made->operation, entries);
            const bool is_lower = (matrix.fill == CUSPARSE_FILL_MODE_LOWER) ==
                                  (made->operation == CUSPARSE_OPERATION_NON_TRANSPOSE);
            made->triangle.emplace(entries, narrow(matrix.rows), is_lower,
                                   matrix.diagonal == CUSPARSE_DIAG_TYPE_UNIT);
        });
    }

    void check_solve() const {
        if (!plan.analysis) {
            reject(CUSPARSE_STATUS_NOT_INITIALIZED,
                   phrase("library.too-early", call_name(), "cusparseSpSV_analysis"));
        }
        const SparseMatrix& then = plan.analysis->matrix;
        if (x.rows != then.rows)
            reject(phrase("cusparse.vector-size", call_name(), "vecX", x.rows, then.rows));
        if (y.rows != then.rows)
            reject(phrase("cusparse.vector-size", call_name(), "vecY", y.rows, then.rows));
        if (a.type != compute || x.type != compute || y.type != compute)
            reject(CUSPARSE_STATUS_NOT_SUPPORTED, phrase("library.mixed-types", call_name()));
        if (operation != plan.analysis->operation || a.values != then.values ||
            a.fill != then.fill || a.diagonal != then.diagonal) {
            port().report(FindingKind::Api, phrase("cusparse.other-analysis", call_name()),
                          phrase("cusparse.other-analysis.advice"));
        }
    }

    void finish() const {
        check_solve();
        const TypedScalar scale("alpha", compute, alpha, context.has_device_scalars());
        context.run([made = plan.analysis, scale, in = x, out = y](RoutineMemory& memory) {
            const std::uint64_t stamp = *read(memory, "externalBuffer", made->buffer, vector(1));
            if (stamp != made->stamp || !made->triangle) {
                memory.fault(FindingKind::Api, phrase("cusparse.lost-analysis", memory.call_name()),
                             phrase("cusparse.other-analysis.advice"));
            }
            const Number factor = scale(memory);
            const TypedArray from = in.reach(memory, Use::Reads, "vecX");
            const TypedArray to = out.reach(memory, Use::Writes, "vecY");
            Column column(in.rows);
            for (std::int64_t i = 0; i < in.rows; ++i) column[i] = times(factor, from.get(i));
            column = made->triangle->solve(std::move(column));
            for (std::int64_t i = 0; i < in.rows; ++i) to.set(i, column[i]);
        });
    }
};

constexpr auto kSpsv = [](cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha,
                          const void* a, const void* x, const void* y, cudaDataType compute,
                          int algorithm, const void* plan, auto... last) {
    const TriangularSystem system{Objects<Context>::at(handle),
                                  operation,
                                  alpha,
                                  Objects<SparseMatrix>::at(a),
                                  Objects<DenseVector>::at(x),
                                  Objects<DenseVector>::at(y),
                                  compute,
                                  Objects<SolvePlan>::at(plan)};
    system.check(algorithm);
    system.finish(last...);
};

}  // namespace
}  // namespace warpschool::libraries::cusparse

using namespace warpschool::libraries;
using namespace warpschool::libraries::cusparse;

WARPSCHOOL_ROUTINE(cusparseSpSV_createDescr, create_object<SolvePlan, cusparseSpSVDescr_t>);
WARPSCHOOL_ROUTINE(cusparseSpSV_destroyDescr, Objects<SolvePlan>::destroy_if_any);
WARPSCHOOL_ROUTINE(cusparseSpSV_bufferSize, kSpsv);
WARPSCHOOL_ROUTINE(cusparseSpSV_analysis, kSpsv);
WARPSCHOOL_ROUTINE(cusparseSpSV_solve, kSpsv);
