#include "simulator/libraries/nccl/numbers.hpp"

#include <cmath>
#include <cstring>

namespace warpschool::libraries::nccl {
namespace {

constexpr DataType kDataTypes[] = {{"ncclInt8", 1},
                                   {"ncclUint8", 1},
                                   {"ncclInt32", 4},
                                   {"ncclUint32", 4},
                                   {"ncclInt64", 8},
                                   {"ncclUint64", 8},
                                   {"ncclFloat16", 2},
                                   {"ncclFloat32", 4, runtime::Numbers::Singles},
                                   {"ncclFloat64", 8, runtime::Numbers::Doubles},
                                   {"ncclBfloat16", 2},
                                   {"ncclFloat8e4m3", 1},
                                   {"ncclFloat8e5m2", 1}};

template <class Visit>
void with_type(ncclDataType_t type, Visit visit) {
    switch (type) {
        case ncclInt8: return visit(std::int8_t{});
        case ncclUint8: return visit(std::uint8_t{});
        case ncclInt32: return visit(std::int32_t{});
        case ncclUint32: return visit(std::uint32_t{});
        case ncclInt64: return visit(std::int64_t{});
        case ncclUint64: return visit(std::uint64_t{});
        case ncclFloat16: return visit(__half{});
        case ncclFloat32: return visit(float{});
        case ncclFloat64: return visit(double{});
        default: return visit(__nv_bfloat16{});
    }
}

/// The type that a sum or a product is made in. Integers wrap round.
template <class T>
using Wide = std::conditional_t<std::is_integral_v<T>, std::uint64_t,
                                std::conditional_t<std::is_same_v<T, double>, double, float>>;

template <class T>
T number_at(const std::byte* numbers, std::size_t index) {
    T number;
    std::memcpy(static_cast<void*>(&number), numbers + index * sizeof(T), sizeof(T));
    return number;
}

template <class T>
T combine(ncclRedOp_t operation, T one, T other) {
    const auto left = static_cast<Wide<T>>(one);  // NOLINT(bugprone-signed-char-misuse): a number.
    const auto right = static_cast<Wide<T>>(other);  // NOLINT(bugprone-signed-char-misuse)
    if (operation == ncclProd) return static_cast<T>(left * right);
    if (operation != ncclMax && operation != ncclMin) return static_cast<T>(left + right);
    if constexpr (std::is_integral_v<T>) {
        return operation == ncclMax ? std::max(one, other) : std::min(one, other);
    } else {
        return operation == ncclMax ? std::fmax(left, right) : std::fmin(left, right);
    }
}

/// An average divides real numbers before the sum, so that it cannot overflow, and integers after.
template <class T>
T reduce_one(ncclRedOp_t operation, std::span<const std::byte* const> inputs, std::size_t index) {
    const auto term = [&](const std::byte* input) {
        const T number = number_at<T>(input, index);
        if (std::is_integral_v<T> || operation != ncclAvg) return number;
        return combine(ncclProd, number, static_cast<T>(Wide<T>{1} / inputs.size()));
    };
    T result = term(inputs.front());
    for (const std::byte* input : inputs.subspan(1))
        result = combine(operation, result, term(input));
    if constexpr (std::is_integral_v<T>) {
        if (operation == ncclAvg) result /= static_cast<T>(inputs.size());
    }
    return result;
}

}  // namespace

const DataType& checked(ncclDataType_t type) {
    if (static_cast<unsigned>(type) < std::min<std::size_t>(ncclNumTypes, std::size(kDataTypes)))
        return kDataTypes[type];
    reject(phrase("library.no-choice", call_name(), static_cast<int>(type),
                  phrase("library.thing", "datatype")));
}

void require_arithmetic(ncclDataType_t type) {
    if (type > ncclBfloat16) port().refuse(phrase("feature.nccl-fp8"));
}

void multiply(ncclDataType_t type, Bytes& numbers, const std::byte* factor) {
    with_type(type, [&]<class T>(T) {
        for (std::size_t i = 0; i < numbers.size() / sizeof(T); ++i) {
            const T product =
                combine(ncclProd, number_at<T>(numbers.data(), i), number_at<T>(factor, 0));
            std::memcpy(&numbers[i * sizeof(T)], &product, sizeof(T));
        }
    });
}

void reduce(ncclDataType_t type, ncclRedOp_t operation, std::span<const std::byte* const> inputs,
            std::byte* output, std::size_t count) {
    with_type(type, [&]<class T>(T) {
        for (std::size_t i = 0; i < count; ++i) {
            const T result = reduce_one<T>(operation, inputs, i);
            std::memcpy(output + i * sizeof(T), &result, sizeof(T));
        }
    });
}

}  // namespace warpschool::libraries::nccl
