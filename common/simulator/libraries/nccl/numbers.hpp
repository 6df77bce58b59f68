/// @file
/// NCCL's types, and its arithmetic on them.
#pragma once

#include <span>

#include "simulator/libraries/nccl/communicator.hpp"

namespace warpschool::libraries::nccl {

/// One of ncclDataType_t.
struct DataType {
    const char* name;
    std::size_t bytes;
    runtime::Numbers numbers = runtime::Numbers::Other;
};

/// Fails the call in progress if there is no such type.
const DataType& checked(ncclDataType_t type);

/// Refuses a type that we can only copy.
void require_arithmetic(ncclDataType_t type);

/// Multiplies each number by the one at `factor`.
void multiply(ncclDataType_t type, Bytes& numbers, const std::byte* factor);

/// Combines `count` numbers of each rank, in the order of the ranks. Each step rounds to the type.
void reduce(ncclDataType_t type, ncclRedOp_t operation, std::span<const std::byte* const> inputs,
            std::byte* output, std::size_t count);

}  // namespace warpschool::libraries::nccl
