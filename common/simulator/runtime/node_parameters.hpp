/// @file
/// Turns CUDA's descriptions of nodes into their contents, and back. Pointers in a description are
/// the program's. Bad arguments fail the call in progress.
#pragma once

#include <cuda.h>

#include "simulator/runtime/runtime.hpp"

namespace warpschool::runtime {

/// @name From either API's description.
/// @{
NodeContent node_from(Runtime& runtime, const cudaKernelNodeParams& launch);
NodeContent node_from(Runtime& runtime, const CUDA_KERNEL_NODE_PARAMS& launch);
NodeContent node_from(Runtime& runtime, const cudaMemcpy3DParms& copy);
NodeContent node_from(Runtime& runtime, const CUDA_MEMCPY3D& copy);
NodeContent node_from(Runtime& runtime, const cudaMemsetParams& fill);
NodeContent node_from(Runtime& runtime, const cudaHostNodeParams& call);
NodeContent node_from(Runtime& runtime, const cudaMemAllocNodeParams& memory);
/// @}

NodeContent copy_node(Runtime& runtime, void* to, const void* from, std::size_t bytes,
                      cudaMemcpyKind direction);

/// The address of some bytes of a device variable, for a copy.
/// @param usual The direction when the other end is the host.
void* symbol_address(Runtime& runtime, const void* symbol, std::size_t offset, std::size_t bytes,
                     cudaMemcpyKind direction, cudaMemcpyKind usual);

/// @param type Record or Wait.
NodeContent event_node(Runtime& runtime, NodeType type, cudaEvent_t event);

/// The content of a node, which must be of that type.
NodeContent& content_of(Runtime& runtime, cudaGraphNode_t node, NodeType type);

/// @name What a node does, as the API describes it.
/// @{
/// Its `func` is the host stub for the runtime API, and the handle for the driver API.
cudaKernelNodeParams kernel_parameters(Runtime& runtime, cudaGraphNode_t node);
cudaMemcpy3DParms copy_parameters(Runtime& runtime, cudaGraphNode_t node);
CUDA_MEMCPY3D driver_copy_parameters(Runtime& runtime, cudaGraphNode_t node);
cudaMemsetParams fill_parameters(Runtime& runtime, cudaGraphNode_t node);
cudaHostNodeParams host_parameters(Runtime& runtime, cudaGraphNode_t node);
cudaMemAllocNodeParams allocation_parameters(Runtime& runtime, cudaGraphNode_t node);
/// @}

/// @name The launch attributes of a kernel node. Those that are hints are only remembered.
/// @{
cudaKernelNodeAttrValue kernel_attribute(Runtime& runtime, cudaGraphNode_t node, int attribute);
void set_kernel_attribute(Runtime& runtime, cudaGraphNode_t node, int attribute,
                          const cudaKernelNodeAttrValue& value);
void copy_kernel_attributes(Runtime& runtime, cudaGraphNode_t to, cudaGraphNode_t from);
/// @}

}  // namespace warpschool::runtime
