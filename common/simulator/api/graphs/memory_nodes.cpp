// Memory nodes, and the accounts of their memory.
#include "simulator/api/graphs/both_apis.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

WARPSCHOOL_IN_BOTH_APIS(
    GraphAddMemAllocNode,
    (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
     AllocationParameters* memory),
    {
        const auto wanted = take_as<cudaMemAllocNodeParams>(memory);
        NewNode(runtime, node, graph, after, count).add_allocation(wanted, &memory->dptr);
    })

WARPSCHOOL_IN_BOTH_APIS(GraphAddMemFreeNode,
                        (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t* after,
                         size_t count, DevicePointer pointer),
                        NewNode(runtime, node, graph, after, count)
                            .add(runtime.graphs.memory.free_node(std::bit_cast<void*>(pointer))))

WARPSCHOOL_IN_BOTH_APIS(GraphMemAllocNodeGetParams,
                        (cudaGraphNode_t node, AllocationParameters* memory),
                        give_as(memory, allocation_parameters(runtime, node)))

WARPSCHOOL_IN_RUNTIME_API(
    GraphMemFreeNodeGetParams, (cudaGraphNode_t node, void* pointer),
    give(static_cast<std::uint64_t*>(pointer),
         content_of(runtime, node, NodeType::Free).memory->allocation.info.address))

WARPSCHOOL_IN_DRIVER_API(
    GraphMemFreeNodeGetParams, (CUgraphNode node, CUdeviceptr* pointer),
    give(pointer, content_of(runtime, node, NodeType::Free).memory->allocation.info.address))

WARPSCHOOL_IN_BOTH_APIS(DeviceGraphMemTrim, (int device),
                        runtime.graphs.memory.trim(runtime.devices.checked(device)))

WARPSCHOOL_IN_BOTH_APIS(
    DeviceGetGraphMemAttribute, (int device, MemoryFigure figure, void* value),
    give(static_cast<std::uint64_t*>(value),
         runtime.graphs.memory.figure(runtime.devices.checked(device),
                                      static_cast<cudaGraphMemAttributeType>(figure))))

WARPSCHOOL_IN_BOTH_APIS(DeviceSetGraphMemAttribute, (int device, MemoryFigure figure, void* value),
                        {
                            // A high-water mark can only be reset.
                            require(take(static_cast<std::uint64_t*>(value)) == 0);
                            runtime.graphs.memory.reset_figure(
                                runtime.devices.checked(device),
                                static_cast<cudaGraphMemAttributeType>(figure));
                        })
