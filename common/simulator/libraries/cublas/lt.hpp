/// @file
/// cuBLASLt's handles and descriptors.
#pragma once

#include <cublasLt.h>

#include <map>

#include "simulator/libraries/cublas/cublas.hpp"

namespace warpschool::libraries::cublas::lt {

/// Fails the call unless it is a handle of cuBLASLt, or one of cuBLAS, which serves as well.
void require_handle(cublasLtHandle_t handle);

/// One setting of a descriptor.
struct Attribute {
    std::size_t bytes;
    std::int64_t value = 0;
};

/// A descriptor is nothing but its attributes. None is checked before it is used.
struct Descriptor {
    static constexpr int kBadStatus = CUBLAS_STATUS_INVALID_VALUE;

    std::map<int, Attribute> attributes{};

    std::int64_t operator[](int name) const { return attributes.at(name).value; }
    int choice(int name) const { return static_cast<int>((*this)[name]); }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the device's address.
    void* pointer(int name) const { return reinterpret_cast<void*>((*this)[name]); }
};

struct Operation : Descriptor {
    static constexpr const char* kWhat = "lt-operation";
    static constexpr const char* kDestroyer = "cublasLtMatmulDescDestroy";
    /// The attributes that point to the scales and maxima of 8-bit floats.
    static constexpr int kScalePointers[] = {17, 18, 19, 20, 21, 23, 24, 36};
};

struct Layout : Descriptor {
    static constexpr const char* kWhat = "lt-layout";
    static constexpr const char* kDestroyer = "cublasLtMatrixLayoutDestroy";
    /// CUBLASLT_MATRIX_LAYOUT_BATCH_MODE, which older toolkits lack. 1 is a list of pointers.
    static constexpr int kBatchMode = 8;
};

struct Preference : Descriptor {
    static constexpr const char* kWhat = "lt-preference";
    static constexpr const char* kDestroyer = "cublasLtMatmulPreferenceDestroy";
};

}  // namespace warpschool::libraries::cublas::lt
