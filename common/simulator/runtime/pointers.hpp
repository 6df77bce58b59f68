/// @file
/// What both APIs can be asked or told about a pointer. A wrong one fails the call in progress.
#pragma once

#include "simulator/runtime/runtime.hpp"

namespace warpschool::runtime {

cudaPointerAttributes attributes_of(const Allocator& allocator, const void* pointer);

/// The address at which kernels reach pinned memory.
void* mapped_pointer(const Allocator& allocator, void* pointer);

/// The flags that pinned memory was allocated with.
unsigned host_flags(Allocator& allocator, const void* pointer);

/// The managed allocation that holds a range.
Holding& managed_range(Runtime& runtime, const void* pointer, std::uint64_t bytes);

/// Requires a device's number, or cudaCpuDeviceId.
void require_processor(const Devices& devices, int processor);

void prefetch(Runtime& runtime, const void* pointer, std::uint64_t bytes, int processor,
              cudaStream_t stream);

}  // namespace warpschool::runtime
