// Graphs that are built, read and changed node by node.
#include <atomic>
#include <chrono>

#include "../graph_builder.cuh"

// What a launch leaves in a number that starts as 0.
int result_of(cudaGraphExec_t executable, int* number) {
    MUST(cudaMemset(number, 0, sizeof(int)));
    run_graph(executable);
    return first_of(number);
}

int type_of(cudaGraphNode_t node) {
    cudaGraphNodeType type{};
    MUST(cudaGraphNodeGetType(node, &type));
    return type;
}

Nodes nodes_of(cudaGraph_t graph) {
    std::size_t count = 0;
    MUST(cudaGraphGetNodes(graph, nullptr, &count));
    Nodes nodes(count);
    if (count != 0) MUST(cudaGraphGetNodes(graph, nodes.data(), &count));
    return nodes;
}

// Prints nodes as their places among `all`, with -1 for none.
void show_nodes(const char* title, const Nodes& all, const cudaGraphNode_t* nodes, int count) {
    std::printf("%s:", title);
    for (int i = 0; i < count; ++i) {
        int place = static_cast<int>(all.size()) - 1;
        while (place >= 0 && all[place] != nodes[i]) --place;
        std::printf(" %d", place);
    }
    std::puts("");
}

bool is_append(const void* function) { return function == reinterpret_cast<void*>(append); }

void double_it(void* number) { *static_cast<int*>(number) *= 2; }

CASE(graph_of_every_node) {
    int* values = device_array(8);
    int* host = pinned_array(8);
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t fill, down, up, to_table, from_table;
    cudaMemsetParams sevens{values, 16, 7, 4, 2, 2};
    STATUS(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &sevens));
    cudaGraphNode_t kernel = kernel_node(graph, {fill}, append, values, 1);
    cudaGraph_t inner = new_graph();
    kernel_node(inner, {kernel_node(inner, {}, append, values, 2)}, append, values, 3);
    cudaGraphNode_t child = child_node(graph, {kernel}, inner);
    STATUS(cudaGraphDestroy(inner));
    cudaGraphNode_t join =
        empty_node(graph, {child, kernel_node(graph, {fill}, append, values + 4, 9)});
    cudaMemcpy3DParms copy{};
    copy.srcPtr = make_cudaPitchedPtr(values, 16, 4, 2);
    copy.dstPtr = make_cudaPitchedPtr(host, 16, 4, 2);
    copy.extent = make_cudaExtent(16, 2, 1);
    copy.kind = cudaMemcpyDeviceToHost;
    STATUS(cudaGraphAddMemcpyNode(&down, graph, &join, 1, &copy));
    cudaGraphNode_t call = host_node(graph, {down}, double_it, host);
    STATUS(cudaGraphAddMemcpyNode1D(&up, graph, &call, 1, values + 7, host, 4, cudaMemcpyDefault));
    STATUS(cudaGraphAddMemcpyNodeToSymbol(&to_table, graph, &up, 1, table, values + 7, 4, 4,
                                          cudaMemcpyDeviceToDevice));
    STATUS(cudaGraphAddMemcpyNodeFromSymbol(&from_table, graph, &to_table, 1, host + 6, table, 8, 0,
                                            cudaMemcpyDeviceToHost));
    run_graph(instantiated(graph));
    for (int i = 0; i < 8; ++i) VALUE(host[i]);
    for (cudaGraphNode_t node : nodes_of(graph)) VALUE(type_of(node));

    cudaKernelNodeParams launch{};
    STATUS(cudaGraphKernelNodeGetParams(kernel, &launch));
    VALUE(is_append(launch.func) && launch.gridDim.x == 1 && launch.extra == nullptr);
    VALUE(*static_cast<int**>(launch.kernelParams[0]) == values);
    VALUE(*static_cast<int*>(launch.kernelParams[1]));
    *static_cast<int*>(launch.kernelParams[1]) = 5;
    STATUS(cudaGraphKernelNodeSetParams(kernel, &launch));
    STATUS(cudaGraphMemsetNodeGetParams(fill, &sevens));
    VALUE(sevens.pitch * 10000 + sevens.value * 1000 + sevens.elementSize * 100 +
          sevens.width * 10 + sevens.height);
    sevens.value = 8;
    STATUS(cudaGraphMemsetNodeSetParams(fill, &sevens));
    STATUS(cudaGraphMemcpyNodeGetParams(down, &copy));
    VALUE(copy.srcPtr.ptr == values && copy.dstPtr.ptr == host);
    VALUE(copy.srcPtr.pitch * 10000 + copy.extent.width * 100 + copy.extent.height * 10 +
          copy.kind);
    STATUS(cudaGraphMemcpyNodeSetParams(down, &copy));
    STATUS(cudaGraphMemcpyNodeGetParams(up, &copy));
    VALUE(copy.extent.width * 1000 + copy.extent.height * 100 + copy.extent.depth * 10 + copy.kind);
    STATUS(cudaGraphMemcpyNodeSetParams(up, &copy));
    cudaHostNodeParams function{};
    STATUS(cudaGraphHostNodeGetParams(call, &function));
    VALUE(function.fn == double_it && function.userData == host);
    function.userData = host + 1;
    STATUS(cudaGraphHostNodeSetParams(call, &function));
    STATUS(cudaGraphChildGraphNodeGetGraph(child, &inner));
    STATUS(cudaGraphDestroyNode(nodes_of(inner)[0]));
    run_graph(instantiated(graph));
    for (int i = 0; i < 8; ++i) VALUE(host[i]);

    cudaKernelNodeAttrValue value{};
    value.priority = -2;
    STATUS(cudaGraphKernelNodeSetAttribute(kernel, cudaKernelNodeAttributePriority, &value));
    STATUS(cudaGraphKernelNodeGetAttribute(kernel, cudaKernelNodeAttributeCooperative, &value));
    VALUE(value.cooperative);
    cudaGraphNode_t other = kernel_node(graph, {}, append, values, 1);
    STATUS(cudaGraphKernelNodeCopyAttributes(other, kernel));
    for (cudaGraphNode_t node : {kernel, other}) {
        MUST(cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributePriority, &value));
        VALUE(value.priority);
    }
    STATUS(cudaGraphKernelNodeGetParams(fill, &launch));
    STATUS(cudaGraphMemsetNodeSetParams(kernel, &sevens));
    STATUS(cudaGraphChildGraphNodeGetGraph(kernel, &inner));
    STATUS(cudaGraphDestroy(inner));
}

CASE(graph_edges) {
    int* number = device_array(1);
    cudaGraph_t graph = new_graph();
    Nodes all;
    for (int digit = 1; digit <= 4; ++digit)
        all.push_back(kernel_node(graph, {}, append, number, digit));
    Nodes from{all[3], all[1], all[2], all[3]};
    Nodes to{all[1], all[2], all[0], all[0]};
    STATUS(cudaGraphAddDependencies(graph, from.data(), to.data(), NO_EDGE_DATA 4));
    VALUE(result_of(instantiated(graph), number));
    cudaGraphNode_t first[6], second[6];
    std::size_t count = 6;
    STATUS(cudaGraphGetEdges(graph, first, second, NO_EDGE_DATA & count));
    VALUE(count);
    show_nodes("from", all, first, 6);
    show_nodes("to", all, second, 6);
    count = 2;
    STATUS(cudaGraphGetRootNodes(graph, first, &count));
    show_nodes("roots", all, first, 2);
    count = 3;
    STATUS(cudaGraphNodeGetDependencies(all[0], first, NO_EDGE_DATA & count));
    show_nodes("dependencies", all, first, 3);
    count = 1;
    STATUS(cudaGraphNodeGetDependentNodes(all[3], first, NO_EDGE_DATA & count));
    show_nodes("dependents", all, first, count);
    count = 0;
    STATUS(cudaGraphGetNodes(graph, first, &count));

    cudaGraph_t clone = nullptr;
    cudaGraphNode_t node = nullptr;
    STATUS(cudaGraphClone(&clone, graph));
    STATUS(cudaGraphNodeFindInClone(&node, all[2], clone));
    show_nodes("in the clone", nodes_of(clone), &node, 1);
    STATUS(cudaGraphNodeFindInClone(&node, all[2], new_graph()));
    STATUS(cudaGraphAddDependencies(graph, &all[3], &all[1], NO_EDGE_DATA 1));
    STATUS(cudaGraphAddDependencies(graph, &all[3], &all[3], NO_EDGE_DATA 1));
    STATUS(cudaGraphAddDependencies(clone, &all[3], &all[2], NO_EDGE_DATA 1));
    STATUS(cudaGraphAddDependencies(graph, nullptr, nullptr, NO_EDGE_DATA 0));
    STATUS(cudaGraphRemoveDependencies(graph, &all[0], &all[3], NO_EDGE_DATA 1));
    STATUS(cudaGraphAddDependencies(graph, &all[0], &all[1], NO_EDGE_DATA 1));
    cudaGraphExec_t executable = nullptr;
    cudaGraphInstantiateParams how{};
    STATUS(cudaGraphInstantiateWithParams(&executable, graph, &how));
    VALUE(how.result_out);
    STATUS(cudaGraphRemoveDependencies(graph, &all[2], &all[0], NO_EDGE_DATA 1));
    VALUE(result_of(instantiated(graph), number));
    STATUS(cudaGraphDestroyNode(all[2]));
    STATUS(cudaGraphNodeFindInClone(&node, all[1], clone));
    VALUE(result_of(instantiated(graph), number));
    VALUE(result_of(instantiated(clone), number));
    VALUE(result_of(instantiated(new_graph()), number));
}

CASE(graph_bad_nodes) {
    int* number = device_array(1);
    int host = 0;
    cudaGraph_t graph = new_graph();
    cudaGraph_t other = nullptr;
    cudaGraphNode_t node = nullptr;
    cudaGraphExec_t executable = nullptr;
    STATUS(cudaGraphCreate(&other, 1));
    const Nodes twice(2, empty_node(graph, {}));
    STATUS(cudaGraphAddEmptyNode(&node, graph, twice.data(), 2));
    STATUS(cudaGraphAddEmptyNode(&node, new_graph(), twice.data(), 1));
    STATUS(cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
    STATUS(cudaGraphAddEmptyNode(nullptr, graph, nullptr, 0));
    STATUS(cudaGraphAddEmptyNode(&node, nullptr, nullptr, 0));
    void* arguments[] = {&number, &host};
    cudaKernelNodeParams launch = one_thread_of(append, arguments);
    launch.blockDim = 2048;
    STATUS(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch));
    launch.blockDim = 0;
    STATUS(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch));
    launch = one_thread_of(append, nullptr);
    STATUS(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch));
    const cudaMemsetParams fills[] = {{number, 0, 0, 3, 1, 1},   {number, 0, 0, 4, 0, 1},
                                      {number, 0, 0, 4, 1, 0},   {number, 0, 0, 4, 1 << 24, 1},
                                      {number, 0, 256, 1, 1, 1}, {number, 1, 0, 4, 1, 1},
                                      {&host, 0, 0, 4, 1, 1}};
    for (const cudaMemsetParams& fill : fills) {
        STATUS(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
    }
    for (const std::size_t bytes : {0, 4, 1 << 24}) {
        STATUS(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, &host, number, bytes,
                                        cudaMemcpyDeviceToHost));
    }
    const cudaMemcpy3DParms no_copy{};
    STATUS(cudaGraphAddMemcpyNode(&node, graph, nullptr, 0, &no_copy));
    const cudaHostNodeParams no_function{};
    STATUS(cudaGraphAddHostNode(&node, graph, nullptr, 0, &no_function));
    graph = new_graph();
    for (const unsigned flags : {1, 2, 8, 9, 64})
        STATUS(cudaGraphInstantiateWithFlags(&executable, graph, flags));
    unsigned long long flags = 0;
    STATUS(cudaGraphExecGetFlags(instantiated(graph, 9), &flags));
    VALUE(flags);
    cudaGraphInstantiateParams how{cudaGraphInstantiateFlagUpload, new_stream()};
    STATUS(cudaGraphInstantiateWithParams(&executable, graph, &how));
    STATUS(cudaGraphExecGetFlags(executable, &flags));
    VALUE(flags);
}

void show_update(const char* title, cudaGraphExec_t executable, cudaGraph_t graph) {
    cudaGraphExecUpdateResultInfo info{};
    show_status(title, cudaGraphExecUpdate(executable, graph, &info));
    VALUE(info.result);
    show_nodes("  at", nodes_of(graph), Nodes{info.errorNode, info.errorFromNode}.data(), 2);
}

CASE(graph_updates) {
    int* number = device_array(8);
    const auto chain = [&](int first, int second) {
        cudaGraph_t graph = new_graph();
        kernel_node(graph, {kernel_node(graph, {}, append, number, first)}, append, number, second);
        return graph;
    };
    cudaGraph_t graph = chain(1, 2);
    const Nodes nodes = nodes_of(graph);
    cudaGraphExec_t executable = instantiated(graph);
    int digit = 7;
    void* arguments[] = {&number, &digit};
    cudaKernelNodeParams launch = one_thread_of(append, arguments);
    MUST(cudaGraphLaunch(executable, nullptr));
    STATUS(cudaGraphExecKernelNodeSetParams(executable, nodes[1], &launch));
    run_graph(executable);
    VALUE(first_of(number));
    VALUE(result_of(instantiated(graph), number));
    unsigned is_enabled = 9;
    STATUS(cudaGraphNodeSetEnabled(executable, nodes[0], 0));
    VALUE(result_of(executable, number));
    show_update("other values", executable, chain(3, 4));
    STATUS(cudaGraphNodeGetEnabled(executable, nodes[0], &is_enabled));
    VALUE(is_enabled);
    STATUS(cudaGraphNodeSetEnabled(executable, nodes[0], 1));
    VALUE(result_of(executable, number));
    launch = one_thread_of(add, arguments);
    STATUS(cudaGraphExecKernelNodeSetParams(executable, nodes[1], &launch));
    VALUE(result_of(executable, number));

    cudaGraph_t other = new_graph();
    cudaGraphNode_t last = kernel_node(other, {}, append, number, 5);
    show_update("fewer nodes", executable, other);
    cudaGraphNode_t first = kernel_node(other, {}, append, number, 6);
    show_update("no edge", executable, other);
    MUST(cudaGraphAddDependencies(other, &first, &last, NO_EDGE_DATA 1));
    show_update("made in another order", executable, other);
    VALUE(result_of(executable, number));
    STATUS(cudaGraphExecKernelNodeSetParams(executable, last, &launch));
    STATUS(cudaGraphExecKernelNodeSetParams(executable, nodes[1], &launch));
    VALUE(result_of(executable, number));
    other = new_graph();
    host_node(other, {kernel_node(other, {}, append, number, 5)}, double_it, &digit);
    show_update("another type", executable, other);
    VALUE(result_of(executable, number));

    cudaGraph_t parent = new_graph();
    cudaGraphNode_t child = child_node(parent, {}, graph);
    executable = instantiated(parent);
    STATUS(cudaGraphExecChildGraphNodeSetParams(executable, child, chain(8, 9)));
    VALUE(result_of(executable, number));
    STATUS(cudaGraphExecChildGraphNodeSetParams(executable, child, other));
    STATUS(cudaGraphNodeSetEnabled(executable, child, 0));
    MUST(cudaGraphChildGraphNodeGetGraph(child, &other));
    STATUS(cudaGraphExecKernelNodeSetParams(executable, nodes_of(other)[1], &launch));
    VALUE(result_of(executable, number));
}

CASE(graph_updates_of_transfers) {
    int* values = device_array(8);
    int* host = pinned_array(8);
    int pageable = 0;
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t fill, rows, copy;
    cudaMemsetParams line{values, 0, 1, 4, 2, 1};
    cudaMemsetParams box{values + 4, 8, 1, 4, 1, 2};
    MUST(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &line));
    MUST(cudaGraphAddMemsetNode(&rows, graph, &fill, 1, &box));
    MUST(cudaGraphAddMemcpyNode1D(&copy, graph, &rows, 1, host, values, 4, cudaMemcpyDefault));
    cudaGraphNode_t call = host_node(graph, {copy}, double_it, host);
    cudaGraphExec_t executable = instantiated(graph);
    line.value = 3, line.width = 3, box.value = 4;
    STATUS(cudaGraphExecMemsetNodeSetParams(executable, fill, &line));
    STATUS(cudaGraphExecMemsetNodeSetParams(executable, rows, &box));
    STATUS(cudaGraphExecMemcpyNodeSetParams1D(executable, copy, host, values + 1, 16,
                                              cudaMemcpyDefault));
    const cudaHostNodeParams function{double_it, host + 1};
    STATUS(cudaGraphExecHostNodeSetParams(executable, call, &function));
    run_graph(executable);
    for (int i = 0; i < 4; ++i) VALUE(host[i]);
    STATUS(cudaGraphExecMemsetNodeSetParams(executable, copy, &line));
    STATUS(cudaGraphExecMemsetNodeSetParams(executable, fill, &box));
    box.width = 2;
    STATUS(cudaGraphExecMemsetNodeSetParams(executable, rows, &box));
    STATUS(
        cudaGraphExecMemcpyNodeSetParams1D(executable, copy, host, values, 0, cudaMemcpyDefault));
    STATUS(cudaGraphExecMemcpyNodeSetParams1D(executable, copy, values + 7, values, 4,
                                              cudaMemcpyDefault));
    STATUS(cudaGraphExecMemcpyNodeSetParams1D(executable, copy, &pageable, values, 4,
                                              cudaMemcpyDefault));
    STATUS(cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, copy, host, table, 4, 8,
                                                      cudaMemcpyDeviceToHost));
    STATUS(cudaGraphNodeSetEnabled(executable, call, 0));
    STATUS(cudaGraphNodeSetEnabled(executable, fill, 0));
    run_graph(executable);
    VALUE(host[0]);
    STATUS(cudaGraphMemcpyNodeSetParams1D(copy, values, host, 4, cudaMemcpyDefault));
    show_update("the other direction", executable, graph);
}

CASE(graph_events) {
    int* number = device_array(1);
    cudaStream_t one = new_stream(cudaStreamNonBlocking);
    cudaStream_t two = new_stream(cudaStreamNonBlocking);
    cudaEvent_t start = new_event();
    cudaEvent_t done = new_event();
    cudaGraph_t producer = new_graph();
    cudaGraph_t consumer = nullptr;
    cudaGraphNode_t before, after;
    STATUS(cudaGraphAddEventRecordNode(&before, producer, nullptr, 0, start));
    cudaGraphNode_t kernel = kernel_node(producer, {before}, append, number, 1);
    STATUS(cudaGraphAddEventRecordNode(&after, producer, &kernel, 1, start));
    STATUS(cudaGraphEventRecordNodeSetEvent(after, done));
    MUST(cudaStreamBeginCapture(two, kGlobal));
    STATUS(cudaStreamWaitEvent(two, done, cudaEventWaitExternal));
    append<<<1, 1, 0, two>>>(number, 2);
    STATUS(cudaEventRecordWithFlags(done, two, cudaEventRecordExternal));
    MUST(cudaStreamEndCapture(two, &consumer));
    for (cudaGraphNode_t node : nodes_of(consumer)) VALUE(type_of(node));
    cudaEvent_t event = nullptr;
    STATUS(cudaGraphEventWaitNodeGetEvent(nodes_of(consumer)[0], &event));
    VALUE(event == done);
    STATUS(cudaGraphEventWaitNodeGetEvent(after, &event));
    cudaGraphExec_t producing = instantiated(producer);
    STATUS(cudaGraphLaunch(producing, one));
    STATUS(cudaGraphLaunch(instantiated(consumer), two));
    STATUS(cudaEventSynchronize(done));
    float milliseconds = -1;
    STATUS(cudaEventElapsedTime(&milliseconds, start, done));
    VALUE(milliseconds >= 0);
    VALUE(first_of(number));
    event = new_event();
    STATUS(cudaGraphExecEventRecordNodeSetEvent(producing, after, event));
    MUST(cudaGraphLaunch(producing, one));
    MUST(cudaEventSynchronize(event));
    VALUE(first_of(number));
    STATUS(cudaEventRecordWithFlags(done, two, cudaEventRecordExternal));
    STATUS(cudaStreamWaitEvent(two, done, cudaEventWaitExternal));
    cudaGraphNode_t node = nullptr;
    STATUS(cudaGraphAddChildGraphNode(&node, new_graph(), nullptr, 0, producer));
}

CASE(graph_under_capture) {
    int* number = device_array(2);
    cudaStream_t stream = new_stream();
    cudaStreamCaptureStatus state{};
    cudaGraph_t graph = nullptr;
    cudaGraph_t ended = nullptr;
    const cudaGraphNode_t* last = nullptr;
    std::size_t count = 0;
    STATUS(cudaStreamUpdateCaptureDependencies(stream, nullptr, NO_EDGE_DATA 0, 0));
    MUST(cudaStreamBeginCapture(stream, kGlobal));
    append<<<1, 1, 0, stream>>>(number, 1);
    STATUS(cudaStreamGetCaptureInfo(stream, &state, nullptr, &graph, &last, NO_EDGE_DATA & count));
    show_nodes("last", nodes_of(graph), last, count);
    cudaGraphNode_t node = kernel_node(graph, Nodes(last, last + count), append, number, 2);
    STATUS(cudaStreamUpdateCaptureDependencies(stream, &node, NO_EDGE_DATA 1,
                                               cudaStreamAddCaptureDependencies));
    MUST(cudaStreamGetCaptureInfo(stream, &state, nullptr, &graph, &last, NO_EDGE_DATA & count));
    show_nodes("last", nodes_of(graph), last, count);
    append<<<1, 1, 0, stream>>>(number, 3);
    STATUS(cudaStreamUpdateCaptureDependencies(stream, nullptr, NO_EDGE_DATA 0,
                                               cudaStreamSetCaptureDependencies));
    MUST(cudaMemsetAsync(number + 1, 0, 4, stream));
    empty_node(graph, {});
    STATUS(cudaStreamUpdateCaptureDependencies(stream, &node, NO_EDGE_DATA 1, 2));
    STATUS(cudaStreamEndCapture(stream, &ended));
    VALUE(ended == graph);
    cudaKernelNodeParams launch{};
    STATUS(cudaGraphKernelNodeGetParams(nodes_of(graph)[0], &launch));
    VALUE(is_append(launch.func));
    cudaGraphExec_t executable = instantiated(graph);
    VALUE(result_of(executable, number));
    CAPTURED(cudaGraphLaunch(executable, stream));
    CAPTURED(cudaGraphUpload(executable, stream));
    CAPTURED(cudaGraphInstantiate(&executable, ended, 0));
    MUST(cudaStreamBeginCapture(stream, kGlobal));
    MUST(cudaStreamGetCaptureInfo(stream, &state, nullptr, &graph, &last, NO_EDGE_DATA & count));
    STATUS(cudaGraphClone(&ended, graph));
    STATUS(cudaGraphInstantiate(&executable, graph, 0));
    STATUS(cudaGraphDestroy(graph));
}

CASE(graph_user_objects) {
    static std::atomic<int> destroyed{0};
    // CUDA calls the destructor on a thread of its own, a little later.
    const auto destroyed_soon = [](int expected) {
        for (int i = 0; i < 2000 && (i < 20 || destroyed != expected); ++i)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        return destroyed.load();
    };
    const cudaHostFn_t destroy = [](void* count) { ++*static_cast<std::atomic<int>*>(count); };
    cudaUserObject_t object = nullptr;
    STATUS(cudaUserObjectCreate(&object, &destroyed, destroy, 1, 0));
    STATUS(cudaUserObjectCreate(&object, &destroyed, destroy, 0, cudaUserObjectNoDestructorSync));
    STATUS(cudaUserObjectCreate(&object, &destroyed, destroy, 1, cudaUserObjectNoDestructorSync));
    STATUS(cudaUserObjectRetain(object, 0));
    STATUS(cudaUserObjectRetain(object, 2));
    STATUS(cudaUserObjectRelease(object, 2));
    VALUE(destroyed_soon(0));
    STATUS(cudaUserObjectRelease(object, 1));
    VALUE(destroyed_soon(1));
    MUST(cudaUserObjectCreate(&object, &destroyed, destroy, 1, cudaUserObjectNoDestructorSync));
    cudaGraph_t graph = new_graph();
    cudaGraph_t clone = nullptr;
    empty_node(graph, {});
    STATUS(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
    STATUS(cudaGraphRetainUserObject(graph, object, 2, 0));
    STATUS(cudaGraphReleaseUserObject(graph, object, 2));
    MUST(cudaGraphClone(&clone, graph));
    MUST(cudaGraphDestroy(graph));
    cudaGraphExec_t executable = instantiated(clone);
    MUST(cudaGraphDestroy(clone));
    run_graph(executable);
    VALUE(destroyed_soon(1));
    MUST(cudaGraphExecDestroy(executable));
    MUST(cudaDeviceSynchronize());
    VALUE(destroyed_soon(2));
}

CASE(graph_by_the_driver) {
    int* number = device_array(2);
    int* host = pinned_array(2);
    CUcontext context = nullptr;
    CUgraph graph = nullptr;
    CUgraphExec executable = nullptr;
    CUgraphNode fill, kernel, copy, call;
    MUST(cuCtxGetCurrent(&context));
    STATUS(cuGraphCreate(&graph, 0));
    const CUDA_MEMSET_NODE_PARAMS threes{reinterpret_cast<CUdeviceptr>(number), 0, 3, 4, 2, 1};
    STATUS(cuGraphAddMemsetNode(&fill, graph, nullptr, 0, &threes, context));
    int digit = 4;
    void* arguments[] = {&number, &digit};
    CUDA_KERNEL_NODE_PARAMS launch{nullptr, 1, 1, 1, 1, 1, 1, 0, arguments};
    MUST(cudaGetFuncBySymbol(&launch.func, reinterpret_cast<void*>(append)));
    STATUS(cuGraphAddKernelNode(&kernel, graph, &fill, 1, &launch));
    CUDA_MEMCPY3D down{};
    down.srcMemoryType = CU_MEMORYTYPE_DEVICE, down.srcDevice = threes.dst;
    down.dstMemoryType = CU_MEMORYTYPE_HOST, down.dstHost = host;
    down.WidthInBytes = 8, down.Height = 1, down.Depth = 1;
    STATUS(cuGraphAddMemcpyNode(&copy, graph, &kernel, 1, &down, context));
    const CUDA_HOST_NODE_PARAMS function{double_it, host + 1};
    STATUS(cuGraphAddHostNode(&call, graph, nullptr, 0, &function));
    STATUS(cuGraphAddDependencies(graph, &copy, &call, NO_EDGE_DATA 1));
    STATUS(cuGraphAddDependencies(graph, &copy, &call, NO_EDGE_DATA 1));
    STATUS(cuGraphInstantiate(&executable, graph, 0));
    STATUS(cuGraphLaunch(executable, nullptr));
    MUST(cuStreamSynchronize(nullptr));
    VALUE(host[0] * 100 + host[1]);
    digit = 5;
    STATUS(cuGraphExecKernelNodeSetParams(executable, kernel, &launch));
    run_graph(executable);
    VALUE(host[0] * 100 + host[1]);
    CUDA_KERNEL_NODE_PARAMS seen{};
    STATUS(cuGraphKernelNodeGetParams(kernel, &seen));
    VALUE(seen.func == launch.func && *static_cast<int*>(seen.kernelParams[1]) == 4);
    STATUS(cuGraphExecDestroy(executable));
    STATUS(cuGraphDestroy(graph));
    CUstream stream = new_stream();
    STATUS(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    MUST(cuLaunchKernel(launch.func, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr));
    STATUS(cuStreamEndCapture(stream, &graph));
    VALUE(result_of(instantiated(graph), number));
}
