/// @file
/// What cublasLtMatmul is asked to compute.
#pragma once

#include <vector>

#include "simulator/libraries/cublas/lt.hpp"

namespace warpschool::libraries::cublas::lt {

/// Numbers of any real type, by columns. A double holds each of them exactly.
using Values = std::vector<double>;

/// A batch of matrices or vectors on the device.
struct Array {
    const char* name = "";
    cudaDataType type = CUDA_R_32F;
    std::int64_t rows = 0;
    std::int64_t columns = 1;
    std::int64_t leading = 0;
    std::int64_t stride = 0;  ///< From one of the batch to the next.
    bool is_by_rows = false;
    bool is_list = false;
    const void* address = nullptr;

    /// The same memory, seen as the transpose.
    Array transposed() const;
    Values load(RoutineMemory& memory, int index, Use use = Use::Reads) const;
    /// Rounds to the nearest, and saturates an integer.
    void store(RoutineMemory& memory, int index, const Values& values) const;
};

/// The number of that type in the program's memory.
double take_number(const char* name, cudaDataType type, const void* pointer);

/// The steps that follow the product. Each is a bit of cublasLtEpilogue_t.
enum Step : std::uint16_t {
    kRelu = CUBLASLT_EPILOGUE_RELU,
    kBias = CUBLASLT_EPILOGUE_BIAS,
    kGelu = CUBLASLT_EPILOGUE_GELU,
    kAux = CUBLASLT_EPILOGUE_RELU_AUX ^ CUBLASLT_EPILOGUE_RELU,
    kReluGradient = CUBLASLT_EPILOGUE_DRELU ^ kAux,
    kGeluGradient = CUBLASLT_EPILOGUE_DGELU ^ kAux,
    kSumOfD = CUBLASLT_EPILOGUE_DRELU_BGRAD ^ CUBLASLT_EPILOGUE_DRELU,
    kSumOfA = CUBLASLT_EPILOGUE_BGRADA,
    kSumOfB = CUBLASLT_EPILOGUE_BGRADB,
    kAnyBias = kBias | kSumOfD | kSumOfA | kSumOfB,
    kAnyMask = kRelu | kReluGradient,
};

/// `alpha` or `beta`: a number from the host, or else one or a vector on the device.
struct Scale {
    double value = 0;
    Array on_device{};
};

/// D = epilogue(alpha A B + beta C), where A and B are as after their transpositions.
struct Product {
    Array a{}, b{}, c{}, d{};
    Array bias{};
    Array aux{};  ///< For ReLU, the bytes of its mask.
    Scale alpha{}, beta{};
    int batches = 1;
    int epilogue = 0;

    bool has(int steps) const { return (epilogue & steps) != 0; }
    void compute(RoutineMemory& memory) const;
};

/// Fails the call unless NVIDIA's library can do what the descriptors ask.
/// @return The product, with no addresses of matrices and no scales yet.
Product checked_product(const Operation& operation, cublasLtMatrixLayout_t a,
                        cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
                        cublasLtMatrixLayout_t d);

}  // namespace warpschool::libraries::cublas::lt
