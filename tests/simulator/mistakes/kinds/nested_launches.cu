// Kernels that launch kernels.
#include "../cases.cuh"

DeviceArray<int> zeros(size_t size) { return DeviceArray<int>(size, 0); }

__device__ cudaStream_t tail_if(bool is_tail) { return is_tail ? cudaStreamTailLaunch : nullptr; }

__global__ void nothing() {}

__global__ void store_one(int* place) { *place = 1; }

template <bool kFixed>
__global__ void lend(int* global, bool is_shared) {
    __shared__ int shared;
    int local = 0;
    int* volatile place = kFixed ? global : is_shared ? &shared : &local;
    store_one<<<1, 1>>>(place);  // FAULT
}
// CURE: A local variable belongs to one thread
MISTAKE(child_given_local_memory, bad_pointer, error) { lend<kFixed><<<1, 1>>>(zeros(1), false); }

struct View {
    int count;
    int* values;
};
__global__ void clear(View view) { view.values[threadIdx.x] = view.count; }
template <bool kFixed>
__global__ void lend_tile(int* global) {
    __shared__ int tile[32];
    int* volatile place = kFixed ? global : tile;
    clear<<<1, 32>>>({32, place});  // FAULT
}
// CURE: Shared memory belongs to one block
MISTAKE(child_given_shared_memory, bad_pointer, error) { lend_tile<kFixed><<<1, 1>>>(zeros(32)); }

__global__ void compute(int* values) {
    values[threadIdx.x] = threadIdx.x + 1;  // FAULT
}
__global__ void take_result(const int* values, int* result) { *result = values[5]; }
template <bool kFixed>
__global__ void read_result(int* values, int* result) {
    if (threadIdx.x == 0) compute<<<1, 32>>>(values);
    __syncthreads();
    if (threadIdx.x != 40) return;
    if (kFixed) {
        take_result<<<1, 1, 0, cudaStreamTailLaunch>>>(values, result);
    } else {
        *result = values[5];  // FAULT
    }
}
// CURE: A parent cannot wait for its children
MISTAKE(parent_reads_result, race, error) { read_result<kFixed><<<1, 64>>>(zeros(32), zeros(1)); }

__global__ void read_factor(const int* factor, int* result) {
    *result = *factor;  // FAULT
}
__global__ void pass_on(const int* factor, int* result) { read_factor<<<1, 1>>>(factor, result); }
template <bool kFixed>
__global__ void write_late(int* factor, int* result) {
    if (kFixed) *factor = 3;
    pass_on<<<1, 1>>>(factor, result);
    if (!kFixed) *factor = 3;  // FAULT
}
// CURE: Write before the launch
MISTAKE(write_after_launching_a_grandchild, race, error) {
    write_late<kFixed><<<1, 1>>>(zeros(1), zeros(1));
}

__global__ void add_up(const int* values, int* sum) {
    atomicAdd(sum, values[threadIdx.x]);  // FAULT
}
template <bool kFixed>
__global__ void launch_early(int* values, int* sum) {
    values[threadIdx.x] = threadIdx.x;  // FAULT
    if (kFixed) __syncwarp();
    if (threadIdx.x == 31) add_up<<<1, 32>>>(values, sum);
}
// CURE: __syncthreads() before the launch
MISTAKE(no_barrier_before_launch, race, error) {
    launch_early<kFixed><<<1, 32>>>(zeros(32), zeros(1));
}

__global__ void add_up_blocks(const int* values, int* sum) {
    atomicAdd(sum, values[threadIdx.x]);  // FAULT
}
template <bool kFixed>
__global__ void launch_from_first_block(int* values, int* sum) {
    values[global_thread()] = 1;  // FAULT
    if (global_thread() == 0) add_up_blocks<<<1, 128, 0, tail_if(kFixed)>>>(values, sum);
}
// CURE: other blocks of its parent
MISTAKE(child_reads_other_blocks, race, error) {
    launch_from_first_block<kFixed><<<4, 32>>>(zeros(128), zeros(1));
}

__global__ void add_up_parts(const int* parts, int* sum) {
    atomicAdd(sum, parts[threadIdx.x]);  // FAULT
}
template <bool kFixed>
__global__ void count_blocks(int* parts, int* finished, int* sum) {
    parts[global_thread()] = 1;  // FAULT
    if (kFixed) __threadfence();
    if (atomicAdd(finished, 1) == 255) add_up_parts<<<1, 256>>>(parts, sum);
}
// CURE: __threadfence() before the counter
MISTAKE(counter_without_fence, race, error) {
    count_blocks<kFixed><<<4, 64>>>(zeros(256), zeros(1), zeros(1));
}

__global__ void increment(char* values) {
    ++values[threadIdx.x];  // FAULT
}
__global__ void share_out(char* values, int count) {
    increment<<<1, count>>>(values + 3 * blockIdx.x);
}
// CURE: Give each child its own elements
MISTAKE(children_overlap_by_a_byte, race, error) {
    share_out<<<20, 1>>>(DeviceArray<char>(64, 0), kFixed ? 3 : 4);
}

__global__ void set_mark(int* mark) {
    *mark = 1;  // FAULT
}
__global__ void mark_twice(int* marks, int stride) {
    set_mark<<<1, 1>>>(marks + blockIdx.x * stride);
}
// CURE: Let one of them store it
MISTAKE(children_store_one_value, race, warning) { mark_twice<<<2, 1>>>(zeros(2), kFixed ? 1 : 0); }

__global__ void look(const int* value, int* seen) {
    *seen = *value;  // FAULT
}
__global__ void overwrite(int* value) {
    *value = 5;  // FAULT
}
// The writer comes after each reader but the second, and after the first by way of two events.
template <bool kFixed>
__global__ void join_readers(int* value, int* seen) {
    cudaStream_t streams[4];
    cudaEvent_t event;
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    for (int i = 0; i < 4; ++i) {
        cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking);
        look<<<1, 1, 0, streams[i]>>>(value, seen + i);
    }
    const auto order = [&](int earlier, int later) {
        cudaEventRecord(event, streams[earlier]);
        cudaStreamWaitEvent(streams[later], event, 0);
    };
    if (kFixed) order(1, 0);
    order(0, 2);
    if (!kFixed) order(1, 0);
    order(2, 3);
    overwrite<<<1, 1, 0, streams[3]>>>(value);
}
// CURE: join their streams with an event
MISTAKE(event_recorded_too_early, race, error) {
    join_readers<kFixed><<<1, 1>>>(zeros(1), zeros(4));
}

__global__ void bump(int* values) {
    ++values[threadIdx.x];  // FAULT
}
template <bool kFixed>
__global__ void set_beside(int* values) {
    cudaMemsetAsync(values, 0, 64, kFixed ? nullptr : cudaStreamPerThread);  // FAULT
    bump<<<1, 16>>>(values);
}
MISTAKE(fill_in_another_stream, race, error) { set_beside<kFixed><<<1, 1>>>(zeros(16)); }

__global__ void launch_rounded_down(int count) {
    nothing<<<count / 256, 256>>>();  // FAULT
}
MISTAKE(child_with_no_blocks, launch, error) { launch_rounded_down<<<1, 1>>>(kFixed ? 256 : 100); }

__global__ void split(int depth, int deepest) {
    if (depth != deepest) split<<<1, 2>>>(depth + 2, deepest);  // FAULT
}
// CURE: Check that the recursion ends
MISTAKE(endless_recursion, launch, error) { split<<<1, 1>>>(0, kFixed ? 8 : 9); }

__global__ void repeat(int rounds) {
    if (rounds != 0) repeat<<<1, 1, 0, cudaStreamTailLaunch>>>(rounds - 2);  // FAULT
}
// CURE: Check that the recursion ends
MISTAKE(endless_tail_launches, hang, error) { repeat<<<1, 1>>>(kFixed ? 5000 : 5001); }

__global__ void launch_one_each() {
    nothing<<<1, 1>>>();  // FAULT
}
// CURE: cudaLimitDevRuntimePendingLaunchCount
MISTAKE(too_many_pending, launch, error) {
    if (kFixed) cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 2049);
    launch_one_each<<<683, 3>>>();
}

__global__ void launch_in_a_loop(int count) {
    for (int i = 0; i < count; ++i) nothing<<<1, 1>>>();  // FAULT
}
// CURE: as fast as they are launched
MISTAKE(long_loop_of_launches, launch, warning) {
    cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 100);
    launch_in_a_loop<<<1, 1>>>(kFixed ? 100 : 300);
}

template <bool kFixed>
__global__ void await_child(int* flag) {
    store_one<<<1, 1>>>(flag);
    while (!kFixed && atomicAdd(flag, 0) == 0) continue;  // FAULT
}
// CURE: need not start a child before its parent ends
MISTAKE(parent_waits_for_child, hang, error) { await_child<kFixed><<<1, 1>>>(zeros(1)); }

__global__ void launch_into(cudaStream_t stream) {
    nothing<<<1, 1, 0, stream>>>();  // FAULT
}
template <bool kFixed>
__global__ void hand_stream_down() {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    launch_into<<<1, 1>>>(kFixed ? nullptr : stream);
}
// CURE: streams and events of the host or of its parent
MISTAKE(stream_of_the_parent, api, error) { hand_stream_down<kFixed><<<1, 1>>>(); }

__global__ void copy_words(int* to, const int* from, size_t bytes) {
    cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice);  // FAULT
}
MISTAKE(long_copy_in_a_kernel, out_of_bounds, error) {
    copy_words<<<1, 1>>>(zeros(8), zeros(16), kFixed ? 32 : 33);
}

__global__ void set_boxes(char* bytes, int value) {
    cudaMemset2DAsync(bytes, 4, value, 2, 2);  // FAULT
    cudaMemcpy3DParms box{};
    box.srcPtr = {bytes, 2, 2, 2};
    box.dstPtr = {bytes + 8, 4, 4, 1};
    box.dstPos = {1, 0, 0};
    box.extent = {2, 1, 2};
    box.kind = cudaMemcpyDeviceToDevice;
    cudaMemcpy3DAsync(&box);
    cudaMemset3DAsync({bytes + 3, 4, 4, 2}, 0, {1, 1, 2});
}
// CURE: wrote zeros whatever the value
MISTAKE(fill_with_another_value, api, warning) {
    const char v = kFixed ? 0 : 7;
    const DeviceArray<char> bytes(16, 1);
    set_boxes<<<1, 1>>>(bytes, v);
    const std::vector<char> wanted{v, v, 1, 0, v, v, 1, 1, 1, v, v, 0, 1, v, v, 1};
    confirm(bytes.read() == wanted, "each box is in its place");
}

__global__ void use_scratch(int* scratch) {
    scratch[threadIdx.x] = 1;  // FAULT
}
__global__ void free_scratch(int* scratch) { cudaFree(scratch); }
template <bool kFixed>
__global__ void free_early() {
    int* scratch = nullptr;
    cudaMalloc(&scratch, 32 * sizeof(int));
    use_scratch<<<1, 32>>>(scratch);
    if (kFixed) {
        free_scratch<<<1, 1, 0, cudaStreamTailLaunch>>>(scratch);
    } else {
        cudaFree(scratch);
    }
}
MISTAKE(freed_before_the_child_runs, use_after_free, error) { free_early<kFixed><<<1, 1>>>(); }

__global__ void set_late(int* value) { store_one<<<1, 1>>>(value); }
MISTAKE(stream_races_with_a_child, stream_order, error) {
    const DeviceArray<int> value = zeros(1);
    cudaStream_t one, other;
    cudaStreamCreate(&one);
    cudaStreamCreate(&other);
    set_late<<<1, 1, 0, one>>>(value);                             // FAULT
    cudaMemsetAsync(value, 0, sizeof(int), kFixed ? one : other);  // FAULT
    cudaDeviceSynchronize();
    cudaStreamDestroy(one);
    cudaStreamDestroy(other);
}

__global__ void add_under_lock(int* lock, int* total) {
    while (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    ++*total;
    __threadfence();
    atomicExch(lock, 0);
}
__global__ void launch_lockers(int* lock, int* total) {
    add_under_lock<<<2, 1, 0, cudaStreamFireAndForget>>>(lock, total);
}
INNOCENT(children_share_a_lock) {
    const DeviceArray<int> total = zeros(1);
    launch_lockers<<<2, 4>>>(zeros(1), total);
    confirm(total.read()[0] == 16, "each added one");
}

__global__ void add_plainly(int* total, int term) { *total += term; }
__global__ void launch_in_turn(int* totals) {
    add_plainly<<<1, 1>>>(totals + blockIdx.x, threadIdx.x);
}
INNOCENT(a_blocks_stream_runs_one_at_a_time) {
    const DeviceArray<int> totals = zeros(2);
    launch_in_turn<<<2, 64>>>(totals);
    confirm(totals.read() == std::vector{2016, 2016}, "each added its own");
}

__global__ void await_word(volatile int* word) {
    while (*word == 0) continue;
}
__global__ void raise_word(volatile int* word) { *word = 1; }
__global__ void wait_in_a_child(int* word, int* done) {
    await_word<<<1, 1>>>(word);
    store_one<<<1, 1, 0, cudaStreamTailLaunch>>>(done);
}
INNOCENT(a_child_waits_for_another_stream) {
    const DeviceArray<int> word = zeros(1), done = zeros(1);
    cudaStream_t one, other;
    cudaStreamCreate(&one);
    cudaStreamCreate(&other);
    raise_word<<<1, 1>>>(zeros(1));
    cudaDeviceSynchronize();
    wait_in_a_child<<<1, 1, 0, one>>>(word, done);
    raise_word<<<1, 1, 0, other>>>(word);
    confirm(done.read()[0] == 1, "the tail ran");
    cudaStreamDestroy(one);
    cudaStreamDestroy(other);
}
