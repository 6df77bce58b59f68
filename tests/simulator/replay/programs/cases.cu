// Runs the case that its argument names. A case is faulty if a line is marked with its name.
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <cassert>
#include <cstdio>
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <map>
#include <string>

// With five, the optimiser drops the last store. The kernel still gives the right result.
#define FILL_AND_SUM(count, sum)                   \
    int few[4];                                    \
    for (int i = 0; i < 5; ++i) {                  \
        if (i < (count)) few[i] = threadIdx.x + i; \
    }                                              \
    sum = few[0] + few[1] + few[2] + few[3]

namespace {

__constant__ int constant_count = 4;
__device__ int device_count = 4;
__managed__ int managed_total;

template <class T>
__global__ void by_variables(T* out) {
    const int count = min(constant_count, device_count);
    FILL_AND_SUM(count, out[threadIdx.x]);  // variables, after_reset
}

}  // namespace

int* zeros(int count) {
    int* data = nullptr;
    cudaMalloc(&data, count * sizeof(int));
    cudaMemset(data, 0, count * sizeof(int));
    return data;
}

void variables() {
    const int five = 5;
    cudaMemcpyToSymbol(constant_count, &five, sizeof five);
    cudaMemcpyToSymbol(device_count, &five, sizeof five);
    by_variables<<<1, 32>>>(zeros(32));
}

__global__ void in_one_block(int* out, unsigned faulty) {
    const int count = blockIdx.x == faulty ? 5 : 4;
    int& sum = out[blockIdx.x * blockDim.x + threadIdx.x];
    FILL_AND_SUM(count, sum);  // last_block, later_shape, later_arguments
}

void last_block() { in_one_block<<<20000, 256>>>(zeros(20000 * 256), 19999); }

void after_many_rounds(unsigned blocks, unsigned faulty) {
    int* out = zeros(64);
    for (int round = 0; round < 2000; ++round) in_one_block<<<1, 32>>>(out, 1);
    in_one_block<<<blocks, 32>>>(out, faulty);
}

__global__ void in_second_round(int* rounds, int* out) {
    const int count = 4 + (*rounds)++;
    FILL_AND_SUM(count, *out);  // state_before
}

void state_before() {
    int* rounds = zeros(1);
    for (int round = 0; round < 2; ++round) in_second_round<<<1, 1>>>(rounds, zeros(1));
}

void state_after() { in_second_round<<<1, 1>>>(zeros(1), zeros(1)); }

__global__ void sum_from_nothing(int* data) {
    int sum;
    for (int i = 0; i < 4; ++i) sum += data[i];  // no_first_value
    data[4] = sum;
    atomicAdd(data, __shfl_sync(1, max(data[1], 1), 0));
}

void no_first_value() { sum_from_nothing<<<1, 1>>>(zeros(5)); }

// None of the next kernels has a local array or an unset variable.
__global__ void read_before_guard(const int* in, int* out, int count) {
    const int value = in[threadIdx.x];  // sunk_load
    if (threadIdx.x < count) out[threadIdx.x] = value;
}

__global__ void keep_last(const int* in, int* out, int) {
    int value = 0;
    for (int i = 16; i >= 0; --i) value = in[i];  // overwritten_load
    out[threadIdx.x] = value;
}

__global__ void fill_unread_tile(const int*, int* out, int count) {
    __shared__ int tile[16];
    tile[threadIdx.x] = count;  // unread_array
    out[threadIdx.x] = count;
}

template <void (*kKernel)(const int*, int*, int)>
void with_half_an_input() {
    kKernel<<<1, 32>>>(zeros(16), zeros(32), 16);
}

struct Shape {
    __device__ virtual int corners() const = 0;
};

struct Pentagon : Shape {
    __device__ int corners() const override { return 5; }
};

__device__ Shape* shape;

__global__ void make_shape() { shape = new Pentagon; }

__global__ void use_shape(int* out, int fewer) {
    const int count = shape->corners() - fewer;
    FILL_AND_SUM(count, *out);  // virtual_call
}

void call_virtually(int fewer) {
    make_shape<<<1, 1>>>();
    use_shape<<<1, 1>>>(zeros(1), fewer);
}

__device__ int* kept;

__global__ void touch_everything(int* device, int* mapped, int* registered, int* managed) {
    static int calls = 0;
    free(kept);
    kept = static_cast<int*>(malloc(5 << 20));  // The heap has no room for two.
    assert(kept != nullptr);
    atomicAdd(device, 1);
    printf("%s %d: %d %d %d %d %d %d %p\n", "call", ++calls, *device, ++*mapped, ++*registered,
           ++*managed, ++managed_total, ++device_count, kept);
}

void side_effects() {
    alignas(4096) static int registered[1024];
    int *mapped, *managed, *seen;
    cudaHostAlloc(&mapped, sizeof(int), cudaHostAllocMapped);
    cudaMallocManaged(&managed, sizeof(int));
    cudaHostRegister(registered, sizeof registered, cudaHostRegisterMapped);
    cudaHostGetDevicePointer(&seen, registered, 0);
    *mapped = *managed = 0;
    int* device = zeros(1);
    for (int round = 0; round < 3; ++round)
        touch_everything<<<1, 1>>>(device, mapped, seen, managed);
    cudaDeviceSynchronize();
    std::printf("%d %d %d %d %p\n", *mapped, *registered, *managed, managed_total, zeros(1));
}

__global__ void fail_assertion(int* data) { assert(*data == 1); }

void assertion() { fail_assertion<<<1, 1>>>(zeros(1)); }

__device__ __noinline__ unsigned count_down(unsigned left, unsigned sum) {
    return left == 0 ? sum : count_down(left - 1, sum * 3 + left);
}

__global__ void recurse(int* out, unsigned depth) { *out = count_down(depth, 0); }

void tail_calls() { recurse<<<1, 1>>>(zeros(1), 30000); }

__global__ void clamp_padding(int* data, int most) {
    __shared__ int tile[32];
    if (threadIdx.x < 16) tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    int value = data[threadIdx.x] + tile[threadIdx.x];
    if (value > most) value = most;
    data[threadIdx.x] = value;
}

void unwritten_padding() {
    int* data = nullptr;
    cudaMalloc(&data, 32 * sizeof(int));
    cudaMemset(data, 0, 16 * sizeof(int));
    clamp_padding<<<1, 32>>>(data, 7);
}

struct Larger {
    __host__ __device__ int operator()(int left, int right) const {
        if (left > right) return left;
        return right;
    }
};

__global__ void scan_part(int* data, int count) {
    using Scan = cub::BlockScan<int, 64>;
    __shared__ Scan::TempStorage room;
    int items[4];
    cub::LoadDirectBlocked(threadIdx.x, data, items, count);
    Scan(room).InclusiveScan(items, items, Larger{});
    cub::StoreDirectBlocked(threadIdx.x, data, items, count);
}

void libraries() {
    thrust::device_vector<int> data(3001, 1);
    thrust::inclusive_scan(data.begin(), data.end(), data.begin(), Larger{});
    thrust::sort(data.begin(), data.end(), [] __device__(int left, int right) {
        if (left % 7 != right % 7) return left % 7 < right % 7;
        return left < right;
    });
    scan_part<<<1, 64>>>(data.data().get(), 50);

    // CUB compares these pairs with one that it has left unset, and drops the result.
    thrust::device_vector<float> weights(data.size(), 1), least(data.size());
    thrust::device_vector<unsigned> ranks(data.size(), 1), best(data.size());
    thrust::inclusive_scan_by_key(
        data.begin(), data.end(), thrust::make_zip_iterator(weights.begin(), ranks.begin()),
        thrust::make_zip_iterator(least.begin(), best.begin()), thrust::equal_to<int>(),
        thrust::minimum<thrust::tuple<float, unsigned>>());
}

int main(int, char** argv) {
    const std::map<std::string, void (*)()> cases{
        {"variables", variables},
        {"after_reset", [] { by_variables<<<1, 32>>>(zeros(32)), cudaDeviceReset(), variables(); }},
        {"last_block", last_block},
        {"later_shape", [] { after_many_rounds(2, 1); }},
        {"later_arguments", [] { after_many_rounds(1, 0); }},
        {"state_before", state_before},
        {"state_after", state_after},
        {"no_first_value", no_first_value},
        {"sunk_load", with_half_an_input<read_before_guard>},
        {"overwritten_load", with_half_an_input<keep_last>},
        {"unread_array", with_half_an_input<fill_unread_tile>},
        {"virtual_call", [] { call_virtually(0); }},
        {"right_virtual_call", [] { call_virtually(1); }},
        {"side_effects", side_effects},
        {"assertion", assertion},
        {"tail_calls", tail_calls},
        {"unwritten_padding", unwritten_padding},
        {"libraries", libraries}};
    cases.at(argv[1])();
    std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
