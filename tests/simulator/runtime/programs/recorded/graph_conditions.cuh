// Conditional nodes, and the other calls that CUDA 12.0 lacks.
#if CUDART_VERSION >= 13000

CASE(graph_chooses) {
    int* number = device_array(2);
    const std::pair<cudaGraphConditionalNodeType, int> kinds[] = {
        {cudaGraphCondTypeIf, 1}, {cudaGraphCondTypeIf, 2}, {cudaGraphCondTypeSwitch, 3}};
    for (const auto& [type, size] : kinds) {
        cudaGraph_t graph = new_graph();
        const Condition condition = new_condition(graph, 0, 0);
        const Conditional choice(graph, {kernel_node(graph, {}, decide, condition, number + 1)},
                                 condition, type, size);
        for (int i = 0; i < size; ++i) kernel_node(choice.bodies[i], {}, append, number, i + 1);
        kernel_node(graph, {choice.node}, append, number, 9);
        cudaGraphExec_t executable = instantiated(graph);
        for (int value = 0; value < 4; ++value) {
            MUST(cudaMemcpy(number + 1, &value, 4, cudaMemcpyHostToDevice));
            VALUE(result_of(executable, number));
        }
    }
}

__global__ void assign(int* to, int value) { *to = value; }

CASE(graph_loops) {
    int* number = device_array(3);
    cudaStream_t stream = new_stream();
    const auto loop_of = [&](int digit, cudaGraphNode_t* in_body) {
        cudaGraph_t graph = new_graph();
        const Condition outer = new_condition(graph, 1);
        const Conditional loop(graph, {kernel_node(graph, {}, assign, number + 1, 2)}, outer,
                               cudaGraphCondTypeWhile);
        cudaGraph_t body = loop.bodies[0];
        const Condition inner = new_condition(body, 0, 0);
        *in_body = kernel_node(body, {}, assign, number + 2, 3);
        const Conditional nested(body, {kernel_node(body, {*in_body}, decide, inner, number + 2)},
                                 inner, cudaGraphCondTypeWhile);
        MUST(cudaStreamBeginCaptureToGraph(stream, nested.bodies[0], nullptr, nullptr, 0, kGlobal));
        append<<<1, 1, 0, stream>>>(number, digit);
        count_down<<<1, 1, 0, stream>>>(inner, number + 2);
        MUST(cudaStreamEndCapture(stream, nullptr));
        MUST(cudaStreamBeginCaptureToGraph(stream, body, &nested.node, nullptr, 1, kGlobal));
        append<<<1, 1, 0, stream>>>(number, 9);
        count_down<<<1, 1, 0, stream>>>(outer, number + 1);
        cudaGraph_t ended = nullptr;
        MUST(cudaStreamEndCapture(stream, &ended));
        VALUE(ended == body);
        return graph;
    };
    cudaGraphNode_t in_body, in_other;
    cudaGraphExec_t executable = instantiated(loop_of(1, &in_body));
    for (int i = 0; i < 2; ++i) VALUE(result_of(executable, number));
    int* rounds = number + 2;
    int one = 1;
    void* arguments[] = {&rounds, &one};
    const cudaKernelNodeParams launch = one_thread_of(assign, arguments);
    STATUS(cudaGraphExecKernelNodeSetParams(executable, in_body, &launch));
    VALUE(result_of(executable, number));
    show_update("another loop", executable, loop_of(2, &in_other));
    VALUE(result_of(executable, number));
}

CASE(graph_default_in_a_body) {
    int* number = device_array(3);
    cudaGraph_t graph = new_graph();
    const Condition outer = new_condition(graph, 1);
    const Conditional loop(graph, {kernel_node(graph, {}, assign, number + 1, 3)}, outer,
                           cudaGraphCondTypeWhile);
    const Condition inner = new_condition(loop.bodies[0], 1);
    const Conditional choice(loop.bodies[0], {}, inner, cudaGraphCondTypeIf);
    kernel_node(choice.bodies[0], {}, append, number, 1);
    kernel_node(choice.bodies[0], {}, decide, inner, number + 2);
    kernel_node(loop.bodies[0], {choice.node}, count_down, outer, number + 1);
    cudaGraphExec_t executable = instantiated(graph);
    for (int i = 0; i < 2; ++i) VALUE(result_of(executable, number));
}

void show_instantiation(const char* title, cudaGraph_t graph) {
    cudaGraphExec_t executable = nullptr;
    cudaGraphInstantiateParams how{};
    show_status(title, cudaGraphInstantiateWithParams(&executable, graph, &how));
    VALUE(how.result_out);
}

CASE(graph_condition_rules) {
    int* number = device_array(1);
    cudaGraph_t graph = new_graph();
    cudaGraph_t other = nullptr;
    cudaGraphNode_t node = nullptr;
    Condition condition = 0;
    STATUS(cudaGraphConditionalHandleCreate(&condition, graph, 0, 2));
    condition = new_condition(graph);
    show_instantiation("an unused handle", graph);
    STATUS(cudaGraphClone(&other, graph));
    STATUS(Conditional(graph, {}, condition, cudaGraphCondTypeIf, 0).status);
    STATUS(Conditional(graph, {}, condition, cudaGraphCondTypeIf, 3).status);
    STATUS(Conditional(graph, {}, condition, cudaGraphCondTypeWhile, 2).status);
    STATUS(Conditional(graph, {}, 0, cudaGraphCondTypeIf).status);
    const Conditional choice(graph, {}, condition, cudaGraphCondTypeIf);
    VALUE(type_of(choice.node));
    STATUS(Conditional(graph, {}, condition, cudaGraphCondTypeIf).status);
    STATUS(cudaGraphClone(&other, graph));
    STATUS(cudaGraphAddChildGraphNode(&node, new_graph(), nullptr, 0, graph));
    show_instantiation("an empty body", graph);
    show_instantiation("a second time", graph);
    show_instantiation("a body alone", choice.bodies[0]);
    STATUS(Conditional(new_graph(), {}, new_condition(new_graph()), cudaGraphCondTypeIf).status);
    const auto new_body = [&] {
        graph = new_graph();
        return Conditional(graph, {}, new_condition(graph), cudaGraphCondTypeIf).bodies[0];
    };
    const cudaHostNodeParams function{double_it, &node};
    STATUS(cudaGraphAddHostNode(&node, new_body(), nullptr, 0, &function));
    show_instantiation("a host node", graph);
    STATUS(cudaGraphAddEventRecordNode(&node, new_body(), nullptr, 0, new_event()));
    show_instantiation("an event node", graph);
    cudaMemAllocNodeParams wanted = device_bytes(4);
    STATUS(cudaGraphAddMemAllocNode(&node, new_body(), nullptr, 0, &wanted));
    show_instantiation("an allocation", graph);
    int pageable = 0;
    for (int* to : {&pageable, pinned_array(1)}) {
        STATUS(cudaGraphAddMemcpyNode1D(&node, new_body(), nullptr, 0, to, number, 4,
                                        cudaMemcpyDefault));
        show_instantiation("a copy to the host", graph);
    }
    STATUS(cudaGraphDestroy(new_body()));
}

CASE(graph_generic_nodes) {
    int* host = pinned_array(1);
    cudaGraph_t graph = new_graph();
    Nodes all;
    const auto added = [&](cudaGraphNodeParams& wanted) {
        cudaGraphNode_t node = nullptr;
        const cudaError_t status =
            cudaGraphAddNode(&node, graph, all.empty() ? nullptr : &all.back(), nullptr,
                             all.empty() ? 0 : 1, &wanted);
        if (status == cudaSuccess) all.push_back(node);
        return status;
    };
    cudaGraphNodeParams memory{cudaGraphNodeTypeMemAlloc};
    memory.alloc.poolProps = device_bytes(4).poolProps;
    memory.alloc.bytesize = 4;
    STATUS(added(memory));
    cudaGraphNodeParams fill{cudaGraphNodeTypeMemset};
    fill.memset = {memory.alloc.dptr, 0, 3, 4, 1, 1};
    STATUS(added(fill));
    int digit = 4;
    void* arguments[] = {&memory.alloc.dptr, &digit};
    cudaGraphNodeParams kernel{cudaGraphNodeTypeKernel};
    kernel.kernel = {reinterpret_cast<void*>(append), 1, 1, 0, arguments};
    STATUS(added(kernel));
    cudaGraphNodeParams copy{cudaGraphNodeTypeMemcpy};
    copy.memcpy.copyParams.srcPtr = make_cudaPitchedPtr(memory.alloc.dptr, 4, 1, 1);
    copy.memcpy.copyParams.dstPtr = make_cudaPitchedPtr(host, 4, 1, 1);
    copy.memcpy.copyParams.extent = make_cudaExtent(4, 1, 1);
    copy.memcpy.copyParams.kind = cudaMemcpyDeviceToHost;
    STATUS(added(copy));
    cudaGraphNodeParams child{cudaGraphNodeTypeGraph};
    child.graph.graph = new_graph();
    child.graph.ownership = cudaGraphChildGraphOwnershipMove;
    const GraphMemory inner(child.graph.graph, {});
    host_node(child.graph.graph, {free_node(child.graph.graph, {inner.cleared}, inner.pointer)},
              double_it, host);
    STATUS(added(child));
    cudaGraphNodeParams release{cudaGraphNodeTypeMemFree};
    release.free.dptr = memory.alloc.dptr;
    STATUS(added(release));
    cudaGraphNodeParams empty{cudaGraphNodeTypeEmpty};
    STATUS(added(empty));
    empty.reserved2 = 1;
    STATUS(added(empty));
    fill.memset.value = 1;
    STATUS(cudaGraphNodeSetParams(all[1], &fill));
    STATUS(cudaGraphNodeSetParams(all[2], &fill));
    STATUS(cudaGraphNodeSetParams(all[0], &memory));
    cudaGraphExec_t executable = instantiated(graph);
    run_graph(executable);
    VALUE(*host);
    digit = 2;
    STATUS(cudaGraphExecNodeSetParams(executable, all[2], &kernel));
    run_graph(executable);
    VALUE(*host);
    show_instantiation("a moved child", child.graph.graph);
    STATUS(cudaGraphDestroy(child.graph.graph));
}
#endif
