// Cases at the edges of what orders two threads, and of what the optimiser leaves of a fault.
#include "../cases.cuh"

__device__ __forceinline__ void publish(int* slot, int value) {
    *slot = value;
    __syncthreads();
}

template <bool kFixed>
__global__ void publish_by_role(int* data) {
    __shared__ int evens[64], odds[64];
    const int t = threadIdx.x;
    if (kFixed) {
        publish(t < 32 ? &evens[t] : &odds[t], data[t]);
    } else if (t < 32) {
        publish(&evens[t], data[t]);  // FAULT
        data[t] = odds[t + 32];
    } else {
        publish(&odds[t], 2 * data[t]);  // FAULT
        data[t] += evens[t - 32] * t;
    }
}

MISTAKE(barrier_in_a_helper_called_from_two_branches, barrier, error) {
    publish_by_role<kFixed><<<1, 64>>>(counting(64));
}

template <bool kFixed>
__global__ void double_in_place(int* data) {
    data[threadIdx.x] *= 2;  // FAULT
}

// The product is a shift, which only moves bits, and yet is no copy.
MISTAKE(doubling_of_unwritten_integers, uninitialised, error) {
    DeviceArray<int> data(32);
    if (kFixed) CHECK(cudaMemset(data, 0, data.bytes()));
    double_in_place<kFixed><<<1, 32>>>(data);
    data.read();
}

template <bool kFixed>
__global__ void gather_far(const int* from, int* to, std::ptrdiff_t distance) {
    to[threadIdx.x] = from[threadIdx.x + (kFixed ? 0 : distance)];  // FAULT
}

MISTAKE(index_is_the_distance_to_another_argument, out_of_bounds, error) {
    const DeviceArray<int> from = counting(32), other = counting(32), to = counting(32);
    gather_far<kFixed><<<1, 32>>>(from, to, other.get() - from.get());
}

__global__ void take_tickets(int* tickets, int* total) {
    if (atomicAdd(tickets, 1) == gridDim.x * blockDim.x - 1) {
        *total = *tickets;
        *tickets = 0;
    }
}

INNOCENT(holder_of_the_last_ticket_resets_the_counter) {
    take_tickets<<<5, 96>>>(DeviceArray<int>(1, 0), DeviceArray<int>(1));
}

__global__ void fold_and_reuse(int* data) {
    __shared__ int slots[32];
    slots[threadIdx.x] = data[threadIdx.x];
    __syncwarp();
    int sum = slots[31 - threadIdx.x];
    for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_down_sync(0xffffffff, sum, gap);
    if (threadIdx.x == 0) slots[0] = sum;
    __syncwarp();
    data[threadIdx.x] = slots[0];
}

INNOCENT(shuffles_order_reads_before_a_store) { fold_and_reuse<<<1, 32>>>(counting(32)); }

template <bool kFixed>
__global__ void find_highest(const int* values, int* highest, int* where) {
    atomicMax(highest, values[threadIdx.x]);  // FAULT
    if (kFixed) __syncthreads();
    if (values[threadIdx.x] == *highest) atomicExch(where, threadIdx.x);  // FAULT
}

MISTAKE(maximum_read_before_all_have_offered, race, error) {
    find_highest<kFixed><<<1, 64>>>(counting(64), DeviceArray<int>(1, 0), DeviceArray<int>(1, 0));
}

__global__ void assign_sometimes(const int* values, int* out) {
    int found;
    bool any = false;
    for (int i = 0; i < static_cast<int>(threadIdx.x); ++i) {
        if (values[i] % 7 == 3) found = values[i], any = true;
    }
    out[threadIdx.x] = any ? found : -1;
}

INNOCENT(variable_is_unset_only_where_it_is_unused) {
    DeviceArray<int> out(64);
    assign_sometimes<<<1, 64>>>(counting(64), out);
    out.read();
}
