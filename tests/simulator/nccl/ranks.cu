// NCCL on three devices. Runs the case that its argument names. A sound case prints what is wrong.
// A faulty line ends in "// case: kind: words of the message".
#include <nccl.h>
#include <stdio.h>
#include <string.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>
#include <vector>

constexpr int kRanks = 3;
constexpr int n = 4;
constexpr int kBytes = 8 * n * kRanks;
const char* chosen;
std::atomic<int> checks;

// Rank r is on device kDevices[r], so that a mix-up of the two shows.
const int kDevices[kRanks] = {2, 0, 1};
ncclComm_t comms[kRanks];
cudaStream_t streams[kRanks];
float *in[kRanks], *out[kRanks];

bool is(const char* name) { return strcmp(chosen, name) == 0; }

__global__ void fill(float* x, float first) { x[threadIdx.x] = first + threadIdx.x; }

void fill_input(int r) {
    cudaSetDevice(kDevices[r]);
    fill<<<1, n * kRanks, 0, streams[r]>>>(in[r], 100 * r);
}

template <class Call>
void in_group(Call call) {
    ncclGroupStart();
    for (int r = 0; r < kRanks; ++r) call(r);
    ncclGroupEnd();
}

template <class Call>
void in_threads(Call call) {
    std::vector<std::thread> threads;
    for (int r = 0; r < kRanks; ++r) threads.emplace_back(call, r);
    for (std::thread& thread : threads) thread.join();
}

template <class T = float, class Expected>
void expect(const char* what, int r, const void* array, int count, Expected expected) {
    T got[n * kRanks];
    cudaMemcpyAsync(got, array, count * sizeof(T), cudaMemcpyDeviceToHost, streams[r]);
    cudaStreamSynchronize(streams[r]);
    ++checks;
    for (int i = 0; i < count; ++i) {
        const double value = static_cast<float>(got[i]);
        if (value != expected(i)) printf("%s: rank %d has %g at %d\n", what, r, value, i);
    }
}

int sum_at(int i) { return 300 + 3 * i; }

// `each` makes a call for the ranks that this thread has, and `all` does anything else for them.
template <class Each, class All>
void collectives(Each each, All all) {
    const auto check = [&](const char* what, int count, auto expected) {
        all([&](int r) { expect(what, r, out[r], count, [&](int i) { return expected(r, i); }); });
    };
    all(fill_input);
    each([](int r) { ncclAllReduce(in[r], out[r], n, ncclFloat, ncclSum, comms[r], streams[r]); });
    check("all-reduce", n, [](int, int i) { return sum_at(i); });
    each([](int r) {
        ncclBroadcast(r == 1 ? in[r] : nullptr, out[r], n, ncclFloat, 1, comms[r], streams[r]);
    });
    check("broadcast", n, [](int, int i) { return 100 + i; });
    each([](int r) {
        ncclReduce(in[r], r == 2 ? out[r] : nullptr, n, ncclFloat, ncclSum, 2, comms[r],
                   streams[r]);
    });
    check("reduce", n, [](int r, int i) { return r == 2 ? sum_at(i) : 100 + i; });
    each([](int r) { ncclAllGather(in[r], out[r], n, ncclFloat, comms[r], streams[r]); });
    check("all-gather", n * kRanks, [](int, int i) { return i / n * 100 + i % n; });
    each([](int r) {
        ncclReduceScatter(in[r], out[r], n, ncclFloat, ncclSum, comms[r], streams[r]);
    });
    check("reduce-scatter", n, [](int r, int i) { return sum_at(r * n + i); });
    each([](int r) {
        ncclGroupStart();
        for (int peer = 0; peer < kRanks; ++peer) {
            ncclRecv(out[r] + peer * n, n, ncclFloat, peer, comms[r], streams[r]);
            ncclSend(in[r] + peer * n, n, ncclFloat, peer, comms[r], streams[r]);
        }
        ncclGroupEnd();
    });
    check("all-to-all", n * kRanks, [](int r, int i) { return i / n * 100 + r * n + i % n; });
    each([](int r) {
        ncclReduceScatter(in[r], in[r] + r * n, n, ncclFloat, ncclMax, comms[r], streams[r]);
    });
    each([](int r) { ncclAllGather(in[r] + r * n, in[r], n, ncclFloat, comms[r], streams[r]); });
    each([](int r) { ncclBcast(in[r], n, ncclFloat, 0, comms[r], streams[r]); });
    all([](int r) { expect("in place", r, in[r], n * kRanks, [](int i) { return 200 + i; }); });
}

// The ranks hold 2, 3 and 7; or 2, -3 and 7, if the type has a sign.
template <class T>
void operations(ncclDataType_t type) {
    const float middle = std::is_unsigned_v<T> ? 3 : -3;
    const float values[] = {2, middle, 7};
    const float results[] = {9 + middle, 14 * middle, 7, std::min(2.0F, middle), (9 + middle) / 3};
    for (int r = 0; r < kRanks; ++r) {
        const T value = static_cast<T>(values[r]);
        cudaMemcpyAsync(in[r], &value, sizeof value, cudaMemcpyHostToDevice, streams[r]);
    }
    for (const ncclRedOp_t op : {ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg}) {
        in_group([&](int r) { ncclAllReduce(in[r], out[r], 1, type, op, comms[r], streams[r]); });
        // Thirds are rounded, so an average of real numbers is compared to a fiftieth.
        T got;
        cudaMemcpyAsync(&got, out[1], sizeof got, cudaMemcpyDeviceToHost, streams[1]);
        cudaStreamSynchronize(streams[1]);
        ++checks;
        if (!(std::abs(static_cast<float>(got) - results[op]) <= (op == ncclAvg ? 0.02 : 0)))
            printf("type %d, operation %d: %g\n", type, op, static_cast<float>(got));
    }
}

void types() {
    operations<int8_t>(ncclInt8);
    operations<uint8_t>(ncclUint8);
    operations<int32_t>(ncclInt32);
    operations<uint32_t>(ncclUint32);
    operations<int64_t>(ncclInt64);
    operations<uint64_t>(ncclUint64);
    operations<__half>(ncclHalf);
    operations<__nv_bfloat16>(ncclBfloat16);
    operations<float>(ncclFloat);
    operations<double>(ncclDouble);
}

void all_reduce(int r, cudaStream_t stream) {
    ncclAllReduce(in[r], out[r], n, ncclFloat, ncclSum, comms[r], stream);
}

// Rank 0 has its result, so the others have begun, and their earlier work is over.
void order() {
    float* pinned = nullptr;
    cudaMallocHost(&pinned, n * sizeof(float));
    cudaEvent_t first;
    cudaSetDevice(kDevices[0]);
    cudaEventCreate(&first);
    cudaMemcpyAsync(pinned, in[1], n * sizeof(float), cudaMemcpyDeviceToHost, streams[1]);
    cudaMemcpyAsync(out[2] + n, in[2], n * sizeof(float), cudaMemcpyDeviceToDevice, streams[2]);
    in_group([](int r) { all_reduce(r, streams[r]); });
    cudaMemcpyAsync(out[0] + n, out[2] + n, n * sizeof(float), cudaMemcpyDefault, streams[0]);
    cudaEventRecord(first, streams[0]);
    in_group([](int r) { all_reduce(r, streams[r]); });
    cudaEventSynchronize(first);
    if (pinned[1] != 101) printf("order: %g\n", pinned[1]);
    expect("order", 0, out[0] + n, n, [](int i) { return 200 + i; });
    cudaEventDestroy(first);
    cudaFreeHost(pinned);
}

void graphs() {
    cudaGraph_t captured[kRanks];
    cudaGraphExec_t executables[kRanks];
    for (int r = 0; r < kRanks; ++r)
        cudaStreamBeginCapture(streams[r], cudaStreamCaptureModeGlobal);
    in_group(
        [](int r) { ncclAllReduce(in[r], in[r], n, ncclFloat, ncclSum, comms[r], streams[r]); });
    for (int r = 0; r < kRanks; ++r) cudaStreamEndCapture(streams[r], captured + r);
    in_threads([&](int r) {
        cudaSetDevice(kDevices[r]);
        cudaGraphInstantiate(executables + r, captured[r], 0);
        for (int i = 0; i < 3; ++i) cudaGraphLaunch(executables[r], streams[r]);
        expect("graph", r, in[r], n, [](int i) { return 9 * sum_at(i); });
        cudaGraphExecDestroy(executables[r]);
        cudaGraphDestroy(captured[r]);
    });
}

// Ranks 2 and 0 become ranks 0 and 1 of a pair, and use their devices' default streams.
void split() {
    ncclComm_t pair[kRanks];
    in_group([&](int r) {
        cudaStreamSynchronize(streams[r]);
        ncclCommSplit(comms[r], r == 1 ? NCCL_SPLIT_NOCOLOR : 5, -r, pair + r, nullptr);
    });
    in_group([&](int r) {
        if (pair[r] != nullptr) ncclAllGather(in[r], out[r], 1, ncclFloat, pair[r], nullptr);
    });
    for (ncclComm_t comm : pair) ncclCommDestroy(comm);
    expect("split", 0, out[0], 2, [](int i) { return i == 0 ? 200 : 0; });
}

// Rank 0's first receive cannot end until its second has.
void relay() {
    in_threads([](int r) {
        if (r == 0) ncclGroupStart();
        if (r == 0) ncclRecv(out[0], n, ncclFloat, 1, comms[0], streams[0]);
        if (r != 2) ncclRecv(out[r] + n, n, ncclFloat, 2, comms[r], streams[r]);
        if (r == 0) ncclGroupEnd();
        if (r != 0) ncclSend(r == 1 ? out[1] + n : in[2], n, ncclFloat, 0, comms[r], streams[r]);
        if (r == 2) ncclSend(in[2] + n, n, ncclFloat, 1, comms[2], streams[2]);
    });
    expect("relay", 0, out[0], 2 * n, [](int i) { return 200 + (i + n) % (2 * n); });
}

void sound() {
    const auto for_all = [](auto call) {
        for (int r = 0; r < kRanks; ++r) call(r);
    };
    if (is("group")) collectives([](auto call) { in_group(call); }, for_all);
    if (is("threads")) {
        in_threads([](int r) {
            const auto own = [r](auto call) { call(r); };
            collectives(own, own);
        });
    }
    if (is("types")) types();
    if (is("order")) order();
    if (is("graphs")) graphs();
    if (is("split")) split();
    if (is("relay")) relay();
    if (is("abort")) {
        all_reduce(0, streams[0]);
        ncclCommAbort(std::exchange(comms[0], nullptr));
        expect("abort", 0, in[0], n, [](int i) { return i; });
    }
}

// clang-format off
void mistakes() {
    float host[n] = {};
    if (is("count")) in_group([](int r) { ncclAllReduce(in[r], out[r], n + r / 2, ncclFloat, ncclSum, comms[r], streams[r]); });  // count: api: on rank 2 has count = 5, where rank 0 has 4
    if (is("type")) in_group([](int r) { ncclAllGather(in[r], out[r], n, r ? ncclInt : ncclFloat, comms[r], streams[r]); });  // type: api: datatype = ncclInt32, where rank 0 has ncclFloat32
    if (is("op")) in_group([](int r) { ncclAllReduce(in[r], out[r], n, ncclFloat, r ? ncclMax : ncclSum, comms[r], streams[r]); });  // op: api: op = ncclMax
    if (is("root")) in_group([](int r) { ncclBcast(in[r], n, ncclFloat, r, comms[r], streams[r]); });  // root: api: root = 1, where rank 0 has 0
    if (is("kind")) in_group([](int r) { if (r == 0) return all_reduce(r, streams[r]); ncclAllGather(in[r], out[r], n, ncclFloat, comms[r], streams[r]); });  // kind: api: rank 1 calls ncclAllGather where rank 0 calls ncclAllReduce
    if (is("absent")) in_group([](int r) { if (r != 1) ncclAllGather(in[r], out[r], n, ncclFloat, comms[r], streams[r]); });  // absent: hang: on rank 0 waits for ever for rank 1, which does not call
    if (is("absent-thread")) in_threads([](int r) { if (r == 1) ncclBcast(in[r], n, ncclFloat, 1, comms[r], streams[r]); cudaStreamSynchronize(streams[r]); });  // absent-thread: hang: on rank 1 waits for ever for rank 0
    if (is("unreceived")) ncclSend(in[0], n, ncclFloat, 2, comms[0], streams[0]);  // unreceived: hang: ncclSend on rank 0 waits for ever for rank 2
    if (is("ring")) in_threads([](int r) { ncclSend(in[r], n, ncclFloat, (r + 1) % 3, comms[r], streams[r]); ncclRecv(out[r], n, ncclFloat, (r + 2) % 3, comms[r], streams[r]); });  // ring: hang: whose stream does not reach its part
    if (is("no-group")) for (int r = 0; r < kRanks; ++r) ncclBcast(in[r], n, ncclFloat, 0, comms[r], streams[r]);  // no-group: api: not in one group
    if (is("no-start")) ncclGroupEnd();  // no-start: api: no ncclGroupStart before it
    if (is("finalised")) for (int i = 0; i < 2; ++i) ncclCommFinalize(comms[0]);  // finalised: api: after its ncclCommFinalize
    if (is("open-group")) ncclGroupStart();  // open-group: leak: never ended
    if (is("host")) in_group([&](int r) { ncclAllReduce(r ? in[r] : host, out[r], n, ncclFloat, ncclSum, comms[r], streams[r]); });  // host: bad-pointer: host memory for `sendbuff`
    if (is("device")) in_group([](int r) { ncclBcast(in[r / 2], n, ncclFloat, 0, comms[r], streams[r]); });  // device: bad-pointer: runs on device 1, but is given
    if (is("stream")) ncclAllReduce(in[0], out[0], n, ncclFloat, ncclSum, comms[0], streams[1]);  // stream: api: stream
    if (is("small")) in_group([](int r) { ncclAllGather(in[r], out[r], 3 * n, ncclFloat, comms[r], streams[r]); });  // small: out-of-bounds: needs 144 bytes for `recvbuff`
    if (is("unwritten")) in_group([](int r) { ncclAllReduce(out[r], in[r], n, ncclFloat, ncclSum, comms[r], streams[r]); });  // unwritten: uninitialised: of `sendbuff`
    if (is("overlap")) in_group([](int r) { ncclAllGather(in[r], in[r], n, ncclFloat, comms[r], streams[r]); });  // overlap: race: over an input
    if (is("unordered")) in_group([](int r) { ncclAllReduce(in[r], out[r], n, ncclFloat, ncclSum, comms[r], nullptr); });  // unordered: stream-order: ncclAllReduce
    if (is("others-result")) {
        in_group([](int r) { all_reduce(r, streams[r]); });
        cudaMemcpyAsync(host, out[1], sizeof host, cudaMemcpyDeviceToHost, streams[0]);  // others-result: stream-order: ncclAllReduce
    }
    if (is("destroyed")) {
        const ncclComm_t old = std::exchange(comms[0], nullptr);
        ncclCommDestroy(old);
        ncclBcast(in[0], n, ncclFloat, 0, old, streams[0]);  // destroyed: api: NCCL communicator that was never created
    }
    ncclComm_t more[kRanks];
    ncclUniqueId id{};
    if (is("no-id")) ncclCommInitRank(more, 1, id, 0);  // no-id: api: did not make
    ncclGetUniqueId(&id);
    if (is("alone")) ncclCommInitRank(more, 2, id, 0);  // alone: hang: ncclCommInitRank on rank 0 waits for ever for rank 1
    if (is("leak")) ncclCommInitRank(more, 1, id, 0);  // leak: leak: NCCL communicator was never destroyed
    if (is("one-device")) in_threads([&](int r) { if (r < 2) ncclCommInitRank(more + r, 2, id, r); });  // one-device: api: both on device 0
    ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
    config.blocking = 0;
    if (is("lacking")) ncclCommInitRankConfig(more, 1, id, 0, &config);  // lacking: unsupported: non-blocking communicators
    if (is("export")) ncclMemFree(host);  // export: unsupported: support ncclMemFree
}
// clang-format on

void make_communicators() {
    ncclUniqueId id;
    ncclGetUniqueId(&id);
    const auto join = [&](int r) {
        cudaSetDevice(kDevices[r]);
        ncclCommInitRank(comms + r, kRanks, id, r);
    };
    if (is("threads")) return in_threads(join);
    if (is("group")) return in_group(join);
    ncclCommInitAll(comms, kRanks, kDevices);
}

int main(int, char** arguments) {
    chosen = arguments[1];
    make_communicators();
    for (int r = 0; r < kRanks; ++r) {
        int size = 0, rank = 0, device = 0;
        ncclCommCount(comms[r], &size);
        ncclCommUserRank(comms[r], &rank);
        ncclCommCuDevice(comms[r], &device);
        if (size != kRanks || rank != r || device != kDevices[r]) printf("queries of %d\n", r);
        cudaSetDevice(device);
        cudaStreamCreateWithFlags(streams + r, cudaStreamNonBlocking);
        cudaMalloc(in + r, kBytes);
        cudaMalloc(out + r, kBytes);
        fill_input(r);
    }
    sound();
    mistakes();
    for (int r = 0; r < kRanks; ++r) {
        ncclCommDestroy(comms[r]);
        cudaStreamDestroy(streams[r]);
        cudaFree(in[r]);
        cudaFree(out[r]);
    }
    printf("%d checks\n", checks.load());
}
