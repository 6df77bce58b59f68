// Memory that two processes or two devices share. Each case checks its own results.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "mapped.cuh"

// A child with a device of its own, which opens the memory that the parent then sends it.
class Child {
public:
    explicit Child(void (*work)(int* memory), bool expects_memory = true) {
        MUST(pipe(ends_));
        if (fork() != 0) return;
        cudaIpcMemHandle_t handle;
        MUST(read(ends_[0], &handle, sizeof handle) != sizeof handle);
        void* memory = nullptr;
        const auto opened = cudaIpcOpenMemHandle(&memory, handle, cudaIpcMemLazyEnablePeerAccess);
        if (!expects_memory) std::exit(opened == cudaErrorInvalidValue ? 0 : 1);
        MUST(opened);
        work(static_cast<int*>(memory));
        MUST(cudaIpcCloseMemHandle(memory));
        std::exit(0);
    }

    void send(const cudaIpcMemHandle_t& handle) const {
        MUST(write(ends_[1], &handle, sizeof handle) != sizeof handle);
    }

    void join() const {
        int ending = 0;
        MUST(wait(&ending) < 0 || ending != 0);
    }

private:
    int ends_[2];
};

cudaIpcMemHandle_t handle_of(int* memory) {
    cudaIpcMemHandle_t handle{};
    MUST(cudaIpcGetMemHandle(&handle, memory));
    return handle;
}

__global__ void count_up(int* total) { atomicAdd(total, 1); }

void count_often(int* total) {
    for (int launch = 0; launch < 20; ++launch) count_up<<<100, 256>>>(total);
    MUST(cudaDeviceSynchronize());
}

CASE(atomics_of_two_processes) {
    const Child child(count_often);
    int* total = device_array(1);
    child.send(handle_of(total));
    count_often(total);
    child.join();
    MUST(first_of(total) != 2 * 20 * 100 * 256);
    MUST(cudaFree(total));
}

__global__ void await_flag(const volatile int* flag) {
    while (*flag == 0) continue;
}

CASE(kernel_waits_for_another_process) {
    const Child child([](int* flag) {
        usleep(500'000);
        count_up<<<1, 1>>>(flag);
    });
    int* flag = device_array(1);
    child.send(handle_of(flag));
    await_flag<<<1, 1>>>(flag);
    MUST(cudaDeviceSynchronize());
    child.join();
    MUST(cudaFree(flag));
}

__global__ void count_for_long(int* total) {
    for (int round = 0; round < 1000; ++round) atomicAdd(total, 0);
}

CASE(child_dies_in_its_turn) {
    const Child child([](int* total) {
        std::signal(SIGALRM, [](int) { _exit(0); });
        ualarm(300'000, 0);
        count_for_long<<<1 << 20, 256>>>(total);
    });
    int* total = device_array(1);
    child.send(handle_of(total));
    child.join();
    count_up<<<1, 3>>>(total);
    MUST(first_of(total) != 3);
    MUST(cudaFree(total));
}

__global__ void count_if_set(int* data, int index) {
    if (data[index] != 0) atomicAdd(data, 1);
}

CASE(child_reads_what_nobody_wrote) {
    const Child child([](int* data) { count_if_set<<<1, 1>>>(data, 1); });
    int* data = nullptr;
    MUST(cudaMalloc(&data, 2 * sizeof(int)));
    MUST(cudaMemset(data, 0, sizeof(int)));
    child.send(handle_of(data));
    child.join();
    MUST(cudaFree(data));
}

CASE(child_opens_freed_memory) {
    const Child child(nullptr, false);
    int* data = device_array(1);
    const cudaIpcMemHandle_t handle = handle_of(data);
    MUST(cudaFree(data));
    child.send(handle);
    child.join();
}

// Prints the list of the system's shared memory while it holds a segment of an unusual size.
CASE(ends_while_it_shares) {
    handle_of(device_array(std::size_t{77} << 17));
    for (std::ifstream list("/proc/sysvipc/shm"); list.peek() != EOF;) std::putchar(list.get());
    std::fflush(stdout);
    _exit(0);
}

CASE(mapping_of_another_device) {
    const Pages pages("rw", 1);
    MUST(cudaMemset(pages.ints(), 0, sizeof(int)));
    count_up<<<1, 3>>>(pages.ints());
    MUST(first_of(pages.ints()) != 3);
    MUST(cudaSetDevice(1));
    count_up<<<1, 3>>>(pages.ints());
    MUST(cudaDeviceSynchronize() != cudaErrorIllegalAddress);
    std::exit(0);
}

CASE(pool_of_another_device) {
    cudaMemPool_t pool = nullptr;
    int* total = nullptr;
    MUST(cudaDeviceGetDefaultMemPool(&pool, 1));
    MUST(cudaMallocAsync(&total, sizeof(int), pool, nullptr));
    const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
    MUST(cudaMemPoolSetAccess(pool, &access, 1));
    MUST(cudaMemset(total, 0, sizeof(int)));
    count_up<<<1, 3>>>(total);
    MUST(first_of(total) != 3);
    MUST(cudaFreeAsync(total, nullptr));
}

int main(int count, char** arguments) { return run_case(count, arguments); }
