// Order between streams.

// Two streams and two arrays, with nothing in flight.
struct Pair {
    cudaStream_t first = new_stream();
    cudaStream_t second = new_stream();
    cudaEvent_t event = new_event();
    int* a = device_array(kCount);
    int* b = device_array(kCount);
};

CASE(read_after_write) {
    const Pair p;
    produce<<<1, kCount, 0, p.first>>>(p.a);      // error: stream-order
    twice<<<1, kCount, 0, p.second>>>(p.a, p.b);  // error: stream-order
}

CASE(write_after_read) {
    const Pair p;
    twice<<<1, kCount, 0, p.first>>>(p.a, p.b);  // error: stream-order
    MUST(cudaMemsetAsync(p.a, 0, 4, p.second));  // error: stream-order
}

CASE(event_recorded_too_early) {
    const Pair p;
    MUST(cudaEventRecord(p.event, p.first));
    produce<<<1, kCount, 0, p.first>>>(p.a);  // error: stream-order
    MUST(cudaStreamWaitEvent(p.second, p.event));
    twice<<<1, kCount, 0, p.second>>>(p.a, p.b);  // error: stream-order
}

CASE(default_stream_does_not_wait_for_non_blocking) {
    const Pair p;
    int host = 0;
    produce<<<1, kCount, 0, new_stream(cudaStreamNonBlocking)>>>(p.a);  // error: stream-order
    MUST(cudaMemcpy(&host, p.a, 4, kOut));                              // error: stream-order
}

CASE(missing_after_many_launches) {
    const Pair p;
    for (int i = 0; i < 200; ++i) produce<<<1, 1, 0, p.first>>>(p.a + i);  // error: stream-order
    twice<<<1, 1, 0, p.second>>>(p.a + 3, p.b);                            // error: stream-order
}

CASE(freed_while_another_stream_uses_it) {
    const Pair p;
    produce<<<1, kCount, 0, p.first>>>(p.a);  // error: stream-order
    MUST(cudaFreeAsync(p.a, p.second));       // error: stream-order
}

CASE(used_before_it_is_allocated) {
    const Pair p;
    int* values = nullptr;
    MUST(cudaMallocAsync(&values, kBytes, p.first));  // error: stream-order
    produce<<<1, kCount, 0, p.second>>>(values);      // error: stream-order
}

CASE(missing_inside_a_graph) {
    const Pair p;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    MUST(cudaStreamBeginCapture(p.first, cudaStreamCaptureModeGlobal));
    MUST(cudaEventRecord(p.event, p.first));
    MUST(cudaStreamWaitEvent(p.second, p.event));
    produce<<<1, kCount, 0, p.first>>>(p.a);      // error: stream-order
    twice<<<1, kCount, 0, p.second>>>(p.a, p.b);  // error: stream-order
    MUST(cudaEventRecord(p.event, p.second));
    MUST(cudaStreamWaitEvent(p.first, p.event));
    MUST(cudaStreamEndCapture(p.first, &graph));
    MUST(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    MUST(cudaGraphLaunch(executable, nullptr));
}

// Launches a graph of a host function and a kernel. During the function, another thread calls
// `meddle` with the executable graph, its stream, and a graph whose kernel writes elsewhere.
void launch_while_another_thread(void (*meddle)(cudaGraphExec_t, cudaStream_t, cudaGraph_t)) {
    static std::function<void()> during;
    const cudaHostFn_t wait_for_thread = [](void*) { std::thread(during).join(); };
    const Pair p;
    cudaGraph_t graphs[2] = {};
    for (int i = 0; i < 2; ++i) {
        MUST(cudaStreamBeginCapture(p.first, cudaStreamCaptureModeGlobal));
        MUST(cudaLaunchHostFunc(p.first, wait_for_thread, nullptr));
        produce<<<1, kCount, 0, p.first>>>(i == 0 ? p.a : p.b);
        MUST(cudaStreamEndCapture(p.first, &graphs[i]));
    }
    cudaGraphExec_t executable = nullptr;
    MUST(cudaGraphInstantiateWithFlags(&executable, graphs[0], 0));
    during = [&] { meddle(executable, p.first, graphs[1]); };
    MUST(cudaGraphLaunch(executable, p.first));
    MUST(cudaDeviceSynchronize());
    MUST(first_of(p.a) != 1);
}

CASE(graph_destroyed_in_flight) {
    launch_while_another_thread([](cudaGraphExec_t executable, cudaStream_t stream, cudaGraph_t) {
        MUST(cudaGraphExecDestroy(executable));
        MUST(cudaStreamDestroy(stream));
    });
}

CASE(graph_updated_in_flight) {
    launch_while_another_thread([](cudaGraphExec_t executable, cudaStream_t, cudaGraph_t other) {
        cudaGraphExecUpdateResultInfo result{};
        MUST(cudaGraphExecUpdate(executable, other, &result));
    });
}

CASE(ordered_by_a_chain_of_events) {
    const Pair p;
    cudaStream_t third = new_stream();
    produce<<<1, kCount, 0, p.first>>>(p.a);
    MUST(cudaEventRecord(p.event, p.first));
    MUST(cudaStreamWaitEvent(third, p.event));
    MUST(cudaEventRecord(p.event, third));
    MUST(cudaStreamWaitEvent(p.second, p.event));
    twice<<<1, kCount, 0, p.second>>>(p.a, p.b);
}

CASE(ordered_by_the_default_stream) {
    const Pair p;
    produce<<<1, kCount, 0, p.first>>>(p.a);
    MUST(cudaStreamDestroy(p.first));
    MUST(cudaEventRecord(p.event, nullptr));
    twice<<<1, kCount, 0, p.second>>>(p.a, p.b);
    MUST(first_of(p.b) != 2);
}

CASE(ordered_by_the_host) {
    const Pair p;
    int host = 0;
    produce<<<1, kCount, 0, p.first>>>(p.a);
    while (cudaStreamQuery(p.first) == cudaErrorNotReady) continue;
    twice<<<1, kCount, 0, p.second>>>(p.a, p.b);
    MUST(cudaFree(device_array(1)));
    produce<<<1, kCount, 0, p.first>>>(p.a);
    MUST(cudaMemcpyAsync(&host, p.a, 4, kOut, p.first));
    twice<<<1, kCount, 0, p.second>>>(p.a, p.b);
}

CASE(ordered_by_a_free) {
    const Pair p;
    int* spare = device_array(1);
    produce<<<1, kCount, 0, p.first>>>(p.a);
    MUST(cudaFree(spare));
    twice<<<1, kCount, 0, p.second>>>(p.a, p.b);
}

__global__ void every_other(const int* in, int* out) { out[2 * threadIdx.x] = *in; }
__global__ void count_up(int* total) { atomicAdd(total, 1); }

CASE(no_order_needed) {
    const Pair p;
    int* total = device_array(1);
    every_other<<<1, kCount / 2, 0, p.first>>>(p.a, p.b);
    every_other<<<1, kCount / 2, 0, p.second>>>(p.a, p.b + 1);
    count_up<<<1, 1, 0, p.first>>>(total);
    count_up<<<1, 1, 0, p.second>>>(total);
}

__global__ void count_up_by(int* counter_and_step) {
    atomicAdd(counter_and_step, counter_and_step[1]);
}

CASE(atomics_beside_plain_data) {
    const Pair p;
    count_up_by<<<1, 1, 0, p.first>>>(p.a);   // warning: stream-order
    count_up_by<<<1, 1, 0, p.second>>>(p.a);  // warning: stream-order
}

CASE(atomic_result_read_too_soon) {
    const Pair p;
    count_up_by<<<1, 1, 0, p.first>>>(p.a);  // error: stream-order
    twice<<<1, 1, 0, p.second>>>(p.a, p.b);  // error: stream-order
}

CASE(ring_of_buffers_runs_far_ahead) {
    const Pair p;
    cudaEvent_t consumed[4] = {new_event(), new_event(), new_event(), new_event()};
    for (int i = 0; i < 500; ++i) {
        MUST(cudaStreamWaitEvent(p.first, consumed[i % 4]));
        produce<<<1, 8, 0, p.first>>>(p.a + i % 4 * 8);
        MUST(cudaEventRecord(p.event, p.first));
        MUST(cudaStreamWaitEvent(p.second, p.event));
        twice<<<1, 8, 0, p.second>>>(p.a + i % 4 * 8, p.b);
        MUST(cudaEventRecord(consumed[i % 4], p.second));
    }
}

CASE(large_upload_still_landing) {
    const std::vector<int> host(1 << 16);
    int* values = device_array(host.size());
    cudaStream_t apart = new_stream(cudaStreamNonBlocking);
    MUST(cudaMemcpy(values, host.data(), host.size() * sizeof(int), kIn));  // error: stream-order
    produce<<<1, kCount, 0, apart>>>(values);                               // error: stream-order
}

CASE(small_upload_is_not_waited_for) {
    const Pair p;
    const std::vector<int> host(kCount);
    cudaStream_t apart = new_stream(cudaStreamNonBlocking);
    MUST(cudaMemcpy(p.a, host.data(), kBytes, kIn));  // warning: stream-order
    twice<<<1, kCount, 0, apart>>>(p.a, p.b);         // warning: stream-order
}

CASE(upload_is_waited_for) {
    const Pair p;
    const std::vector<int> host(kCount);
    cudaStream_t apart = new_stream(cudaStreamNonBlocking);
    produce<<<1, kCount>>>(p.b);
    MUST(cudaMemcpy(p.a, host.data(), kBytes, kIn));
    produce<<<1, kCount, 0, apart>>>(p.b);
    MUST(cudaStreamSynchronize(apart));
    twice<<<1, kCount, 0, p.first>>>(p.a, p.b);
    MUST(cudaMemcpy(p.a, pinned_array(kCount), kBytes, kIn));
    twice<<<1, kCount, 0, apart>>>(p.a, p.b);
}

CASE(plain_free_of_stream_ordered_memory) {
    cudaStream_t stream = new_stream();
    int *unused = nullptr, *finished = nullptr, *busy = nullptr;
    for (int** pointer : {&unused, &finished, &busy})
        MUST(cudaMallocAsync(pointer, kBytes, stream));
    MUST(cudaFree(unused));
    produce<<<1, kCount, 0, stream>>>(finished);
    MUST(cudaStreamSynchronize(stream));
    produce<<<1, kCount, 0, stream>>>(busy);  // error: stream-order
    MUST(cudaFree(finished));
    MUST(cudaFree(busy));  // error: stream-order
}

CASE(host_function_tells_another_thread) {
    static std::atomic<bool> has_arrived;
    const Pair p;
    int* host = pinned_array(kCount);
    std::thread reader([&] {
        while (!has_arrived) std::this_thread::yield();
        seen = host[0];
        produce<<<1, kCount, 0, p.second>>>(p.a);
    });
    MUST(cudaMemcpyAsync(host, p.a, kBytes, kOut, p.first));
    MUST(cudaLaunchHostFunc(
        p.first, [](void*) { has_arrived = true; }, nullptr));
    reader.join();
}

CASE(host_function_may_have_told_its_own_thread) {
    const Pair p;
    int* host = pinned_array(kCount);
    MUST(cudaMemcpyAsync(host, p.a, kBytes, kOut, p.first));
    MUST(cudaLaunchHostFunc(
        p.first, [](void*) {}, nullptr));
    seen = host[0];  // warning: stream-order
}

// A graph of one copy.
cudaGraphExec_t graph_of_copy(void* to, const void* from) {
    cudaStream_t stream = new_stream();
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    MUST(cudaMemcpyAsync(to, from, kBytes, cudaMemcpyDefault, stream));
    MUST(cudaStreamEndCapture(stream, &graph));
    MUST(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    return executable;
}

CASE(graph_reads_a_vector_that_is_gone) {
    std::vector<int> host(2 * kCount);
    cudaGraphExec_t upload = graph_of_copy(device_array(kCount), &host[kCount]);
    MUST(cudaGraphLaunch(upload, nullptr));
    MUST(cudaDeviceSynchronize());
    host = std::vector<int>(1);
    MUST(cudaGraphLaunch(upload, nullptr));  // error: use-after-free
}

__attribute__((noinline)) cudaGraphExec_t download_to_a_local() {
    int host[kCount];
    cudaGraphExec_t download = graph_of_copy(host, device_array(kCount));
    MUST(cudaGraphLaunch(download, nullptr));
    MUST(cudaDeviceSynchronize());
    return download;
}

CASE(graph_writes_an_array_that_is_gone) {
    MUST(cudaGraphLaunch(download_to_a_local(), nullptr));  // error: use-after-free
}

CASE(graph_is_not_launched_after_its_array_is_gone) { download_to_a_local(); }

CASE(copy_overlaps_itself) {
    int* values = device_array(kCount);
    const auto within = cudaMemcpyDeviceToDevice;
    MUST(cudaMemcpy(values, values, kBytes, within));
    MUST(cudaMemcpy(values + kCount / 2, values, kBytes / 2, within));
    MUST(cudaMemcpy2D(values + 1, 8, values, 8, 4, kCount / 2, within));
    MUST(cudaMemcpy(values + 1, values, kBytes - 4, within));  // error: api
}

CASE(event_recorded_twice) {
    const Pair p;
    cudaStream_t third = new_stream();
    produce<<<1, kCount, 0, p.first>>>(p.a);
    MUST(cudaEventRecord(p.event, p.first));   // error: stream-order
    MUST(cudaEventRecord(p.event, p.second));  // error: stream-order
    MUST(cudaStreamWaitEvent(third, p.event));
    twice<<<1, kCount, 0, third>>>(p.a, p.b);
}
