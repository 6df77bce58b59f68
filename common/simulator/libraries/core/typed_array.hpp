/// @file
/// Arrays and scalars whose type a call gives at run time, as a cudaDataType.
#pragma once

#include <complex>

#include "simulator/libraries/core/operands.hpp"

namespace warpschool::libraries {

/// Holds a value of each type exactly.
using Number = std::complex<double>;

/// The bytes of an element; 0 for a type that TypedArray lacks.
std::size_t bytes_of(cudaDataType type);

/// The type of a real or an imaginary part. For a real type, that is itself.
cudaDataType part_of(cudaDataType type);

inline bool is_complex(cudaDataType type) { return part_of(type) != type; }

/// As `*`, but two real numbers stay real even if one is infinite.
Number times(Number one, Number other);

/// Elements that the host can reach.
struct TypedArray {
    cudaDataType type = CUDA_R_32F;
    void* data = nullptr;

    Number get(std::int64_t index) const;
    /// Rounds to the type. A real type drops the imaginary part.
    void set(std::int64_t index, Number value) const;
};

/// Checks an operand, as `reach` does.
TypedArray reach_typed(RoutineMemory& memory, Use use, const char* name, cudaDataType type,
                       const void* array, Shape shape);

/// As Scalar.
class TypedScalar {
public:
    TypedScalar(const char* name, cudaDataType type, const void* pointer, bool is_on_device);

    Number operator()(RoutineMemory& memory) const;

private:
    const char* name_;
    cudaDataType type_;
    const void* on_device_ = nullptr;
    Number value_{};
};

}  // namespace warpschool::libraries
