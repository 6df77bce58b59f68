// cuBLASLt's product, for each type, layout and epilogue.
#include <cublasLt.h>
#include <cublas_v2.h>

#include "probe.hpp"

using T = float;
constexpr int kRoom = 1024;  // The elements of each array.
constexpr size_t kWorkspace = 4 << 20;

cublasLtHandle_t h;
void* workspace;

/// An array on the device of small multiples of 1/4, or of integers, whose products are exact.
struct Array {
    Array(cudaDataType of, unsigned seed) : type(of) {
        for (int i = 0; i < kRoom; ++i) {
            seed = seed * 1664525U + 1013904223U;
            const int whole = static_cast<int>((seed >> 20U) % 7) - 3;
            visit([&](auto* all) {
                using Element = std::remove_pointer_t<decltype(all)>;
                all[i] = static_cast<Element>(whole * (std::is_integral_v<Element> ? 3 : 0.25F));
            });
        }
        device = to_device(bytes, sizeof bytes);
    }
    ~Array() { cudaFree(device); }

    template <class Visit>
    void visit(Visit with) {
        if (type == CUDA_R_16F) return with(reinterpret_cast<__half*>(bytes));
        if (type == CUDA_R_16BF) return with(reinterpret_cast<__nv_bfloat16*>(bytes));
        if (type == CUDA_R_64F) return with(reinterpret_cast<double*>(bytes));
        if (type == CUDA_R_32I) return with(reinterpret_cast<int*>(bytes));
        if (type == CUDA_R_8I) return with(reinterpret_cast<signed char*>(bytes));
        with(reinterpret_cast<float*>(bytes));
    }

    /// Notes weighted sums of its elements, in runs of 16. The weights are below `weight`.
    void show(double weight) {
        cudaMemcpy(bytes, device, sizeof bytes, cudaMemcpyDeviceToHost);
        visit([&](auto* all) {
            for (int start = 0; start < 320; start += 16) {
                double sum = 0;
                for (int i = 0; i < 16; ++i) sum += static_cast<float>(all[start + i]) * (i + 1);
                note_rounded(sum * weight / 16);
            }
        });
    }

    cudaDataType type;
    alignas(8) char bytes[kRoom * 8] = {};
    char* device;
};

struct Types {
    const char* name;
    cublasComputeType_t compute;
    cudaDataType scale, in, out;
};

constexpr Types kSingle{"float", CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F};
constexpr Types kTypes[] = {
    kSingle,
    {"tf32", CUBLAS_COMPUTE_32F_FAST_TF32, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {"double", CUBLAS_COMPUTE_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {"half", CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_16F},
    {"all half", CUBLAS_COMPUTE_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},
    {"half to float", CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_32F},
    {"bfloat", CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF},
    {"bfloat to float", CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F},
    {"int8 to int", CUBLAS_COMPUTE_32I, CUDA_R_32I, CUDA_R_8I, CUDA_R_32I},
    {"int8", CUBLAS_COMPUTE_32I, CUDA_R_32F, CUDA_R_8I, CUDA_R_8I},
    {"int8 to float", CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_8I, CUDA_R_32F}};

template <class Value>
int set(cublasLtMatmulDesc_t to, cublasLtMatmulDescAttributes_t attribute, Value value) {
    return cublasLtMatmulDescSetAttribute(to, attribute, &value, sizeof value);
}

template <class Value>
int set(cublasLtMatrixLayout_t to, cublasLtMatrixLayoutAttribute_t attribute, Value value) {
    return cublasLtMatrixLayoutSetAttribute(to, attribute, &value, sizeof value);
}

#define OPERATION(name, value) set(p.operation, CUBLASLT_MATMUL_DESC_##name, value)
#define LAYOUT(which, name, value) set(p.layouts[which], CUBLASLT_MATRIX_LAYOUT_##name, value)

/// A product of 16 by 16 and 16 by 8, with A transposed, which a case changes before it runs.
struct Product {
    explicit Product(const Types& types)
        : a(types.in, 1),
          b(types.in, 2),
          c(types.out, 3),
          d(types.out, 4),
          bias(types.out == CUDA_R_8I ? CUDA_R_32F : types.out, 5),
          aux(types.out, 6),
          scales(types.scale, 7) {
        cublasLtMatmulDescCreate(&operation, types.compute, types.scale);
        set(operation, CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
        for (int i = 0; i < 4; ++i)
            cublasLtMatrixLayoutCreate(layouts + i, i < 2 ? types.in : types.out, 16, i ? 8 : 16,
                                       16);
        scales.visit([&](auto* all) {
            all[0] = all[8] = 2.0F;
            all[4] = -1.0F;
            alpha = all;
            beta = all + 4;
        });
    }

    ~Product() {
        cublasLtMatmulDescDestroy(operation);
        for (const auto layout : layouts) cublasLtMatrixLayoutDestroy(layout);
    }

    void choose(int epilogue) {
        const bool is_mask = (epilogue & (2 | 8)) != 0;
        set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
        if (epilogue & (4 | 16 | 256 | 512))
            set(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.device);
        if (epilogue & 128) {
            set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux.device);
            set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t{is_mask ? 128 : 16});
        }
        writes_mask = (epilogue & 130) == 130;
        // A GPU's tanh has 11 bits, and sums of the rounded results have fewer.
        if (epilogue & (32 | 64)) weight = d.type == CUDA_R_16BF ? 1 / 32768.0 : 1 / 4096.0;
    }

    void batch() {
        for (int i = 0; i < 4; ++i) {
            set(layouts[i], CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 2);
            set(layouts[i], CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t{i ? 160 : 256});
        }
    }

    int run() {
        cublasLtMatmulPreference_t preference;
        cublasLtMatmulPreferenceCreate(&preference);
        cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                             &kWorkspace, sizeof kWorkspace);
        cublasLtMatmulHeuristicResult_t best;
        int found = 0;
        note(cublasLtMatmulAlgoGetHeuristic(h, operation, layouts[0], layouts[1], layouts[2],
                                            layouts[3], preference, 1, &best, &found));
        note(found);
        cublasLtMatmulPreferenceDestroy(preference);
        const int status =
            cublasLtMatmul(handle, operation, alpha, a.device, layouts[0], b.device, layouts[1],
                           beta, from, layouts[2], d.device, layouts[3],
                           found && asks ? &best.algo : nullptr, workspace, kWorkspace, nullptr);
        if (status != 0 || weight == 0) return status;
        d.show(weight);
        bias.show(weight);
        if (!writes_mask) aux.show(weight);
        cudaMemcpy(aux.bytes, aux.device, 256, cudaMemcpyDeviceToHost);
        for (int j = 0; j < 16 && writes_mask; ++j) note(aux.bytes[j / 2 * 16 + j % 2] & 255);
        return status;
    }

    Array a, b, c, d, bias, aux, scales;
    cublasLtHandle_t handle = h;
    cublasLtMatmulDesc_t operation;
    cublasLtMatrixLayout_t layouts[4];
    const void *alpha, *beta, *from = c.device;
    bool asks = true, writes_mask = false;
    double weight = 1;
};

template <class Change>
void product(const std::string& name, const Types& types, Change change) {
    const auto call = [&] {
        Product p(types);
        change(p);
        return p.run();
    };
    check<T>(name, call, false);
}

#define WITH(types, ...) \
    product(types.name + std::string(" " #__VA_ARGS__), types, [&](Product& p) { __VA_ARGS__; })
#define CHANGED(...) WITH(kSingle, __VA_ARGS__)

void transpose_b(Product& p) {
    OPERATION(TRANSA, CUBLAS_OP_N);
    OPERATION(TRANSB, CUBLAS_OP_T);
    LAYOUT(1, ROWS, uint64_t{8});
    LAYOUT(1, COLS, uint64_t{16});
}

void by_rows(Product& p, std::initializer_list<int> layouts) {
    for (const int which : layouts) LAYOUT(which, ORDER, CUBLASLT_ORDER_ROW);
}

void types_and_epilogues() {
    for (const Types& types : kTypes) {
        for (const int epilogue :
             {1, 2, 130, 4, 6, 134, 136, 152, 32, 160, 36, 164, 192, 208, 256, 512}) {
            const std::string name = types.name + (" epilogue " + std::to_string(epilogue));
            product(name, types, [&](Product& p) { p.choose(epilogue); });
            if (epilogue < 256) continue;
            product(name + " NT", types, [&](Product& p) {
                p.choose(epilogue);
                transpose_b(p);
            });
        }
        WITH(types, OPERATION(TRANSA, CUBLAS_OP_N));
        WITH(types, transpose_b(p));
        WITH(types, by_rows(p, {0, 1, 2, 3}));
        WITH(types, p.batch());
        WITH(types, LAYOUT(0, LD, int64_t{17}));
        WITH(types, LAYOUT(0, LD, int64_t{20}));
        WITH(types, LAYOUT(2, LD, int64_t{17}), LAYOUT(3, LD, int64_t{17}));
        WITH(types, OPERATION(POINTER_MODE, 4), p.alpha = p.scales.device);
        WITH(types, p.choose(4), p.bias.type = CUDA_R_32F, OPERATION(BIAS_DATA_TYPE, CUDA_R_32F),
             p.weight = 0);
    }
    for (const Types& types :
         {Types{"float in double", CUBLAS_COMPUTE_64F, CUDA_R_64F, CUDA_R_32F, CUDA_R_32F},
          Types{"float to half", CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_16F},
          Types{"half scale", CUBLAS_COMPUTE_32F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},
          Types{"float scale", CUBLAS_COMPUTE_16F, CUDA_R_32F, CUDA_R_16F, CUDA_R_16F},
          Types{"double in float", CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_64F, CUDA_R_64F},
          Types{"fast half", CUBLAS_COMPUTE_32F_FAST_16F, CUDA_R_32F, CUDA_R_16F, CUDA_R_16F}}) {
        WITH(types, p.asks = true);
    }
}

void layouts_and_modes() {
    CHANGED(p.asks = false);
    CHANGED(p.from = p.d.device);
    CHANGED(p.from = nullptr, p.beta = &arena<T>().zero);
    CHANGED(p.from = nullptr);
    CHANGED(p.alpha = &arena<T>().zero, p.choose(6));
    CHANGED(p.alpha = nullptr);
    CHANGED(p.handle = nullptr);
    CHANGED(by_rows(p, {0}));
    CHANGED(by_rows(p, {1}));
    CHANGED(by_rows(p, {2}));
    CHANGED(by_rows(p, {2, 3}));
    CHANGED(by_rows(p, {0, 1}), p.choose(4));
    CHANGED(by_rows(p, {0, 1, 2, 3}), p.choose(2));
    CHANGED(by_rows(p, {0, 1, 2, 3}), p.choose(4));
    CHANGED(by_rows(p, {0, 1, 2, 3}), p.choose(32));
    CHANGED(OPERATION(TRANSA, CUBLAS_OP_C));
    CHANGED(OPERATION(TRANSB, CUBLAS_OP_T));
    CHANGED(OPERATION(TRANSC, CUBLAS_OP_T));
    CHANGED(OPERATION(POINTER_MODE, 1), p.alpha = p.scales.device, p.beta = p.scales.device + 16);
    CHANGED(OPERATION(POINTER_MODE, 2), p.alpha = p.scales.device, p.beta = p.scales.device + 64);
    CHANGED(OPERATION(POINTER_MODE, 3), p.alpha = p.scales.device, p.beta = nullptr);
    CHANGED(OPERATION(POINTER_MODE, 4), p.alpha = p.scales.device, p.batch(),
            OPERATION(ALPHA_VECTOR_BATCH_STRIDE, int64_t{16}));
    CHANGED(OPERATION(A_SCALE_POINTER, p.scales.device));
    CHANGED(LAYOUT(0, LD, int64_t{15}));
    CHANGED(LAYOUT(3, LD, int64_t{15}));
    CHANGED(LAYOUT(2, LD, int64_t{20}));
    CHANGED(LAYOUT(2, LD, int64_t{0}));
    CHANGED(LAYOUT(2, LD, int64_t{20}), p.from = p.d.device, p.weight = 0);
    CHANGED(LAYOUT(1, ROWS, uint64_t{12}));
    CHANGED(LAYOUT(2, COLS, uint64_t{4}));
    CHANGED(LAYOUT(3, ROWS, uint64_t{12}));
    CHANGED(LAYOUT(0, ROWS, uint64_t{0}), LAYOUT(1, ROWS, uint64_t{0}));
    CHANGED(for (int i = 1; i < 4; ++i) LAYOUT(i, COLS, uint64_t{0}));
    CHANGED(LAYOUT(1, TYPE, CUDA_R_16F));
    CHANGED(LAYOUT(3, TYPE, CUDA_R_16F));
    CHANGED(p.batch(), LAYOUT(0, STRIDED_BATCH_OFFSET, int64_t{0}));
    CHANGED(p.batch(), LAYOUT(0, BATCH_COUNT, 1));
    CHANGED(p.batch(), LAYOUT(3, BATCH_COUNT, 3));
    CHANGED(p.batch(), p.choose(4));
    CHANGED(p.batch(), p.choose(164), OPERATION(BIAS_BATCH_STRIDE, int64_t{16}),
            OPERATION(EPILOGUE_AUX_BATCH_STRIDE, int64_t{128}));
    CHANGED(p.batch(), p.choose(152), OPERATION(BIAS_BATCH_STRIDE, int64_t{16}),
            OPERATION(EPILOGUE_AUX_BATCH_STRIDE, int64_t{1024}));
    CHANGED(p.choose(130), OPERATION(EPILOGUE_AUX_LD, int64_t{16}));
    CHANGED(p.choose(160), OPERATION(EPILOGUE_AUX_LD, int64_t{8}));
    CHANGED(p.choose(160), OPERATION(EPILOGUE_AUX_LD, int64_t{20}));
    CHANGED(p.choose(160), OPERATION(EPILOGUE_AUX_POINTER, nullptr));
    CHANGED(OPERATION(EPILOGUE, 4));
    CHANGED(note(OPERATION(POINTER_MODE, 7)));
    CHANGED(note(LAYOUT(0, ORDER, 7)));
    cublasHandle_t whole;
    cublasCreate(&whole);
    CHANGED(p.handle = reinterpret_cast<cublasLtHandle_t>(whole));
    cublasDestroy(whole);
}

/// Notes the size and the default of each attribute, and tries wrong sizes on the first.
template <class Object, class Attribute>
void attributes(const std::string& name, Object object, std::initializer_list<int> all,
                cublasStatus_t (*get)(Object, Attribute, void*, size_t, size_t*),
                cublasStatus_t (*put)(Object, Attribute, const void*, size_t)) {
    const auto first = static_cast<Attribute>(*all.begin());
    uint64_t value = 0;
    size_t size = 0;
    for (const int one : all) {
        check<T>(name + " attribute " + std::to_string(one), [&] {
            value = size = 0;
            note(get(object, static_cast<Attribute>(one), nullptr, 0, &size));
            note(size);
            const int status = get(object, static_cast<Attribute>(one), &value, size, nullptr);
            note(value);
            return status;
        });
    }
    check<T>(name + " sizes", [&] {
        for (const size_t wrong : {0, 2, 8}) note(put(object, first, &value, wrong));
        for (const size_t wrong : {2, 8}) note(get(object, first, &value, wrong, &size));
        note(get(object, first, nullptr, 0, nullptr));
        note(get(object, first, nullptr, 4, &size));
        note(put(object, static_cast<Attribute>(99), &value, 4));
        return put(object, first, nullptr, 4);
    });
}

void descriptors() {
    cublasLtMatmulDescOpaque_t operation;
    cublasLtMatrixLayoutOpaque_t layout;
    cublasLtMatmulPreferenceOpaque_t preference;
    cublasLtMatmulDescInit(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    cublasLtMatrixLayoutInit(&layout, CUDA_R_32F, 4, 4, 5);
    cublasLtMatmulPreferenceInit(&preference);
    attributes("operation", &operation,
               {0,  1,  2,  3,  4,  5,  6,  7,  8,  10, 11, 12, 13, 14, 15, 17, 18,
                19, 20, 21, 22, 23, 24, 25, 26, 31, 32, 33, 34, 35, 36, 37, 38, 99},
               cublasLtMatmulDescGetAttribute, cublasLtMatmulDescSetAttribute);
    attributes("layout", &layout, {0, 1, 2, 3, 4, 5, 6, 7, 8}, cublasLtMatrixLayoutGetAttribute,
               cublasLtMatrixLayoutSetAttribute);
    attributes("preference", &preference, {0, 1, 3, 5, 6, 7, 8, 9, 12},
               cublasLtMatmulPreferenceGetAttribute, cublasLtMatmulPreferenceSetAttribute);
    cublasLtMatmulDescInit(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    cublasLtMatrixLayoutInit(&layout, CUDA_R_32F, 4, 4, 5);
    cublasLtMatmulPreferenceInit(&preference);
    cublasLtMatmulHeuristicResult_t best;
    auto& x = arena<T>();
    const auto ask = [&](cublasLtMatmulPreference_t wishes, int count) {
        return cublasLtMatmulAlgoGetHeuristic(h, &operation, &layout, &layout, &layout, &layout,
                                              wishes, count, &best, &x.index);
    };
    const auto multiply = [&](cublasLtMatrixLayout_t of_c, void* room, size_t bytes) {
        return cublasLtMatmul(h, &operation, &x.alpha, x.a, &layout, x.b, &layout, &x.zero, x.c,
                              of_c, x.d, &layout, nullptr, room, bytes, nullptr);
    };
    STATUS(ask(&preference, 0));
    STATUS(ask(nullptr, 1));
    CHECK(ask(&preference, 1) + best.state);
    CHECK(ask(&preference, 1) + cublasLtMatmulAlgoCheck(h, &operation, &layout, &layout, &layout,
                                                        &layout, &best.algo, &best));
    CHECK(multiply(&layout, nullptr, 0));
    CHECK(multiply(nullptr, nullptr, 0));
    CHECK(multiply(&layout, nullptr, 1024));
    CHECK(multiply(&layout, static_cast<char*>(workspace) + 4, 1024));
    CHECK(cublasLtMatmulDescDestroy(nullptr));
    CHECK(cublasLtMatrixLayoutDestroy(nullptr));
    CHECK(cublasLtMatmulPreferenceDestroy(nullptr));
    CHECK(cublasLtDestroy(nullptr));
    CHECK(cublasLtGetVersion() != CUBLAS_VERSION);
    CHECK(note_text(cublasLtGetStatusName(CUBLAS_STATUS_NOT_SUPPORTED)), 0);
    CHECK(note_text(cublasLtGetStatusString(CUBLAS_STATUS_NOT_SUPPORTED)), 0);
}

int main(int count, char** arguments) {
    begin(count, arguments);
    cublasLtCreate(&h);
    cudaMalloc(&workspace, kWorkspace);
    types_and_epilogues();
    layouts_and_modes();
    descriptors();
    cublasLtDestroy(h);
}
