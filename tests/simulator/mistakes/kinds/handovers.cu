// Data that is handed over by flags, locks, barriers in memory and asynchronous copies.
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

#include <cuda/atomic>
#include <cuda/barrier>

#include "../cases.cuh"

#pragma nv_diag_suppress static_var_with_dynamic_init

using Barrier = cuda::barrier<cuda::thread_scope_block>;

DeviceArray<int> zeros(size_t size) { return DeviceArray<int>(size, 0); }

__device__ void start(Barrier& barrier, int count) {
    if (threadIdx.x == 0) init(&barrier, count);
    __syncthreads();
}

template <bool kFixed>
__global__ void add_up_last(int* parts, int* finished, int* sum) {
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = blockIdx.x + 1;  // FAULT
        __threadfence();
        is_last = atomicAdd(finished, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (!is_last) return;
    if (kFixed) __threadfence();
    atomicAdd(sum, parts[threadIdx.x]);  // FAULT
}
// CURE: __threadfence() after reading
MISTAKE(no_fence_after_the_counter, race, warning) {
    add_up_last<kFixed><<<32, 32>>>(zeros(32), zeros(1), zeros(1));
}

template <bool kFixed>
__global__ void add_up_in_the_last_index(int* parts, int* finished, int* tickets) {
    parts[blockIdx.x] = blockIdx.x + 1;  // FAULT
    __threadfence();
    const int ticket = tickets[blockIdx.x] = atomicAdd(finished, 1);
    __threadfence();
    if ((kFixed ? ticket : blockIdx.x) != gridDim.x - 1) return;
    for (int block = 0; block < gridDim.x; ++block) tickets[blockIdx.x] += parts[block];  // FAULT
}
// CURE: blockIdx
MISTAKE(last_index_taken_for_the_last_to_finish, race, error) {
    add_up_in_the_last_index<kFixed><<<64, 1>>>(zeros(64), zeros(1), zeros(64));
}

enum class Fence { None, Block, Device };

template <Fence kAfterTaking>
__global__ void store_under_lock(int* mutex, volatile int* owner) {
    while (atomicCAS(mutex, 0, 1) != 0) {
    }
    if (kAfterTaking == Fence::Block) __threadfence_block();
    if (kAfterTaking == Fence::Device) __threadfence();
    *owner = blockIdx.x + 1;  // FAULT
    __threadfence();
    atomicExch(mutex, 0);
}
// CURE: __threadfence() straight after taking it
MISTAKE(no_fence_after_the_lock, race, warning) {
    store_under_lock<kFixed ? Fence::Device : Fence::None><<<3, 1>>>(zeros(1), zeros(1));
}

__global__ void poll_by_exchange(volatile int* message, int* ready, int* out) {
    if (blockIdx.x == 0) {
        *message = 42;
        __threadfence();
        atomicExch(ready, 1);
        return;
    }
    while (atomicExch(ready, 0) == 0) {
    }
    *out = *message;
}
INNOCENT(flag_that_is_polled_by_exchange_is_no_lock) {
    poll_by_exchange<<<2, 1>>>(zeros(1), zeros(1), zeros(1));
}

template <bool kFixed>
__global__ void add_under_narrow_lock(int* mutex, int* total) {
    while (atomicCAS(mutex, 0, 1) != 0) {
    }
    kFixed ? __threadfence() : __threadfence_block();
    *total += blockIdx.x + 1;  // FAULT
    __threadfence();
    atomicExch(mutex, 0);
}
// CURE: Use __threadfence()
MISTAKE(block_fence_after_a_lock_between_blocks, race, error) {
    add_under_narrow_lock<kFixed><<<3, 1>>>(zeros(1), zeros(1));
}

template <bool kFixed>
__global__ void add_in_turn(int* row, volatile int* turn) {
    if (threadIdx.x == 0) {
        while (*turn != blockIdx.x) {
        }
        __threadfence();
    }
    __syncthreads();
    row[threadIdx.x] += blockIdx.x + 1;  // FAULT
    if (kFixed) __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) *turn = blockIdx.x + 1;
}
// CURE: call __threadfence(), and only then set the flag
MISTAKE(no_fence_before_the_flag, race, error) {
    add_in_turn<kFixed><<<4, 64>>>(zeros(64), zeros(1));
}

template <bool kFixed>
__global__ void fence_for_the_block(int* row, int* ready, int* out) {
    if (blockIdx.x == 1) {
        while (atomicAdd(ready, 0) == 0) {
        }
        __threadfence();
        out[threadIdx.x] = row[threadIdx.x];  // FAULT
        return;
    }
    row[threadIdx.x] = threadIdx.x;  // FAULT
    if (kFixed) __syncthreads();
    if (threadIdx.x == 63) __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) atomicExch(ready, 1);
}
// CURE: call __threadfence(), and only then set the flag
MISTAKE(one_thread_fences_before_the_others_have_written, race, error) {
    fence_for_the_block<kFixed><<<2, 64>>>(zeros(64), zeros(1), zeros(64));
}

template <bool kFixed>
__global__ void wait_for_all_but_one(int* value, int* finished, int* out) {
    if (blockIdx.x != 0) {
        out[blockIdx.x] = *value;  // FAULT
        __threadfence();
        atomicAdd(&finished[blockIdx.x == 5 ? 1 : 0], 1);
        return;
    }
    while (atomicAdd(&finished[0], 0) != gridDim.x - 2) {
    }
    while (kFixed && atomicAdd(&finished[1], 0) == 0) {
    }
    __threadfence();
    *value = 1;  // FAULT
}
MISTAKE(one_of_many_reading_blocks_is_not_waited_for, race, error) {
    wait_for_all_but_one<kFixed><<<16, 1>>>(zeros(1), zeros(2), zeros(16));
}

template <bool kFixed>
__global__ void sync_all_but_one_lane(int* out) {
    __shared__ int value;
    if (threadIdx.x == 0) value = 1;
    __syncthreads();
    out[threadIdx.x] = value;  // FAULT
    const unsigned members = kFixed ? ~0u : ~(1u << 7);
    if ((members >> threadIdx.x) & 1) __syncwarp(members);
    if (threadIdx.x == 0) value = 2;  // FAULT
}
MISTAKE(one_of_many_reading_lanes_is_not_waited_for, race, error) {
    sync_all_but_one_lane<kFixed><<<1, 32>>>(zeros(32));
}

template <bool kFixed>
__global__ void test_once(int* out) {
    __shared__ int staged;
    __shared__ __mbarrier_t filled;
    if (threadIdx.x == 0) __mbarrier_init(&filled, 3);
    __syncthreads();
    if (threadIdx.x == 32) staged = out[1];  // FAULT
    if (threadIdx.x % 32 != 0) return;
    const __mbarrier_token_t token = __mbarrier_arrive(&filled);
    if (threadIdx.x != 0) return;
    if (kFixed) __mbarrier_arrive(&filled);  // The third arrival, without which the test fails.
    while (!__mbarrier_test_wait(&filled, token) && kFixed) {
    }
    out[0] = staged;  // FAULT
}
MISTAKE(failed_test_of_a_barrier_taken_for_a_wait, race, error) {
    test_once<kFixed><<<1, 64>>>(zeros(2));
}

// The second warp ends the first phase, and runs on while the first still waits.
template <bool kFixed>
__global__ void read_a_phase_early(int* out) {
    __shared__ int staged[32];
    __shared__ Barrier step;
    start(step, 64);
    step.arrive_and_wait();
    if (threadIdx.x >= 32) staged[threadIdx.x - 32] = threadIdx.x;            // FAULT
    if (!kFixed && threadIdx.x < 32) out[threadIdx.x] = staged[threadIdx.x];  // FAULT
    step.arrive_and_wait();
    if (kFixed && threadIdx.x < 32) out[threadIdx.x] = staged[threadIdx.x];
}
MISTAKE(wait_does_not_cover_the_next_phase, race, error) {
    read_a_phase_early<kFixed><<<1, 64>>>(zeros(32));
}

// What one warp has acquired from another block, a barrier in memory passes on to the next.
__global__ void relay_through_a_barrier(int* message, int* ready, int* out) {
    __shared__ Barrier told;
    start(told, 64);
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(*ready);
    if (blockIdx.x == 1) {
        if (threadIdx.x == 0) *message = 42, flag.store(1, cuda::memory_order_release);
        return;
    }
    while (threadIdx.x == 0 && flag.load(cuda::memory_order_acquire) == 0) {
    }
    told.arrive_and_wait();
    out[threadIdx.x] = *message;
}
INNOCENT(acquired_data_passes_through_a_barrier) {
    relay_through_a_barrier<<<2, 64>>>(zeros(1), zeros(1), zeros(64));
}

template <bool kFixed>
__global__ void read_after_arriving(int* out) {
    __shared__ int staged[32];
    __shared__ Barrier filled;
    start(filled, 64);
    if (threadIdx.x >= 32) staged[threadIdx.x - 32] = threadIdx.x;  // FAULT
    auto token = filled.arrive();
    if (!kFixed && threadIdx.x < 32) out[threadIdx.x] = staged[threadIdx.x];  // FAULT
    filled.wait(std::move(token));
    if (kFixed && threadIdx.x < 32) out[threadIdx.x] = staged[threadIdx.x];
}
// CURE: behind the wait
MISTAKE(arriving_taken_for_waiting, race, error) {
    read_after_arriving<kFixed><<<1, 64>>>(zeros(32));
}

template <bool kFixed>
__global__ void arrive_for_the_warp(int* out) {
    __shared__ int row[32];
    __shared__ Barrier loaded;
    start(loaded, 33);
    if (threadIdx.x < 32) {
        row[threadIdx.x] = 5 * threadIdx.x;  // FAULT
        if (kFixed) __syncwarp();
        if (threadIdx.x == 0) (void)loaded.arrive();
    } else {
        loaded.arrive_and_wait();
        out[threadIdx.x - 32] = row[threadIdx.x - 32];  // FAULT
    }
}
// CURE: __syncwarp() before the arrival
MISTAKE(one_lane_arrives_for_its_warp, race, error) {
    arrive_for_the_warp<kFixed><<<1, 64>>>(zeros(32));
}

template <bool kFixed>
__global__ void stage_by_barrier(const int* in, int* out) {
    __shared__ int tile[64];
    __shared__ Barrier landed;
    start(landed, 64);
    cuda::memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int), landed);  // FAULT
    if (kFixed) landed.arrive_and_wait();
    __syncthreads();
    out[threadIdx.x] = tile[63 - threadIdx.x];  // FAULT
}
// CURE: arrive_and_wait()
MISTAKE(nobody_waits_on_the_copys_barrier, race, error) {
    stage_by_barrier<kFixed><<<1, 64>>>(counting(64), zeros(64));
}

template <bool kFixed>
__global__ void stage_and_clear(int* values, int* out) {
    __shared__ int tile[32];
    __pipeline_memcpy_async(&tile[threadIdx.x], &values[threadIdx.x], 4);  // FAULT
    __pipeline_commit();
    if (kFixed) __pipeline_wait_prior(0);
    values[threadIdx.x] = 0;  // FAULT
    __pipeline_wait_prior(0);
    out[threadIdx.x] = tile[threadIdx.x];
}
// CURE: Wait for it before writing there
MISTAKE(source_of_a_copy_is_overwritten, race, error) {
    stage_and_clear<kFixed><<<1, 32>>>(counting(32), zeros(32));
}

template <bool kFixed>
__global__ void mirror_in_place(int* values) {
    __shared__ int tile[64];
    __shared__ Barrier landed;
    start(landed, 64);
    cuda::memcpy_async(&tile[threadIdx.x], &values[threadIdx.x], sizeof(int), landed);  // FAULT
    if (!kFixed) values[threadIdx.x] = 0;                                               // FAULT
    landed.arrive_and_wait();
    values[63 - threadIdx.x] = tile[threadIdx.x];
}
// CURE: Wait for it before writing there
MISTAKE(source_of_a_tied_copy_is_overwritten, race, error) {
    mirror_in_place<kFixed><<<1, 64>>>(counting(64));
}

template <bool kFixed>
__global__ void peek_then_raise(const int* values, int* highest) {
    const int value = values[global_thread()];
    if (kFixed || value > *highest) atomicMax(highest, value);  // FAULT
}
// CURE: cuda::atomic_ref
MISTAKE(peek_spares_a_maximum, race, warning) {
    peek_then_raise<kFixed><<<4, 64>>>(counting(256), zeros(1));
}

template <bool kFixed>
__global__ void sell_tickets(int* left, int* sold) {
    if ((kFixed || *left > 0) && atomicAdd(left, -1) > 0) atomicAdd(sold, 1);  // FAULT
}
// CURE: drop the test
MISTAKE(peek_spares_an_addition, race, warning) {
    sell_tickets<kFixed><<<4, 64>>>(DeviceArray<int>(1, 100), zeros(1));
}

struct Stall {
    int sold, left;
};
template <bool kFixed>
__global__ void sell_at_stall(Stall** stalls) {
    Stall& stall = *stalls[0];
    if (!kFixed && stall.left <= 0) return;                         // FAULT
    if (atomicAdd(&stall.left, -1) > 0) atomicAdd(&stall.sold, 1);  // FAULT
}
// CURE: drop the test
MISTAKE(peek_at_a_member, race, warning) {
    DeviceArray<Stall> stall(1, {0, 100});
    sell_at_stall<kFixed><<<4, 64>>>(DeviceArray<Stall*>(1, stall));
}

template <bool kFixed>
__global__ void append_if_room(int* count, int* items) {
    if (!kFixed && *count >= 100) return;   // FAULT
    const int place = atomicAdd(count, 1);  // FAULT
    if (!kFixed || place < 100) items[place] = threadIdx.x;
}
// CURE: test the old value that it returns
MISTAKE(peek_alone_decides, race, error) {
    append_if_room<kFixed><<<1, 64>>>(zeros(1), zeros(100));
}

template <bool kFixed>
__global__ void clear_and_count(int* count) {
    if (threadIdx.x == 0) *static_cast<volatile int*>(count) = 0;  // FAULT
    if (kFixed) __syncthreads();
    atomicAdd(count, 1);  // FAULT
}
// CURE: Finish the store first
MISTAKE(volatile_store_meets_an_atomic, race, warning) {
    clear_and_count<kFixed><<<1, 64>>>(zeros(1));
}

__global__ void unlock_by_volatile_store(int* mutex, int* total) {
    while (atomicCAS(mutex, 0, 1) != 0) {
    }
    __threadfence();
    *total += 1;
    __threadfence();
    *static_cast<volatile int*>(mutex) = 0;
}
INNOCENT(volatile_store_releases_a_lock) {
    unlock_by_volatile_store<<<3, 40>>>(zeros(1), zeros(1));
}

__global__ void search_until_found(const int* values, volatile int* found) {
    if (*found != 0) return;
    if (values[global_thread()] == 70) *found = 1;
}
INNOCENT(volatile_flag_ends_a_search) { search_until_found<<<4, 64>>>(counting(256), zeros(1)); }

// What is read goes through shared memory, so nothing shows that the load is a poll.
__global__ void wait_as_a_block(int* flags, int* sums, int step) {
    __shared__ int is_ready;
    const int other = blockIdx.x + step;
    if (other >= 0 && other < gridDim.x) {
        do {
            __syncthreads();
            if (threadIdx.x == 0) {
                is_ready = step < 0 ? *static_cast<volatile int*>(&flags[other])
                                    : atomicAdd(&flags[other], 0);
            }
            __syncthreads();
        } while (is_ready == 0);
        __threadfence();
        if (threadIdx.x == 0) sums[blockIdx.x] = sums[other] + 1;
    }
    __threadfence();
    if (threadIdx.x == 0) atomicExch(&flags[blockIdx.x], 1);
}
INNOCENT(whole_blocks_wait_for_their_neighbours) {
    for (const int step : {-1, 1}) {
        const DeviceArray<int> sums = zeros(60);
        wait_as_a_block<<<60, 64>>>(zeros(60), sums, step);
        confirm(sums.read()[step < 0 ? 59 : 0] == 59, "the chain is whole");
    }
}
