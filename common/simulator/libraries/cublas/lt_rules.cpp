// Which products cuBLASLt can do. The rules are those that an H200 showed.
#include <algorithm>

#include "simulator/libraries/cublas/lt_product.hpp"

namespace warpschool::libraries::cublas::lt {
namespace {

[[noreturn]] void decline(const trace::Phrase& what) {
    reject(CUBLAS_STATUS_NOT_SUPPORTED, phrase("lt.cannot", call_name(), what),
           phrase("lt.cannot.advice"));
}

bool is_among(int value, std::initializer_list<int> all) {
    return std::ranges::count(all, value) != 0;
}

Array array_of(const char* name, const Layout& layout) {
    const int order = layout.choice(CUBLASLT_MATRIX_LAYOUT_ORDER);
    if (order >= CUBLASLT_ORDER_COL32 && order <= CUBLASLT_ORDER_COL32_2R_4R4)
        port().refuse(phrase("feature.lt-tiles"));
    {
        const ChangedStatus status(CUBLAS_STATUS_NOT_SUPPORTED);
        require_among("order", order, {CUBLASLT_ORDER_COL, CUBLASLT_ORDER_ROW});
    }
    const Array array{name,
                      static_cast<cudaDataType>(layout.choice(CUBLASLT_MATRIX_LAYOUT_TYPE)),
                      narrow(layout[CUBLASLT_MATRIX_LAYOUT_ROWS]),
                      narrow(layout[CUBLASLT_MATRIX_LAYOUT_COLS]),
                      narrow(layout[CUBLASLT_MATRIX_LAYOUT_LD]),
                      layout[CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET],
                      order == CUBLASLT_ORDER_ROW,
                      layout.choice(Layout::kBatchMode) != 0};
    require_size("rows", array.rows);
    require_size("cols", array.columns);
    // With 0, all columns of an input are the same one.
    const std::int64_t least = array.is_by_rows ? array.columns : array.rows;
    if (array.leading < least && (array.leading != 0 || *name == 'D')) {
        reject(phrase("lt.leading", call_name(), array.leading, name, least),
               phrase("cusparse.leading.advice"));
    }
    return array;
}

/// NVIDIA's library takes any other value for some choice.
void expect_among(const char* name, int value, std::initializer_list<int> allowed) {
    const ChangedStatus status(kUnnoticed);
    require_among(name, value, allowed);
}

Array factor_of(const char* name, const Layout& layout, int operation) {
    const Array array = array_of(name, layout);
    expect_among(*name == 'A' ? "TRANSA" : "TRANSB", operation,
                 {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C});
    return operation == CUBLAS_OP_N ? array : array.transposed();
}

void check_sizes(const Product& p) {
    if (p.a.columns != p.b.rows || p.a.rows != p.d.rows || p.b.columns != p.d.columns ||
        p.c.rows != p.d.rows || p.c.columns != p.d.columns) {
        reject(phrase("lt.sizes", call_name(), p.a.rows, p.a.columns, p.b.rows, p.b.columns,
                      p.c.rows, p.c.columns, p.d.rows, p.d.columns),
               phrase("lt.sizes.advice"));
    }
    if (p.c.is_by_rows != p.d.is_by_rows) reject(phrase("lt.two-orders", call_name()));
}

/// The type in which a compute type adds.
cudaDataType sum_type_of(int compute) {
    if (is_among(compute, {CUBLAS_COMPUTE_16F, CUBLAS_COMPUTE_16F_PEDANTIC})) return CUDA_R_16F;
    if (is_among(compute, {CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F_PEDANTIC})) return CUDA_R_64F;
    if (is_among(compute, {CUBLAS_COMPUTE_32I, CUBLAS_COMPUTE_32I_PEDANTIC})) return CUDA_R_32I;
    if (compute > CUBLAS_COMPUTE_32F_FAST_TF32) port().refuse(phrase("feature.lt-types"));
    require_among("computeType", compute,
                  {CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_COMPUTE_32F_FAST_16F,
                   CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32});
    return CUDA_R_32F;
}

void check_types(const Product& p, const Operation& operation) {
    for (const Array* array : {&p.a, &p.b, &p.c, &p.d}) {
        if (!is_among(array->type,
                      {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F, CUDA_R_8I, CUDA_R_32I}))
            port().refuse(phrase("feature.lt-types"));
    }
    const cudaDataType sum = sum_type_of(operation.choice(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE));
    const int scale = operation.choice(CUBLASLT_MATMUL_DESC_SCALE_TYPE);
    const bool is_quantised = sum == CUDA_R_32I && scale == CUDA_R_32F;
    if (p.a.type != p.b.type || (scale != sum && !is_quantised))
        reject(phrase("library.mixed-types", call_name()), phrase("lt.mixed-types.advice"));
    const cudaDataType in = p.a.type;
    const cudaDataType out = p.d.type;
    const bool is_narrow = in == CUDA_R_16F || in == CUDA_R_16BF;
    const bool fits =
        sum == CUDA_R_32I   ? in == CUDA_R_8I && out == (is_quantised ? CUDA_R_8I : CUDA_R_32I)
        : sum == CUDA_R_32F ? (out == sum && (is_narrow || in == sum || in == CUDA_R_8I)) ||
                                  (out == in && is_narrow)
                            : in == sum && out == sum;
    if (!fits || p.c.type != out) {
        reject(CUBLAS_STATUS_NOT_SUPPORTED, phrase("library.mixed-types", call_name()),
               phrase("lt.mixed-types.advice"));
    }
    for (const Array* array : {&p.a, &p.b, &p.c, &p.d}) {
        if (sum == CUDA_R_32I && array->type == CUDA_R_8I && array->leading % 4 != 0)
            decline(phrase("lt.cannot.unaligned"));
    }
}

void check_modes(const Product& p, const Operation& operation) {
    const int mode = operation.choice(CUBLASLT_MATMUL_DESC_POINTER_MODE);
    require_among(
        "pointer mode", mode,
        {CUBLASLT_POINTER_MODE_HOST, CUBLASLT_POINTER_MODE_DEVICE,
         CUBLASLT_POINTER_MODE_DEVICE_VECTOR, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO,
         CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST});
    if (mode > CUBLASLT_POINTER_MODE_DEVICE && p.d.type != CUDA_R_8I)
        decline(phrase("lt.cannot.vector"));
    if (operation.choice(CUBLASLT_MATMUL_DESC_TRANSC) != CUBLAS_OP_N)
        decline(phrase("lt.cannot.transpose"));
    if (operation.choice(CUBLASLT_MATMUL_DESC_FILL_MODE) != CUBLAS_FILL_MODE_FULL)
        port().refuse(phrase("feature.lt-triangle"));
    for (const int name : Operation::kScalePointers) {
        if (operation[name] != 0) reject(phrase("lt.scale-pointer", call_name()));
    }
}

void add_bias(Product& p, const Operation& operation) {
    p.bias = {.name = "bias",
              .type = p.d.type == CUDA_R_8I ? CUDA_R_32F : p.d.type,
              .rows = p.has(kSumOfB) ? p.d.columns : p.d.rows,
              .stride = operation[CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE],
              .address = operation.pointer(CUBLASLT_MATMUL_DESC_BIAS_POINTER)};
    if (!is_among(operation.choice(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE), {-1, p.bias.type}))
        reject(phrase("library.mixed-types", call_name()), phrase("lt.bias-type.advice"));
    if (p.has(kSumOfA | kSumOfB) && p.a.type == CUDA_R_8I) decline(phrase("lt.cannot.integers"));
    if ((p.has(kSumOfA) && p.a.is_by_rows) || (p.has(kSumOfB) && !p.b.is_by_rows))
        decline(phrase("lt.cannot.sum"));
}

void add_aux(Product& p, const Operation& operation) {
    constexpr int kMaskAlignment = 128;
    const int per_element = p.has(kAnyMask) ? 8 : 1;
    const std::int64_t leading = narrow(operation[CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD]);
    if (leading < p.d.rows || (p.has(kAnyMask) && leading % kMaskAlignment != 0))
        reject(phrase("lt.aux-leading", call_name(), leading), phrase("lt.aux-leading.advice"));
    p.aux = {.name = "aux",
             .type = p.has(kAnyMask) ? CUDA_R_8U : p.d.type,
             .rows = (p.d.rows + per_element - 1) / per_element,
             .columns = p.d.columns,
             .leading = leading / per_element,
             .stride = operation[CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE] / per_element,
             .address = operation.pointer(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER)};
    if (!is_among(operation.choice(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE), {-1, p.d.type}))
        reject(phrase("library.mixed-types", call_name()), phrase("lt.bias-type.advice"));
}

void add_epilogue(Product& p, const Operation& operation) {
    p.epilogue = operation.choice(CUBLASLT_MATMUL_DESC_EPILOGUE);
    expect_among(
        "epilogue", p.epilogue,
        {CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_RELU_AUX,
         CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_RELU_AUX_BIAS,
         CUBLASLT_EPILOGUE_DRELU, CUBLASLT_EPILOGUE_DRELU_BGRAD, CUBLASLT_EPILOGUE_GELU,
         CUBLASLT_EPILOGUE_GELU_AUX, CUBLASLT_EPILOGUE_GELU_BIAS, CUBLASLT_EPILOGUE_GELU_AUX_BIAS,
         CUBLASLT_EPILOGUE_DGELU, CUBLASLT_EPILOGUE_DGELU_BGRAD, CUBLASLT_EPILOGUE_BGRADA,
         CUBLASLT_EPILOGUE_BGRADB});
    if (p.has(kAnyBias)) add_bias(p, operation);
    if (p.has(kAux)) add_aux(p, operation);
    if (p.d.type == CUDA_R_32I && p.epilogue != CUBLASLT_EPILOGUE_DEFAULT)
        decline(phrase("lt.cannot.integers"));
    if (p.d.is_by_rows && p.has(kAnyBias | kAux)) decline(phrase("lt.cannot.rows"));
}

}  // namespace

Product checked_product(const Operation& operation, cublasLtMatrixLayout_t a,
                        cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
                        cublasLtMatrixLayout_t d) {
    const Layout* const layouts[] = {&Objects<Layout>::at(a), &Objects<Layout>::at(b),
                                     &Objects<Layout>::at(c != nullptr ? c : d),
                                     &Objects<Layout>::at(d)};
    Product product{.a = factor_of("A", *layouts[0], operation.choice(CUBLASLT_MATMUL_DESC_TRANSA)),
                    .b = factor_of("B", *layouts[1], operation.choice(CUBLASLT_MATMUL_DESC_TRANSB)),
                    .c = array_of("C", *layouts[2]),
                    .d = array_of("D", *layouts[3]),
                    .batches = layouts[3]->choice(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT)};
    require_size("batch count", product.batches);
    for (const Layout* layout : layouts) {
        const int batches = layout->choice(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT);
        if (batches == product.batches) continue;
        reject(phrase("lt.two-batches", call_name(), batches, product.batches),
               phrase("lt.two-batches.advice"));
    }
    check_sizes(product);
    check_types(product, operation);
    check_modes(product, operation);
    add_epilogue(product, operation);
    return product;
}

}  // namespace warpschool::libraries::cublas::lt
