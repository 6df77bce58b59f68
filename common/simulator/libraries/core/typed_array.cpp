#include "simulator/libraries/core/typed_array.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>

namespace warpschool::libraries {
namespace {

/// Calls `visit` with `data` as an array of the type's parts, unless we lack the type.
template <class Visit>
void with_parts(cudaDataType type, void* data, Visit visit) {
    switch (part_of(type)) {
        case CUDA_R_8I: return visit(static_cast<std::int8_t*>(data));
        case CUDA_R_32I: return visit(static_cast<std::int32_t*>(data));
        case CUDA_R_16F: return visit(static_cast<__half*>(data));
        case CUDA_R_16BF: return visit(static_cast<__nv_bfloat16*>(data));
        case CUDA_R_32F: return visit(static_cast<float*>(data));
        case CUDA_R_64F: return visit(static_cast<double*>(data));
        default: return;
    }
}

template <class Part>
double widened(Part part) {
    return static_cast<std::conditional_t<std::is_arithmetic_v<Part>, double, float>>(part);
}

template <class Part>
Part rounded_to(double value) {
    if constexpr (std::is_integral_v<Part>) {
        return static_cast<Part>(std::llrint(value));  // It wraps, as a sum of integers does.
    } else {
        return static_cast<Part>(value);
    }
}

}  // namespace

std::size_t bytes_of(cudaDataType type) {
    std::size_t bytes = 0;
    with_parts(type, nullptr, [&](auto* parts) { bytes = sizeof *parts; });
    return is_complex(type) ? 2 * bytes : bytes;
}

cudaDataType part_of(cudaDataType type) {
    switch (type) {
        case CUDA_C_16F: return CUDA_R_16F;
        case CUDA_C_16BF: return CUDA_R_16BF;
        case CUDA_C_32F: return CUDA_R_32F;
        case CUDA_C_64F: return CUDA_R_64F;
        default: return type;
    }
}

Number times(Number one, Number other) {
    return one.imag() == 0 && other.imag() == 0 ? one.real() * other.real() : one * other;
}

Number TypedArray::get(std::int64_t index) const {
    Number value;
    with_parts(type, data, [&](const auto* parts) {
        value = is_complex(type) ? Number(widened(parts[2 * index]), widened(parts[2 * index + 1]))
                                 : widened(parts[index]);
    });
    return value;
}

void TypedArray::set(std::int64_t index, Number value) const {
    with_parts(type, data, [&]<class Part>(Part* parts) {
        parts[is_complex(type) ? 2 * index : index] = rounded_to<Part>(value.real());
        if (is_complex(type)) parts[2 * index + 1] = rounded_to<Part>(value.imag());
    });
}

TypedArray reach_typed(RoutineMemory& memory, Use use, const char* name, cudaDataType type,
                       const void* array, Shape shape) {
    const runtime::Numbers numbers = part_of(type) == CUDA_R_32F   ? kNumbersOf<float>
                                     : part_of(type) == CUDA_R_64F ? kNumbersOf<double>
                                                                   : runtime::Numbers::Other;
    return {type, memory.reach({name, array, bytes_of(type), numbers, shape, use})};
}

TypedScalar::TypedScalar(const char* name, cudaDataType type, const void* pointer,
                         bool is_on_device)
    : name_(name), type_(type) {
    require_pointer(name, pointer);
    if (is_on_device) {
        on_device_ = pointer;
        return;
    }
    require_on_host(name, pointer);
    Number room;
    port().read(pointer, &room, bytes_of(type));
    value_ = TypedArray{type, &room}.get(0);
}

Number TypedScalar::operator()(RoutineMemory& memory) const {
    if (on_device_ == nullptr) return value_;
    return reach_typed(memory, Use::Reads, name_, type_, on_device_, vector(1)).get(0);
}

}  // namespace warpschool::libraries
