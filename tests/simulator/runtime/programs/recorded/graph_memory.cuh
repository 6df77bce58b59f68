// Memory that graphs allocate and free.

CASE(graph_memory_rules) {
    cudaStream_t stream = new_stream();
    cudaGraph_t graph = new_graph();
    cudaGraph_t other = new_graph();
    cudaGraphNode_t node = nullptr;
    cudaGraphExec_t second = nullptr;
    const GraphMemory memory(graph, {}, 400);
    cudaMemAllocNodeParams seen{};
    STATUS(cudaGraphMemAllocNodeGetParams(memory.allocated, &seen));
    VALUE(seen.dptr == memory.pointer ? seen.bytesize : 0);
    STATUS(cudaGraphAddMemFreeNode(&node, graph, &memory.cleared, 1, device_array(1)));
    STATUS(cudaGraphAddMemFreeNode(&node, graph, &memory.cleared, 1, memory.pointer + 1));
    STATUS(cudaGraphAddMemFreeNode(&node, graph, &memory.cleared, 1, memory.pointer));
    void* freed = nullptr;
    STATUS(cudaGraphMemFreeNodeGetParams(node, &freed));
    VALUE(freed == memory.pointer);
    STATUS(cudaGraphAddMemFreeNode(&node, graph, &memory.cleared, 1, memory.pointer));
    STATUS(cudaGraphAddMemFreeNode(&node, other, nullptr, 0, memory.pointer));
    STATUS(cudaGraphAddChildGraphNode(&node, other, nullptr, 0, graph));
    STATUS(cudaGraphClone(&other, graph));
    STATUS(cudaGraphDestroyNode(memory.cleared));
    STATUS(cudaGraphRemoveDependencies(graph, &memory.allocated, &memory.cleared, NO_EDGE_DATA 1));
    cudaGraphExec_t first = instantiated(graph);
    STATUS(cudaGraphInstantiate(&second, graph, 0));
    run_graph(first);
    STATUS(cudaFree(memory.pointer));
    show_update("with itself", first, graph);
    MUST(cudaGraphExecDestroy(first));
    STATUS(cudaGraphInstantiate(&second, graph, 0));
    seen = device_bytes(0);
    STATUS(cudaGraphAddMemAllocNode(&node, new_graph(), nullptr, 0, &seen));
    seen = {};
    seen.bytesize = 4;
    STATUS(cudaGraphAddMemAllocNode(&node, new_graph(), nullptr, 0, &seen));
    int* outside = nullptr;
    MUST(cudaMallocAsync(&outside, 4, stream));
    CAPTURED(cudaFreeAsync(outside, stream));
    graph = new_graph();
    STATUS(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, GraphMemory(graph, {}).pointer));
    STATUS(cudaGraphInstantiate(&second, graph, 0));
}

CASE(graph_memory_outlives_a_launch) {
    cudaGraph_t graph = new_graph();
    const GraphMemory memory(graph, {});
    kernel_node(graph, {memory.cleared}, append, memory.pointer, 4);
    cudaGraphExec_t allocating = instantiated(graph);
    STATUS(cudaFree(memory.pointer));
    run_graph(allocating);
    VALUE(first_of(memory.pointer));
    STATUS(cudaGraphLaunch(allocating, nullptr));
    STATUS(cudaFree(memory.pointer));
    STATUS(cudaGraphLaunch(allocating, nullptr));
    STATUS(cudaFreeAsync(memory.pointer, nullptr));
    STATUS(cudaFreeAsync(memory.pointer, nullptr));
    STATUS(cudaGraphLaunch(allocating, nullptr));
    cudaGraph_t other = new_graph();
    cudaGraphNode_t node = free_node(other, {}, memory.pointer);
    cudaGraphExec_t freeing = instantiated(other);
    STATUS(cudaGraphAddMemFreeNode(&node, new_graph(), nullptr, 0, memory.pointer));
    STATUS(cudaGraphAddMemFreeNode(&node, graph, &memory.cleared, 1, memory.pointer));
    STATUS(cudaGraphLaunch(freeing, nullptr));
    STATUS(cudaGraphLaunch(freeing, nullptr));
    MUST(cudaDeviceSynchronize());
    MUST(cudaGraphExecDestroy(allocating));
    allocating = instantiated(graph, cudaGraphInstantiateFlagAutoFreeOnLaunch);
    for (int i = 0; i < 2; ++i) STATUS(cudaGraphLaunch(allocating, nullptr));
    MUST(cudaGraphExecDestroy(allocating));
    MUST(cudaGraphDestroy(graph));
    VALUE(first_of(memory.pointer));
    STATUS(cudaFree(memory.pointer));
}

CASE(graph_memory_is_updated) {
    cudaStream_t stream = new_stream();
    int* host = pinned_array(1);
    const auto captured = [&](int digit, std::size_t bytes) {
        cudaGraph_t graph = nullptr;
        int* scratch = nullptr;
        MUST(cudaStreamBeginCapture(stream, kGlobal));
        MUST(cudaMallocAsync(&scratch, bytes, stream));
        MUST(cudaMemsetAsync(scratch, 0, 4, stream));
        append<<<1, 1, 0, stream>>>(scratch, digit);
        MUST(cudaMemcpyAsync(host, scratch, 4, cudaMemcpyDeviceToHost, stream));
        MUST(cudaFreeAsync(scratch, stream));
        MUST(cudaStreamEndCapture(stream, &graph));
        return graph;
    };
    cudaGraph_t graph = captured(1, 4);
    for (cudaGraphNode_t node : nodes_of(graph)) VALUE(type_of(node));
    cudaGraphExec_t executable = instantiated(graph);
    for (const int digit : {2, 3}) {
        show_update("other memory", executable, captured(digit, digit == 2 ? 4 : 4096));
        run_graph(executable);
        VALUE(*host);
    }
}

void show_footprint(const char* title) {
    std::printf("%s:", title);
    for (int attribute = 0; attribute < 4; ++attribute) {
        std::uint64_t bytes = 0;
        MUST(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttributeType(attribute), &bytes));
        std::printf(" %d", static_cast<int>(bytes >> 20));
    }
    std::puts(" MiB");
}

CASE(graph_memory_footprint) {
    constexpr std::size_t kBytes = 64 << 20;
    cudaGraph_t graph = new_graph();
    const GraphMemory first(graph, {}, kBytes);
    const GraphMemory second(graph, {free_node(graph, {first.cleared}, first.pointer)}, kBytes);
    free_node(graph, {second.cleared}, second.pointer);
    cudaGraphExec_t executable = instantiated(graph);
    show_footprint("instantiated");
    run_graph(executable);
    show_footprint("launched");
    STATUS(cudaDeviceGraphMemTrim(0));
    show_footprint("trimmed");
    std::uint64_t value = 1;
    STATUS(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &value));
    value = 0;
    STATUS(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &value));
    STATUS(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &value));
    show_footprint("reset");
    STATUS(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrReservedMemHigh, &value));
    std::vector<int*> kept;
    for (const std::size_t bytes : {kBytes, std::size_t{4}}) {
        graph = new_graph();
        kept.push_back(GraphMemory(graph, {}, bytes).pointer);
        run_graph(instantiated(graph));
        show_footprint("kept");
    }
    MUST(cudaDeviceGraphMemTrim(0));
    show_footprint("trimmed in use");
    for (int* pointer : kept) MUST(cudaFree(pointer));
    show_footprint("freed");
    MUST(cudaDeviceGraphMemTrim(0));
    show_footprint("trimmed");
    STATUS(cudaDeviceGraphMemTrim(99));
    STATUS(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttributeType(9), &value));
}
