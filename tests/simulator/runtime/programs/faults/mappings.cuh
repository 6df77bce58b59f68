// Memory that the program maps itself.
#include "../mapped.cuh"

__global__ void put_at(int* data, std::size_t index) { data[index + threadIdx.x] = 1; }

CASE(pages_on_both_sides_of_a_hole) {
    const Pages pages("rw -- rw");
    put_at<<<1, 32>>>(pages.ints(), 0);
    put_at<<<1, 32>>>(pages.ints(), 2 * kPageInts);
    MUST(first_of(pages.ints() + 2 * kPageInts) != 1);
}

CASE(warp_across_two_handles) {
    const Pages pages("rw rw");
    put_at<<<1, 32>>>(pages.ints(), kPageInts - 16);
    MUST(first_of(pages.ints() + kPageInts) != 1);
}

__global__ void run_into_hole(int* data);

CASE(later_warp_runs_into_a_hole) {
    const Pages pages("rw --");
    run_into_hole<<<1, 96>>>(pages.ints() + kPageInts - 80);
    MUST(cudaDeviceSynchronize() != cudaErrorIllegalAddress);
    std::exit(0);
}

__global__ void run_into_hole(int* data) {
    data[threadIdx.x] = 1;  // error: bad-pointer
}

__global__ void use_without_access(int* data);

CASE(page_with_no_access) {
    const Pages pages("no");
    use_without_access<<<1, 1>>>(pages.ints());
    MUST(cudaDeviceSynchronize() != cudaErrorIllegalAddress);
    std::exit(0);
}

__global__ void use_without_access(int* data) {
    atomicAdd(data, 1);  // error: bad-pointer
}

CASE(copy_into_a_hole) {
    const Pages pages("rw --");
    const int values[2] = {};
    cudaMemcpy(pages.ints() + kPageInts - 1, values, sizeof values, kIn);  // error: bad-pointer
}

CASE(reservation_given_to_cuda_free) {
    const Pages pages("rw");
    cudaFree(pages.ints());  // error: api
}

__global__ void count_if_set(const int* flag, int* count);

CASE(fresh_handle_at_a_used_address) {
    Pages pages("rw");
    put_at<<<1, 1>>>(pages.ints(), 0);
    pages.unmap();
    pages.map("rw");
    count_if_set<<<1, 1>>>(pages.ints(), device_array(1));
}

__global__ void count_if_set(const int* flag, int* count) {
    if (*flag != 0) atomicAdd(count, 1);  // error: uninitialised
}

CASE(handle_and_addresses_that_leak) {
    CUmemGenericAllocationHandle handle = 0;
    CUdeviceptr start = 0;
    const CUmemAllocationProp properties = pinned_on(0);
    MUST(cuInit(0));
    MUST(cuMemCreate(&handle, kPageBytes, &properties, 0));  // warning: leak
    MUST(cuMemAddressReserve(&start, kPageBytes, 0, 0, 0));  // warning: leak
}

CASE(window_that_is_too_large) {
    cudaStreamAttrValue value{};
    value.accessPolicyWindow = {device_array(1), kHuge, 1, cudaAccessPropertyPersisting};
    cudaStreamSetAttribute(0, cudaStreamAttributeAccessPolicyWindow, &value);  // error: api
}
