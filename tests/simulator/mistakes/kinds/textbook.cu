// The kernels of every course and forum, in the forms that people write them, right and wrong.
#include <mma.h>

#include <cassert>

#include "../cases.cuh"

template <bool kFixed>
__global__ void tiled_product(const float* a, const float* b, float* c, int n) {
    __shared__ float as[16][16], bs[16][16];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
    if (!kFixed && (row >= n || column >= n)) return;
    float sum = 0;
    for (int k0 = 0; k0 < n; k0 += 16) {
        as[y][x] = row < n && k0 + x < n ? a[row * n + k0 + x] : 0;
        bs[y][x] = column < n && k0 + y < n ? b[(k0 + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < 16; ++k) sum += as[y][k] * bs[k][x];  // FAULT
        __syncthreads();
    }
    if (row < n && column < n) c[row * n + column] = sum;
}
MISTAKE(edge_threads_return_before_loading_the_tile, uninitialised, error) {
    const DeviceArray<float> a = counting<float>(400), c(400);
    tiled_product<kFixed><<<dim3(2, 2), dim3(16, 16)>>>(a, a, c, 20);
    c.read();
}

template <bool kFixed>
__global__ void sum_rows(const float* matrix, float* sums, int n) {
    float sum;
    if constexpr (kFixed) sum = 0;
    for (int k = 0; k < n; ++k) sum += matrix[threadIdx.x * n + k];  // FAULT
    sums[threadIdx.x] = sum;
}
MISTAKE(accumulator_never_set, uninitialised, error) {
    const DeviceArray<float> sums(32);
    sum_rows<kFixed><<<1, 32>>>(counting<float>(32 * 9), sums, 9);
    sums.read();
}

template <bool kFixed>
__device__ void fold_last_warp(volatile int* sums, int t) {
#pragma unroll
    for (int gap = 32; gap > 0; gap /= 2) {
        const int sum = sums[t] + sums[t + gap];  // FAULT
        if (kFixed) __syncwarp();
        sums[t] = sum;  // FAULT
        if (kFixed) __syncwarp();
    }
}
template <bool kFixed>
__global__ void unrolled_sum(const int* in, int* out) {
    extern __shared__ int sums[];
    const int t = threadIdx.x;
    sums[t] = in[t] + in[t + 128];
    __syncthreads();
    if (t < 64) sums[t] += sums[t + 64];
    __syncthreads();
    if (t < 32) fold_last_warp<kFixed>(sums, t);
    if (t == 0) *out = sums[0];
}
MISTAKE(volatile_last_warp, race, error) {
    unrolled_sum<kFixed><<<1, 128, 512>>>(counting(256), counting(1));
}

template <bool kFixed>
__global__ void greatest_in_last_warp(int* in) {
    __shared__ volatile int values[32];
    const int t = threadIdx.x;
    values[t] = in[t];
    __syncwarp();
    for (int gap = 16; gap > 0; gap /= 2) {
        if (t < gap && values[t + gap] > values[t]) values[t] = values[t + gap];  // FAULT
        if (kFixed) __syncwarp();
    }
    if (t == 0) *in = values[0];
}
MISTAKE(volatile_maximum_of_a_warp, race, error) {
    greatest_in_last_warp<kFixed><<<1, 32>>>(counting(32));
}

template <bool kFixed>
__global__ void bitonic_sort(int* values) {
    __shared__ int keys[128];
    const unsigned t = threadIdx.x;
    keys[t] = values[t] * 37 % 128;
    __syncthreads();
    for (unsigned size = 2; size <= 128; size *= 2) {
        for (unsigned gap = size / 2; gap > 0; gap /= 2) {
            const unsigned other = t ^ gap;
            if (other > t && (keys[t] > keys[other]) == ((t & size) == 0)) {  // FAULT
                const int held = keys[t];                                     // FAULT
                keys[t] = keys[other];                                        // FAULT
                keys[other] = held;                                           // FAULT
            }
            if (kFixed) __syncthreads();
        }
        __syncthreads();
    }
    values[t] = keys[t];
}
MISTAKE(barrier_outside_the_inner_loop, race, error) {
    bitonic_sort<kFixed><<<1, 128>>>(counting(128));
}

template <bool kFixed>
__global__ void iterate_until_stable(int* values) {
    __shared__ int changed;
    do {
        if (kFixed) __syncthreads();
        if (threadIdx.x == 0) changed = 0;  // FAULT
        __syncthreads();
        if (values[threadIdx.x] > 60) atomicOr(&changed, values[threadIdx.x]--);
        __syncthreads();
    } while (changed);  // FAULT
}
MISTAKE(flag_cleared_while_others_test_it, race, error) {
    iterate_until_stable<kFixed><<<1, 64>>>(counting(64));
}

template <bool kFixed>
__global__ void normalise(float* values) {
    const float first = values[0];  // FAULT
    if (kFixed) __syncthreads();
    values[threadIdx.x] /= first + 2;  // FAULT
}
MISTAKE(pivot_divided_while_read, race, error) {
    normalise<kFixed><<<1, 64>>>(DeviceArray<float>(64, 4));
}

template <bool kFixed>
__global__ void append(int* list, int* size) {
    if (kFixed) list[atomicAdd(size, 1)] = threadIdx.x;
    if (kFixed) return;
    atomicAdd(size, 1);             // FAULT
    list[*size - 1] = threadIdx.x;  // FAULT
}
MISTAKE(counter_read_again_after_the_atomic, race, error) {
    append<kFixed><<<1, 64>>>(counting(64), counting(1));
}

__device__ void wait_for_block() { __syncthreads(); }  // FAULT
template <bool kFixed>
__global__ void helper_in_both_branches(int* values) {
    if (threadIdx.x < 40) {
        values[threadIdx.x] = 1;
        if (!kFixed) wait_for_block();  // FAULT
        values[64 + threadIdx.x] = 2;
    } else {
        values[threadIdx.x] += 3;
        if (!kFixed) wait_for_block();  // FAULT
        values[64 + threadIdx.x] *= 4;
    }
}
MISTAKE(barrier_hidden_in_a_helper, barrier, error) {
    helper_in_both_branches<kFixed><<<1, 64>>>(counting(128));
}

template <bool kFixed>
__device__ int depth_of(int n) {
    return kFixed && n <= 0 ? 0 : depth_of<kFixed>(n - 1) * 3 % 7 + (n == 99999 ? 1 : 2);  // FAULT
}
template <bool kFixed>
__global__ void descend(int* out) {
    *out = depth_of<kFixed>(*out + 3);
}
MISTAKE(recursion_without_a_base, out_of_bounds, error) { descend<kFixed><<<1, 1>>>(counting(1)); }

template <bool kFixed>
__global__ void tile_for_each_thread(const half* matrix, float* out) {
    using namespace nvcuda::wmma;
    if (!kFixed && threadIdx.x >= 16) return;
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    load_matrix_sync(a, matrix, 16);  // FAULT
    out[threadIdx.x] = a.x[0];
}
MISTAKE(half_a_warp_loads_a_fragment, warp_mask, error) {
    tile_for_each_thread<kFixed><<<1, 32>>>(DeviceArray<half>(256, half{}), counting<float>(32));
}

__global__ void square_tile(const half* matrix, float* out) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, col_major> b;
    fragment<accumulator, 16, 16, 16, float> sums;
    __shared__ __align__(32) float staged[256];
    fill_fragment(sums, 0);
    load_matrix_sync(a, matrix, 16);  // FAULT
    load_matrix_sync(b, matrix, 16);  // FAULT
    mma_sync(sums, a, b, sums);
    store_matrix_sync(staged, sums, 16, mem_row_major);
    __syncwarp();
    if (threadIdx.x < 25) out[threadIdx.x] = staged[threadIdx.x / 5 * 16 + threadIdx.x % 5];
}
// Unwritten rows beyond the fifth are harmless, as their products are thrown away.
MISTAKE(tile_with_unwritten_rows, uninitialised, error) {
    const DeviceArray<half> matrix(256);
    const DeviceArray<float> out(25);
    cudaMemset(matrix, 0, (kFixed ? 5 : 4) * 16 * sizeof(half));
    square_tile<<<1, 32>>>(matrix, out);
    out.read();
}

template <bool kFixed>
__global__ void mark_surface(cudaSurfaceObject_t surface) {
    surf2Dwrite(1.0f, surface, threadIdx.x * (kFixed ? sizeof(float) : 1), 0);  // FAULT
}
MISTAKE(surface_x_counted_in_elements, misaligned, error) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource{cudaResourceTypeArray};
    cudaMallocArray(&resource.res.array.array, &format, 32, 2, cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface = 0;
    cudaCreateSurfaceObject(&surface, &resource);
    mark_surface<kFixed><<<1, 32>>>(surface);
    cudaDestroySurfaceObject(surface);
    cudaFreeArray(resource.res.array.array);
}

__global__ void sample_rows(cudaTextureObject_t texture, float* out) {
    out[threadIdx.x] = tex2D<float>(texture, threadIdx.x + 0.75f, 1.25f);  // FAULT
}
MISTAKE(array_width_copied_in_elements, uninitialised, error) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource{cudaResourceTypeArray};
    cudaArray_t& array = resource.res.array.array;
    cudaMallocArray(&array, &format, 32, 2);
    const float image[2][32] = {};
    cudaMemcpy2DToArray(array, 0, 0, image, 128, kFixed ? 128 : 32, 2, cudaMemcpyHostToDevice);
    const cudaTextureDesc how{{}, cudaFilterModeLinear};
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &how, nullptr);
    const DeviceArray<float> out(32);
    sample_rows<<<1, 32>>>(texture, out);
    out.read();
    cudaDestroyTextureObject(texture);
    cudaFreeArray(array);
}

__device__ int padded(int index) { return index + index / 32; }
__global__ void work_efficient_scan(int* values, int n) {
    extern __shared__ int tree[];
    const int t = threadIdx.x;
    for (int i : {t, t + n / 2}) tree[padded(i)] = values[i];
    int step = 1;
    for (int busy = n / 2; busy > 0; busy /= 2, step *= 2) {
        __syncthreads();
        if (t < busy) tree[padded(step * (2 * t + 2) - 1)] += tree[padded(step * (2 * t + 1) - 1)];
    }
    if (t == 0) tree[padded(n - 1)] = 0;
    for (int busy = 1; busy < n; busy *= 2) {
        step /= 2;
        __syncthreads();
        if (t >= busy) continue;
        int &left = tree[padded(step * (2 * t + 1) - 1)],
            &right = tree[padded(step * (2 * t + 2) - 1)];
        const int held = left;
        left = right;
        right += held;
    }
    __syncthreads();
    for (int i : {t, t + n / 2}) values[i] = tree[padded(i)];
}
INNOCENT(scan_with_padding) {
    const DeviceArray<int> values = counting(256);
    work_efficient_scan<<<1, 128, (256 + 8) * sizeof(int)>>>(values, 256);
    confirm(values.read()[255] == 254 * 255 / 2, "the sums are right");
}

__global__ void aggregated_append(const int* in, int* list, int* size) {
    if (in[global_thread()] % 3 == 0) return;
    const unsigned active = __activemask();
    const int leader = __ffs(active) - 1, lane = threadIdx.x % 32;
    int first;
    if (lane == leader) first = atomicAdd(size, __popc(active));
    first = __shfl_sync(active, first, leader);
    list[first + __popc(active & ((1u << lane) - 1))] = in[global_thread()];
}
INNOCENT(only_the_leader_sets_what_is_shuffled) {
    const DeviceArray<int> list(300), size = counting(1);
    aggregated_append<<<3, 100>>>(counting(300), list, size);
    confirm(size.read()[0] == 200, "two thirds are kept");
    list.read();
}

__global__ void busy_wait(long long cycles, int* out) {
    const long long start = clock64();
    while (clock64() - start < cycles) {
    }
    assert(clock64() > start);
    *out = 1;
}
INNOCENT(waiting_on_the_clock) { busy_wait<<<1, 1>>>(100'000'000, counting(1)); }

struct Polynomial {
    int degree;
    float coefficients[8];
};
__global__ void evaluate(Polynomial polynomial, float* values) {
    float sum = 0;
    for (int i = polynomial.degree; i >= 0; --i)
        sum = sum * values[threadIdx.x] + polynomial.coefficients[i];
    polynomial.coefficients[threadIdx.x % 4] = sum;
    values[threadIdx.x] = polynomial.coefficients[threadIdx.x % 3];
}
INNOCENT(array_inside_an_argument) { evaluate<<<1, 32>>>({3, {1, 2, 3, 4}}, counting<float>(32)); }

__global__ void walk_rows(float** rows, int n) {
    for (int column = 0; column < n; ++column) rows[threadIdx.x][column] += rows[threadIdx.x][0];
}
INNOCENT(table_of_row_pointers) {
    const DeviceArray<float> first = counting<float>(9), second = counting<float>(18);
    walk_rows<<<1, 3>>>(DeviceArray<float*>({first.get(), second.get(), second + 9}), 9);
}

__global__ void nearest_three(const float* points, int n, float* out) {
    float best[3];
    int held = 0;
    for (int i = 0; i < n; ++i) {
        const float distance = fabsf(points[i] - threadIdx.x);
        int at = held < 3 ? held++ : 3;
        for (; at > 0 && best[at - 1] > distance; --at) {
            if (at < 3) best[at] = best[at - 1];
        }
        if (at < 3) best[at] = distance;
    }
    for (int i = 0; i < held; ++i) out[threadIdx.x * 3 + i] = best[i];
}
INNOCENT(local_array_fills_as_it_goes) {
    for (int n : {2, 20}) {
        const DeviceArray<float> out(96);
        nearest_three<<<1, 32>>>(counting<float>(n), n, out);
        out.read();
    }
}

__global__ void index_of_least(const float* values, int n, int* out) {
    __shared__ float least[64];
    __shared__ int places[64];
    const int t = threadIdx.x;
    least[t] = t < n ? cosf(values[t]) : INFINITY;
    if (t < n) places[t] = t;
    for (int gap = 32; gap > 0; gap /= 2) {
        __syncthreads();
        if (t < gap && least[t + gap] < least[t])
            least[t] = least[t + gap], places[t] = places[t + gap];
    }
    if (t == 0) *out = places[0];
}
INNOCENT(losers_need_no_index) {
    const DeviceArray<int> out(1);
    index_of_least<<<1, 64>>>(counting<float>(40), 40, out);
    confirm(out.read()[0] == 22, "the cosine of 22 is nearest to -1");
}

__global__ void blur_with_unused_corners(const float* in, float* out) {
    __shared__ float tile[10][10];
    const int x = threadIdx.x + 1, y = threadIdx.y + 1;
    tile[y][x] = in[y * 10 + x];
    if (x == 1) tile[y][0] = in[y * 10], tile[y][9] = in[y * 10 + 9];
    if (y == 1) tile[0][x] = in[x], tile[9][x] = in[90 + x];
    __syncthreads();
    out[y * 10 + x] = tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x + 1];
}
INNOCENT(border_of_the_output_is_never_written) {
    const DeviceArray<float> out(100);
    blur_with_unused_corners<<<1, dim3(8, 8)>>>(counting<float>(100), out);
    out.read();
}

__global__ void add_doubles_by_swapping(double* total) {
    auto* const bits = reinterpret_cast<unsigned long long*>(total);
    unsigned long long seen = *bits, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(bits, assumed,
                         __double_as_longlong(threadIdx.x + __longlong_as_double(assumed)));
    } while (seen != assumed);
}
INNOCENT(atomic_add_of_doubles_by_hand) {
    const DeviceArray<double> total = counting<double>(1);
    add_doubles_by_swapping<<<4, 64>>>(total);
    confirm(total.read()[0] == 4 * 63 * 32, "nothing is lost");
}

__global__ void count_in_bytes(unsigned char* counts) {
    const size_t address = reinterpret_cast<size_t>(counts + threadIdx.x % 8);
    atomicAdd(reinterpret_cast<unsigned*>(address & ~size_t{3}), 1u << address % 4 * 8);
}
INNOCENT(pointer_rounded_as_an_integer) {
    count_in_bytes<<<2, 32>>>(DeviceArray<unsigned char>(8, 0));
}

__global__ void sieve(bool* is_prime, int n) {
    const int factor = global_thread() + 2;
    for (int multiple = factor * factor; multiple < n; multiple += factor)
        is_prime[multiple] = false;
}
TOLERATED(sieve_strikes_a_number_twice) {
    const DeviceArray<bool> is_prime(5000);
    cudaMemset(is_prime, 1, 5000);
    sieve<<<3, 32>>>(is_prime, 5000);
}
