// Graphs that are built node by node.
#include <random>

#include "../graph_builder.cuh"

// Adds a copy of one int. As a macro, it leaves its line in the node.
#define COPY_NODE(graph, after, to, from)                                                 \
    [&](const Nodes& nodes) {                                                             \
        cudaGraphNode_t node = nullptr;                                                   \
        MUST(cudaGraphAddMemcpyNode1D(&node, graph, nodes.data(), nodes.size(), to, from, \
                                      sizeof(int), cudaMemcpyDefault));                   \
        return node;                                                                      \
    }(after)

CASE(graph_lacks_an_edge) {
    int* values = device_array(2);
    cudaGraph_t graph = new_graph();
    kernel_node(graph, {}, append, values, 1);
    COPY_NODE(graph, Nodes{}, values + 1, values);  // error: stream-order
    run_graph(instantiated(graph));
}

CASE(graph_lacks_an_edge_to_a_child) {
    int* values = device_array(2);
    cudaGraph_t graph = new_graph();
    cudaGraph_t child = new_graph();
    kernel_node(child, {}, append, values, 1);
    const Nodes root{empty_node(graph, {})};
    child_node(graph, root, child);
    COPY_NODE(graph, root, values + 1, values);  // error: stream-order
    run_graph(instantiated(graph));
}

CASE(graph_keeps_the_edges_of_a_disabled_node) {
    int* values = device_array(2);
    cudaGraph_t graph = new_graph();
    const Nodes middle{
        kernel_node(graph, {kernel_node(graph, {}, append, values, 1)}, append, values, 2)};
    COPY_NODE(graph, middle, values + 1, values);
    cudaGraphExec_t executable = instantiated(graph);
    MUST(cudaGraphNodeSetEnabled(executable, middle[0], 0));
    run_graph(executable);
    MUST(first_of(values + 1) != 1);
}

CASE(graph_event_node_comes_too_early) {
    int* values = device_array(2);
    cudaEvent_t event = new_event();
    cudaStream_t other = new_stream();
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t record = nullptr;
    MUST(cudaGraphAddEventRecordNode(&record, graph, nullptr, 0, event));
    COPY_NODE(graph, Nodes{record}, values + 1, values);  // error: stream-order
    MUST(cudaGraphLaunch(instantiated(graph), new_stream()));
    MUST(cudaStreamWaitEvent(other, event));
    append<<<1, 1, 0, other>>>(values, 1);
}

CASE(graph_has_a_cycle) {
    cudaGraph_t graph = new_graph();
    cudaGraphExec_t executable = nullptr;
    cudaGraphNode_t first = empty_node(graph, {});
    cudaGraphNode_t second = empty_node(graph, {first});
    MUST(cudaGraphAddDependencies(graph, &second, &first, NO_EDGE_DATA 1));
    cudaGraphInstantiate(&executable, graph, 0);  // error: api
}

CASE(graph_node_is_gone) {
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t node = empty_node(graph, {});
    MUST(cudaGraphDestroy(graph));
    cudaGraphDestroyNode(node);  // error: api
}

CASE(graph_memory_is_used_before_the_launch) {
    const GraphMemory memory(new_graph(), {});
    cudaMemset(memory.pointer, 0, sizeof(int));  // error: use-after-free
}

CASE(graph_memory_is_used_after_its_free_node) {
    cudaGraph_t graph = new_graph();
    int* result = device_array(1);
    const GraphMemory memory(graph, {});
    const Nodes freed{free_node(graph, {memory.cleared}, memory.pointer)};
    COPY_NODE(graph, freed, result, memory.pointer);  // error: use-after-free
    run_graph(instantiated(graph));
}

__global__ void clear_graph_memory(int* value);

CASE(graph_memory_is_used_after_the_launch) {
    cudaGraph_t graph = new_graph();
    const GraphMemory memory(graph, {});
    free_node(graph, {memory.cleared}, memory.pointer);
    run_graph(instantiated(graph));
    clear_graph_memory<<<1, 1>>>(memory.pointer);
}

__global__ void clear_graph_memory(int* value) { *value = 0; }  // error: use-after-free

CASE(graph_memory_is_used_beside_its_allocation_node) {
    cudaGraph_t graph = new_graph();
    int* source = device_array(1);
    const GraphMemory memory(graph, {}, 2 * sizeof(int));
    COPY_NODE(graph, Nodes{}, memory.pointer + 1, source);  // error: stream-order
    run_graph(instantiated(graph));
}

CASE(graph_memory_is_used_beside_its_free_node) {
    cudaGraph_t graph = new_graph();
    int* result = device_array(1);
    const GraphMemory memory(graph, {});
    COPY_NODE(graph, Nodes{memory.cleared}, result, memory.pointer);  // error: stream-order
    free_node(graph, {memory.cleared}, memory.pointer);
    run_graph(instantiated(graph));
}

CASE(graph_memory_is_fresh_at_each_launch) {
    cudaGraph_t graph = new_graph();
    int* pointer = GraphMemory(graph, {}, 2 * sizeof(int)).pointer + 1;
    cudaGraphExec_t executable = instantiated(graph, cudaGraphInstantiateFlagAutoFreeOnLaunch);
    run_graph(executable);
    MUST(cudaMemset(pointer, 0, sizeof(int)));
    run_graph(executable);
    append<<<1, 1>>>(pointer, 1);
    int host = 0;
    MUST(cudaMemcpy(&host, pointer, sizeof host, kOut));  // error: uninitialised
}

CASE(graph_memory_is_never_freed) {
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t node = nullptr;
    cudaMemAllocNodeParams wanted = device_bytes(4);
    MUST(cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &wanted));  // warning: leak
    cudaGraphExec_t executable = instantiated(graph);
    run_graph(executable);
    MUST(cudaGraphLaunch(executable, nullptr) == cudaSuccess);  // warning: api
    std::exit(0);
}

CASE(graph_memory_is_freed_while_the_launch_waits) {
    static std::atomic<bool> may_go_on{false};
    cudaGraph_t graph = new_graph();
    const cudaHostFn_t wait = [](void*) {
        while (!may_go_on) std::this_thread::yield();
    };
    const GraphMemory memory(graph, {host_node(graph, {}, wait, nullptr)});
    int* host = pinned_array(1);
    MUST(cudaGraphLaunch(instantiated(graph), nullptr));
    append<<<1, 1>>>(memory.pointer, 7);
    MUST(cudaMemcpyAsync(host, memory.pointer, sizeof(int), kOut));
    MUST(cudaFreeAsync(memory.pointer, nullptr));
    may_go_on = true;
    MUST(cudaDeviceSynchronize());
    MUST(*host != 7);
}

// Launches a graph whose node number N sets N bytes of its own, and prints each edge.
template <class Dependencies>
void launch_numbered_nodes(int count, Dependencies dependencies_of) {
    char* bytes = device_array<char>(count * count);
    cudaGraph_t graph = new_graph();
    Nodes nodes(count);
    for (int node = 0; node < count; ++node) {
        Nodes after;
        for (const int earlier : dependencies_of(node)) {
            after.push_back(nodes[earlier]);
            std::printf("%d %d\n", earlier + 1, node + 1);
        }
        const cudaMemsetParams fill{bytes + node * count, 0, 0, 1, node + 1U, 1};
        MUST(cudaGraphAddMemsetNode(&nodes[node], graph, after.data(), after.size(), &fill));
    }
    MUST(cudaGraphLaunch(instantiated(graph), new_stream()));
}

CASE(graph_of_random_edges) {
    std::mt19937 random(1);
    launch_numbered_nodes(300, [&](int node) {
        std::vector<int> after;
        for (int earlier = std::max(node - 6, 0); earlier < node; ++earlier) {
            if (random() % 5 < 2) after.push_back(earlier);
        }
        return after;
    });
}

CASE(graph_of_diamonds) {
    launch_numbered_nodes(300, [](int node) {
        if (node % 4 != 0) return std::vector<int>{node / 4 * 4};
        return node == 0 ? std::vector<int>{} : std::vector<int>{node - 1, node - 2, node - 3};
    });
}

CASE(graph_of_rungs) {
    launch_numbered_nodes(300, [](int node) {
        return node < 2 ? std::vector<int>{} : std::vector<int>{node / 2 * 2 - 2, node / 2 * 2 - 1};
    });
}

#if CUDART_VERSION >= 13000
CASE(graph_condition_is_never_set) {
    cudaGraph_t graph = new_graph();
    Condition condition = 0;
    MUST(cudaGraphConditionalHandleCreate(&condition, graph, 1, 0));  // error: uninitialised
    Conditional(graph, {}, condition, cudaGraphCondTypeWhile);
    run_graph(instantiated(graph));
}

CASE(graph_condition_lacks_an_edge) {
    cudaStream_t stream = new_stream();
    int* value = device_array(1);
    cudaGraph_t graph = new_graph();
    const Condition condition = new_condition(graph);
    MUST(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0,
                                       cudaStreamCaptureModeGlobal));
    decide<<<1, 1, 0, stream>>>(condition, value);  // error: stream-order
    MUST(cudaStreamEndCapture(stream, nullptr));
    Conditional(graph, {}, condition, cudaGraphCondTypeIf);
    run_graph(instantiated(graph));
}

CASE(graph_condition_is_set_outside_its_graph) {
    decide<<<1, 1>>>(new_condition(new_graph()), device_array(1));  // error: api
}

CASE(graph_body_lacks_an_edge) {
    int* values = device_array(2);
    cudaGraph_t graph = new_graph();
    cudaGraph_t body =
        Conditional(graph, {}, new_condition(graph, 1), cudaGraphCondTypeIf).bodies[0];
    kernel_node(body, {}, append, values, 1);
    COPY_NODE(body, Nodes{}, values + 1, values);  // error: stream-order
    run_graph(instantiated(graph));
}

CASE(graph_lacks_an_edge_from_a_body) {
    int* values = device_array(2);
    cudaGraph_t graph = new_graph();
    cudaGraph_t body =
        Conditional(graph, {}, new_condition(graph, 1), cudaGraphCondTypeIf).bodies[0];
    kernel_node(body, {}, append, values, 1);
    COPY_NODE(graph, Nodes{}, values + 1, values);  // error: stream-order
    run_graph(instantiated(graph));
}

// Each round has two branches, of which one is a child graph.
CASE(graph_loop_forks_and_joins) {
    constexpr int kRounds = 600;
    int* values = device_array(4);
    MUST(cudaMemcpy(values, &kRounds, sizeof(int), kIn));
    cudaGraph_t graph = new_graph();
    cudaGraph_t child = new_graph();
    const Condition condition = new_condition(graph, 1);
    const Conditional loop(graph, {}, condition, cudaGraphCondTypeWhile);
    COPY_NODE(child, Nodes{}, values + 1, values);
    COPY_NODE(child, Nodes{}, values + 2, values);
    cudaGraph_t body = loop.bodies[0];
    const Nodes readers{child_node(body, {}, child), COPY_NODE(body, Nodes{}, values + 3, values)};
    kernel_node(body, readers, count_down, condition, values);
    kernel_node(graph, {loop.node}, append, values + 2, 5);
    run_graph(instantiated(graph));
    MUST(first_of(values + 2) != 15);
}
#endif
