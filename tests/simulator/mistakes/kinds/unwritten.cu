// Uses of global, shared and local memory that nothing wrote.
#include "../cases.cuh"

__global__ void add_to(int* sums, const int* in) {
    sums[threadIdx.x] += in[threadIdx.x];  // FAULT
}
MISTAKE(sums_never_cleared, uninitialised, error) {
    DeviceArray<int> sums(64);
    if (kFixed) cudaMemset(sums, 0, sums.bytes());
    add_to<<<1, 64>>>(sums, counting(64));
    sums.read();
}

__global__ void halve(const float* in, float* out) {
    out[threadIdx.x] = in[threadIdx.x] / 2;  // FAULT
}
MISTAKE(copy_counted_in_elements, uninitialised, error) {
    const std::vector<float> host(64, 3);
    DeviceArray<float> in(64), out(64);
    cudaMemcpy(in, host.data(), kFixed ? 64 * sizeof(float) : 64, cudaMemcpyHostToDevice);
    halve<<<1, 64>>>(in, out);
    out.read();
}

__global__ void count_threads(int* counter) {
    atomicAdd(counter, 1);  // FAULT
}
MISTAKE(counter_never_cleared, uninitialised, error) {
    DeviceArray<int> counter(1);
    if (kFixed) cudaMemset(counter, 0, sizeof(int));
    count_threads<<<2, 32>>>(counter);
    counter.read();
}

template <bool kFixed>
__global__ void count_bins(int* out) {
    __shared__ int bins[256];
    for (int i = threadIdx.x; i < (kFixed ? 256 : blockDim.x); i += blockDim.x) bins[i] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x * 2], 1);  // FAULT
    __syncthreads();
    atomicAdd(&out[threadIdx.x], bins[threadIdx.x * 2]);  // FAULT
}
MISTAKE(more_bins_than_threads, uninitialised, error) {
    count_bins<kFixed><<<1, 128>>>(counting(128));
}

template <bool kFixed>
__global__ void blur(const float* in, float* out) {
    __shared__ float tile[66];
    const int t = threadIdx.x + 1;
    tile[t] = in[threadIdx.x];
    if (t == 1) tile[0] = 0;
    if (kFixed && t == 64) tile[65] = 0;
    __syncthreads();
    out[threadIdx.x] = tile[t - 1] + tile[t] + tile[t + 1];  // FAULT
}
MISTAKE(halo_not_loaded, uninitialised, error) {
    DeviceArray<float> out(64);
    blur<kFixed><<<1, 64>>>(counting<float>(64), out);
    out.read();
}

template <bool kFixed>
__global__ void dot(const float* a, float* out, int n) {
    __shared__ float left[32], right[32];
    left[threadIdx.x] = threadIdx.x < n ? a[threadIdx.x] : 0;
    if (kFixed || threadIdx.x < n) right[threadIdx.x] = 2;
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 32; ++k) sum += left[k] * right[k];  // FAULT
    out[threadIdx.x] = sum;
}
MISTAKE(garbage_times_zero, uninitialised, error) {
    DeviceArray<float> out(32);
    dot<kFixed><<<1, 32>>>(counting<float>(20), out, 20);
    out.read();
}

template <bool kFixed>
__global__ void sum_warps(int* out) {
    __shared__ int warp_sums[32];
    const int sum = __reduce_add_sync(~0u, threadIdx.x);
    if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x >= 32) return;
    int total = !kFixed || threadIdx.x < blockDim.x / 32 ? warp_sums[threadIdx.x] : 0;  // FAULT
    for (int gap = 16; gap > 0; gap /= 2) total += __shfl_down_sync(~0u, total, gap);
    if (threadIdx.x == 0) *out = total;
}
MISTAKE(fewer_warps_than_slots, uninitialised, error) {
    DeviceArray<int> out(1);
    sum_warps<kFixed><<<1, 256>>>(out);
    out.read();
}

template <bool kFixed>
__global__ void scale_by_first(int* values) {
    __shared__ int factor;
    if (kFixed ? threadIdx.x == 0 : global_thread() == 0) factor = blockDim.x;
    __syncthreads();
    values[global_thread()] *= factor;  // FAULT
}
MISTAKE(shared_set_by_one_block, uninitialised, error) {
    const DeviceArray<int> values = counting(128);
    scale_by_first<kFixed><<<4, 32>>>(values);
    values.read();
}

template <bool kFixed>
__global__ void count_digits(const int* in, int* out) {
    int counts[10];
    for (int i = 0; kFixed && i < 10; ++i) counts[i] = 0;
    for (int rest = in [threadIdx.x]; rest > 0; rest /= 10) ++counts[rest % 10];  // FAULT
    out[threadIdx.x] = counts[threadIdx.x % 10];                                  // FAULT
}
MISTAKE(local_counts_never_cleared, uninitialised, error) {
    DeviceArray<int> out(64);
    count_digits<kFixed><<<1, 64>>>(counting(64), out);
    out.read();
}

__global__ void visit(const bool* seen, int* out) {
    if (!seen[threadIdx.x]) out[threadIdx.x] = 1;  // FAULT
}
MISTAKE(flag_decides_a_store, uninitialised, error) {
    DeviceArray<bool> seen(32);
    if (kFixed) cudaMemset(seen, 0, 32);
    visit<<<1, 32>>>(seen, counting(32));
}

__global__ void gather(const int* table, const int* places, int* out) {
    out[threadIdx.x] = table[places[threadIdx.x] & 15];  // FAULT
}
MISTAKE(index_never_uploaded, uninitialised, error) {
    gather<<<1, 32>>>(counting(16), kFixed ? counting(32) : DeviceArray<int>(32), counting(32));
}

__global__ void repeat(const int* counts, float* values) {
    for (int i = 0; i < (counts[threadIdx.x] & 7); ++i) values[threadIdx.x] *= 1.5f;  // FAULT
}
MISTAKE(loop_bound_never_written, uninitialised, error) {
    repeat<<<1, 32>>>(kFixed ? counting(32) : DeviceArray<int>(32), counting<float>(32));
}

template <bool kFixed>
__global__ void relax(const float* in, float* out, int n) {
    const int i = threadIdx.x;
    if (i > 0 && i < n - 1) out[i] = (in[i - 1] + in[i + 1]) / 2;  // FAULT
    if (kFixed && (i == 0 || i == n - 1)) out[i] = in[i];
}
MISTAKE(second_buffer_has_no_boundary, uninitialised, error) {
    const DeviceArray<float> a = counting<float>(64), b(64);
    relax<kFixed><<<1, 64>>>(a, b, 64);
    relax<kFixed><<<1, 64>>>(b, a, 64);
    a.read();
}

__global__ void negate(const int* in, int* out) {
    out[threadIdx.x] = -in[threadIdx.x];  // FAULT
}
MISTAKE(carried_by_a_device_copy, uninitialised, error) {
    DeviceArray<int> first(32), second(32), third(32);
    if (kFixed) cudaMemset(first, 0, first.bytes());
    negate<<<1, 32>>>(first, second);
    cudaMemcpy(third, second, third.bytes(), cudaMemcpyDeviceToDevice);
    third.read();
}

struct Particle {
    float position, velocity;
};
template <bool kFixed>
__global__ void place(Particle* particles) {
    particles[threadIdx.x].position = threadIdx.x;
    if (kFixed) particles[threadIdx.x].velocity = 0;
}
__global__ void advance(Particle* particles) {
    particles[threadIdx.x].position += particles[threadIdx.x].velocity;  // FAULT
}
MISTAKE(member_never_set, uninitialised, error) {
    DeviceArray<Particle> particles(32);
    place<kFixed><<<1, 32>>>(particles);
    advance<<<1, 32>>>(particles);
    particles.read();
}

template <bool kFixed>
__global__ void sum_scratch(int* out, int n) {
    int* const scratch = new int[n];
    for (int i = kFixed ? 0 : 1; i < n; ++i) scratch[i] = i;
    for (int i = 0; i < n; ++i) *out += scratch[i];  // FAULT
    delete[] scratch;
}
MISTAKE(heap_taken_for_zeros, uninitialised, error) {
    const DeviceArray<int> out = counting(1);
    sum_scratch<kFixed><<<1, 1>>>(out, 8);
    out.read();
}

__global__ void double_each(int* values) {
    values[threadIdx.x] *= 2;  // FAULT
}
MISTAKE(memory_reused_after_a_free, uninitialised, error) {
    counting(32).read();
    DeviceArray<int> again(32);
    if (kFixed) cudaMemset(again, 0, again.bytes());
    double_each<<<1, 32>>>(again);
    again.read();
}

struct Cell {
    unsigned char count : 3, kind : 2, is_alive : 1;
};

template <bool kFixed>
__global__ void start_cells(Cell* cells) {
    Cell& cell = cells[threadIdx.x];
    cell.count = threadIdx.x % 8;  // FAULT
    cell.is_alive = threadIdx.x % 2;
    if (kFixed) cell.kind = threadIdx.x % 4;
}

__global__ void age_cells(Cell* cells, int* old) {
    Cell& cell = cells[threadIdx.x];
    ++cell.count;
    cell.is_alive ^= 1;
    if (cell.count > 4 && cell.is_alive) atomicAdd(old, cell.count);
}

__global__ void count_kind(const Cell* cells, int* found) {
    if (cells[threadIdx.x].kind == 2) atomicAdd(found, 1);
}

MISTAKE(one_bit_field_of_a_byte_is_never_set, uninitialised, error) {
    DeviceArray<Cell> cells(32), copies(32);
    start_cells<kFixed><<<1, 32>>>(cells);
    CHECK(cudaMemcpy(copies, cells, cells.bytes(), cudaMemcpyDeviceToDevice));
    count_kind<<<1, 32>>>(copies, counting(1));
}

INNOCENT(bit_fields_beside_unset_ones) {
    DeviceArray<Cell> cells(32);
    start_cells<false><<<1, 32>>>(cells);
    for (int round = 0; round < 2; ++round) age_cells<<<1, 32>>>(cells, counting(1));
    const std::vector<Cell> aged = cells.read();
    for (unsigned i = 0; i < 32; ++i) {
        if (aged[i].count != (i + 2) % 8 || aged[i].is_alive != i % 2) std::abort();
    }
}
