// Failed calls: ignored, and handled.

CASE(ignored_allocation) {
    int* values = nullptr;
    cudaMalloc(&values, kHuge);  // error: api
}

CASE(ignored_in_a_loop) {
    for (int device = 1; device < 100; ++device) {
        cudaSetDevice(device);  // error: api
    }
}

CASE(ignored_by_a_cast) {
    (void)cudaSetDevice(5);  // error: api
    std::puts("on we go");
}

__attribute__((noinline)) cudaError_t choose(int device) { return cudaSetDevice(device); }

CASE(ignored_although_the_next_call_is_checked) {
    cudaSetDevice(5);  // error: api
    MUST(cudaDeviceSynchronize());
}

CASE(ignored_although_another_thread_asks) {
    cudaSetDevice(5);  // error: api
    std::thread([] { MUST(cudaGetLastError()); }).join();
}

CASE(ignored_although_a_later_thread_asks) {
    std::thread([] {
        cudaSetDevice(5);  // error: api
        std::puts("on we go");
    }).join();
    // One of these is likely to get the memory of the thread that has ended.
    for (int i = 0; i < 16; ++i) std::thread([] { MUST(cudaGetLastError()); }).join();
}

CASE(ignored_although_a_library_clears_it) {
    cudaSetDevice(5);  // error: api
    clear_as_a_library_does();
}

CASE(ignored_in_the_driver) {
    CUdevice device = 0;
    cuDeviceGet(&device, 0);  // error: api
}

CASE(ignored_before_a_crash) {
    int* values = nullptr;
    cudaMalloc(&values, kHuge);  // error: api
    seen = *values;              // error: bad-pointer
}

CASE(handled_by_a_test) {
    if (cudaSetDevice(5) == cudaSuccess) std::abort();
}

CASE(handled_later) {
    const cudaError_t status = cudaSetDevice(5);
    std::puts("first something else");
    if (status == cudaSuccess) std::abort();
}

CASE(handled_by_a_caller) {
    if (choose(5) == cudaSuccess) std::abort();
}

CASE(handled_by_the_last_error) {
    int* values = nullptr;
    cudaMalloc(&values, kHuge);
    if (cudaGetLastError() != cudaErrorMemoryAllocation) std::abort();
    cudaSetDevice(5);
    if (cudaPeekAtLastError() != cudaErrorInvalidDevice) std::abort();
}

CASE(handled_by_printing) { std::puts(cudaGetErrorString(cudaSetDevice(5))); }

CASE(handled_by_giving_up) { MUST(cudaSetDevice(5)); }

CASE(handled_by_a_smaller_allocation) {
    int* values = nullptr;
    for (std::size_t bytes = kHuge; cudaMalloc(&values, bytes) != cudaSuccess;) bytes /= 64;
}

CASE(handled_by_looking_at_the_pointer) {
    int* values = nullptr;
    for (std::size_t bytes = kHuge; values == nullptr; bytes /= 64) cudaMalloc(&values, bytes);
}

CASE(freed_after_a_reset) {
    int* values = device_array(1);
    MUST(cudaDeviceReset());
    cudaFree(values);  // warning: use-after-free
}

CASE(launch_ignored) {
    produce<<<1, 2048>>>(device_array(2048));  // error: launch
}

CASE(launch_of_nothing) {
    produce<<<0, kCount>>>(device_array(kCount));  // error: launch
    MUST(cudaDeviceSynchronize());
}

CASE(launch_checked_and_fatal) {
    produce<<<1, kCount, 1 << 20>>>(device_array(kCount));  // error: launch
    MUST(cudaGetLastError());
}

CASE(launch_provoked) {
    produce<<<1, 2048>>>(device_array(2048));  // warning: launch
    if (cudaGetLastError() == cudaSuccess) std::abort();
}

CASE(destroyed_stream) {
    cudaStream_t stream = new_stream();
    MUST(cudaStreamDestroy(stream));
    produce<<<1, kCount, 0, stream>>>(device_array(kCount));  // error: api
}

CASE(drivers_callback_in_a_capture) {
    cudaStream_t stream = new_stream();
    const CUstreamCallback callback = [](CUstream, CUresult, void*) {};
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    MUST(cuStreamAddCallback(stream, callback, nullptr, 0));  // error: api
}

CASE(time_asked_too_soon) {
    cudaEvent_t start = new_event();
    cudaEvent_t end = new_event();
    int* values = device_array(kCount);
    float time = 0;
    MUST(cudaEventRecord(start));
    produce<<<1, kCount>>>(values);
    MUST(cudaEventRecord(end));
    cudaEventElapsedTime(&time, start, end);  // error: stream-order
}

CASE(time_asked_too_soon_in_an_idle_stream) {
    cudaEvent_t start = new_event();
    cudaEvent_t end = new_event();
    float time = 0;
    MUST(cudaEventRecord(start));
    first_of(device_array(1));
    MUST(cudaEventElapsedTime(&time, start, start));
    MUST(cudaEventRecord(end));
    cudaEventElapsedTime(&time, start, end);  // error: stream-order
}

CASE(queries_first_say_not_ready) {
    cudaStream_t stream = new_stream();
    cudaEvent_t done = new_event();
    int* values = managed_array(kCount);
    MUST(cudaStreamQuery(stream));
    produce<<<1, kCount, 0, stream>>>(values);
    MUST(cudaEventRecord(done, stream));
    MUST(cudaStreamQuery(stream) != cudaErrorNotReady);
    MUST(cudaEventQuery(done) != cudaErrorNotReady);
    MUST(cudaGetLastError());
    while (cudaStreamQuery(stream) == cudaErrorNotReady) produce<<<1, kCount, 0, stream>>>(values);
    MUST(cudaEventQuery(done));
    seen = values[0];
}

CASE(one_query_is_no_wait) {
    int* values = managed_array(kCount);
    produce<<<1, kCount>>>(values);  // error: stream-order
    if (cudaStreamQuery(nullptr) == cudaErrorNotReady) seen = 1;
    seen = values[0];  // error: stream-order
}

CASE(time_polled) {
    cudaEvent_t end = new_event();
    float time = 0;
    produce<<<1, kCount>>>(device_array(kCount));
    MUST(cudaEventRecord(end));
    while (cudaEventElapsedTime(&time, end, end) == cudaErrorNotReady) continue;
}

CASE(unsupported_function) {
    MUST(cudaFreeMipmappedArray(nullptr));  // error: unsupported
}

CASE(unsupported_flag_in_the_driver) {
    CUgraph graph = new_graph();
    CUgraphNode node = nullptr;
    CUDA_MEM_ALLOC_NODE_PARAMS on_host{{CU_MEM_ALLOCATION_TYPE_PINNED}};
    on_host.poolProps.location.type = static_cast<CUmemLocationType>(2);
    MUST(cuGraphAddMemAllocNode(&node, graph, nullptr, 0, &on_host));  // error: unsupported
}

__global__ void greet() { printf("hello\n"); }

CASE(output_lost) {
    greet<<<1, 1>>>();  // warning: stream-order
    std::exit(0);
}
