// For a machine of three devices. A case whose name starts with "wrong" has one fault, on the line
// that names its kind. Every other one is sound, and checks itself.
#include <thread>

#include "cases.cuh"

__device__ int own_variable = 5;
__managed__ int shared_variable = 5;

__global__ void add(int* value, int amount) {
    *value += amount;  // bad-pointer
}

__global__ void add_to_variables(int amount) {
    own_variable += amount;
    shared_variable += amount;
}

__global__ void await_flag(const volatile int* flag, int* out) {
    while (*flag == 0) continue;
    *out = *flag;
}

__global__ void raise_flag(volatile int* flag) { *flag = 42; }

int* array_on(int device) {
    MUST(cudaSetDevice(device));
    return device_array(1);
}

std::size_t free_bytes_of(int device) {
    std::size_t bytes = 0;
    MUST(cudaSetDevice(device));
    MUST(cudaMemGetInfo(&bytes, nullptr));
    return bytes;
}

CASE(are_counted_and_chosen_by_thread) {
    int count = 0, device = 0, first_bus = 0, last_bus = 0;
    MUST(cudaGetDeviceCount(&count));
    MUST(count != 3 || cudaSetDevice(3) != cudaErrorInvalidDevice);
    MUST(cudaSetDevice(2));
    std::thread([&] { MUST(cudaGetDevice(&device)); }).join();
    MUST(device != 0 || cudaGetDevice(&device) != cudaSuccess || device != 2);
    MUST(cudaDeviceGetAttribute(&first_bus, cudaDevAttrPciBusId, 0));
    MUST(cudaDeviceGetAttribute(&last_bus, cudaDevAttrPciBusId, 2));
    MUST(first_bus == last_bus);
}

CASE(have_their_own_memory) {
    const std::size_t before = free_bytes_of(0);
    cudaPointerAttributes attributes{};
    MUST(cudaPointerGetAttributes(&attributes, array_on(1)));
    MUST(attributes.device != 1 || free_bytes_of(1) >= before || free_bytes_of(0) != before);
}

CASE(have_their_own_variables) {
    for (int device = 0; device < 3; ++device) {
        MUST(cudaSetDevice(device));
        add_to_variables<<<1, 1>>>(device + 1);
        int value = 0;
        MUST(cudaMemcpyFromSymbol(&value, own_variable, sizeof value));
        MUST(value != 6 + device);
    }
    MUST(shared_variable != 11);
}

CASE(are_reset_one_by_one) {
    int* kept = array_on(1);
    cudaStream_t stream = new_stream();
    array_on(0);
    MUST(cudaDeviceReset());
    MUST(cudaSetDevice(1));
    add<<<1, 1, 0, stream>>>(kept, 42);
    MUST(first_of(kept) != 42);
}

CASE(reach_a_peer) {
    int* far = array_on(1);
    int can = 0;
    MUST(cudaSetDevice(0));
    MUST(cudaDeviceCanAccessPeer(&can, 0, 1));
    MUST(can != 1 || cudaDeviceDisablePeerAccess(1) != cudaErrorPeerAccessNotEnabled);
    MUST(cudaDeviceEnablePeerAccess(1, 0));
    MUST(cudaDeviceEnablePeerAccess(1, 0) != cudaErrorPeerAccessAlreadyEnabled);
    add<<<1, 1>>>(far, 42);
    MUST(first_of(far) != 42);
}

// In the default stream, the copy is ordered with the work of both devices.
CASE(copy_to_a_peer) {
    int* to = array_on(2);
    int* from = array_on(1);
    add<<<1, 1>>>(from, 40);
    MUST(cudaSetDevice(0));
    MUST(cudaMemcpyPeer(to, 2, from, 1, sizeof(int)));
    MUST(cudaSetDevice(2));
    add<<<1, 1>>>(to, 2);
    MUST(first_of(to) != 42);
}

CASE(wait_for_an_event_of_a_peer) {
    int* from = array_on(1);
    cudaEvent_t event = new_event();
    add<<<1, 1>>>(from, 42);
    MUST(cudaEventRecord(event));
    int* to = array_on(0);
    cudaStream_t stream = new_stream();
    MUST(cudaStreamWaitEvent(stream, event));
    MUST(cudaMemcpyPeerAsync(to, 0, from, 1, sizeof(int), stream));
    MUST(first_of(to) != 42);
}

CASE(run_at_the_same_time) {
    int *flag = array_on(0), *result = array_on(0);
    await_flag<<<1, 1>>>(flag, result);
    MUST(cudaSetDevice(1));
    MUST(cudaDeviceEnablePeerAccess(0, 0));
    raise_flag<<<1, 1>>>(flag);
    MUST(cudaSetDevice(0));
    MUST(first_of(result) != 42);
}

CASE(wrong_pointer) {
    int* far = array_on(1);
    MUST(cudaDeviceEnablePeerAccess(0, 0));  // That is the other way round.
    MUST(cudaSetDevice(0));
    add<<<1, 1>>>(far, 1);
    MUST(cudaDeviceSynchronize() != cudaErrorIllegalAddress);
    MUST(cudaSetDevice(1));
    MUST(cudaDeviceSynchronize());
    std::exit(0);
}

CASE(wrong_stream) {
    cudaStream_t stream = new_stream();
    int* value = array_on(1);
    add<<<1, 1, 0, stream>>>(value, 1);  // api
}

CASE(wrong_event) {
    cudaEvent_t event = new_event();
    MUST(cudaSetDevice(1));
    cudaEventRecord(event);  // api
}

CASE(wrong_pair_of_events) {
    cudaEvent_t events[2];
    for (int device = 0; device < 2; ++device) {
        MUST(cudaSetDevice(device));
        MUST(cudaEventRecord(events[device] = new_event()));
        MUST(cudaDeviceSynchronize());
    }
    float time = 0;
    cudaEventElapsedTime(&time, events[0], events[1]);  // api
}

CASE(wrong_device_is_waited_for) {
    int* result = pinned_array(1);
    MUST(cudaSetDevice(1));
    add<<<1, 1>>>(result, 1);
    MUST(cudaSetDevice(0));
    MUST(cudaDeviceSynchronize());
    MUST(*result < 0);  // stream-order
}

int main(int count, char** arguments) {
    run_case(count, arguments);
    for (int device = 0; device < 3 && count > 1; ++device) {
        MUST(cudaSetDevice(device));
        MUST(cudaDeviceReset());
    }
}
