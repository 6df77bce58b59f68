// Reserves addresses and maps memory there, rightly and wrongly.
#include "../statuses.cuh"

constexpr size_t kPage = 2 << 20;
constexpr int kInts = kPage / sizeof(int);
constexpr CUmemLocation kCard{CU_MEM_LOCATION_TYPE_DEVICE, 0};
constexpr CUmemAllocationProp kPlain{CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, kCard};
constexpr CUmemAccess_flags kNone = CU_MEM_ACCESS_FLAGS_PROT_NONE,
                            kRead = CU_MEM_ACCESS_FLAGS_PROT_READ,
                            kBoth = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
using Handle = CUmemGenericAllocationHandle;

__global__ void number(int* out, int step) { out[threadIdx.x * step] = 100 + threadIdx.x; }
__global__ void copy_one(int* to, const int* from) { *to = *from; }

int* ints(CUdeviceptr address) { return reinterpret_cast<int*>(address); }

int int_at(CUdeviceptr address) {
    int value = 0;
    const CUresult status = cuMemcpyDtoH(&value, address, sizeof value);
    return status == CUDA_SUCCESS ? value : -status;
}

CUresult allow(CUdeviceptr start, size_t bytes, CUmemAccess_flags flags, int device = 0) {
    const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, device}, flags};
    return cuMemSetAccess(start, bytes, &access, 1);
}

int rights_at(CUdeviceptr address) {
    unsigned long long flags = 9;
    const CUresult status = cuMemGetAccess(&flags, &kCard, address);
    return status == CUDA_SUCCESS ? flags : -status;
}

int type_at(CUdeviceptr address) {
    cudaPointerAttributes attributes{};
    MUST(cudaPointerGetAttributes(&attributes, ints(address)));
    return attributes.type;
}

Handle create(size_t bytes) {
    Handle handle = 0;
    MUST(cuMemCreate(&handle, bytes, &kPlain, 0));
    return handle;
}

CUdeviceptr reserve(size_t bytes, size_t alignment = 0) {
    CUdeviceptr start = 0;
    MUST(cuMemAddressReserve(&start, bytes, alignment, 0, 0));
    return start;
}

void ask_and_create() {
    SHOW(attribute(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED));
    SHOW(attribute(CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED));
    size_t bytes = 0;
    SHOW(cuMemGetAllocationGranularity(&bytes, &kPlain, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    SHOW(bytes);
    SHOW(cuMemGetAllocationGranularity(&bytes, &kPlain, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED));
    SHOW(bytes);
    Handle handle = 0;
    SHOW(cuMemCreate(&handle, 0, &kPlain, 0));
    SHOW(cuMemCreate(&handle, 4096, &kPlain, 0));
    SHOW(cuMemCreate(&handle, kPage, &kPlain, 1));
    SHOW(cuMemCreate(&handle, size_t{1} << 40, &kPlain, 0));
    CUmemAllocationProp wanted = kPlain;
    wanted.location.id = 99;
    SHOW(cuMemCreate(&handle, kPage, &wanted, 0));
    wanted = {};
    SHOW(cuMemCreate(&handle, kPage, &wanted, 0));
    wanted = kPlain;
    wanted.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_GENERIC;
    SHOW(cuMemCreate(&handle, kPage, &wanted, 0));
    wanted = {};
    SHOW(cuMemGetAllocationPropertiesFromHandle(&wanted, handle));
    SHOW(wanted.allocFlags.compressionType);
    int file = -1;
    SHOW(cuMemExportToShareableHandle(&file, handle, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
    SHOW(cuMemRelease(handle));

    CUdeviceptr start = 0;
    SHOW(cuMemAddressReserve(&start, 0, 0, 0, 0));
    SHOW(cuMemAddressReserve(&start, 1000, 0, 0, 0));
    SHOW(cuMemAddressReserve(&start, 4096, 0, 0, 0));
    SHOW(cuMemAddressReserve(&start, kPage, 3000, 0, 0));
    SHOW(cuMemAddressReserve(&start, kPage, 0, 0, 1));
    start = reserve(kPage, 1 << 30);
    SHOW(start % (1 << 30));
    SHOW(cuMemAddressFree(start, 2 * kPage));
    SHOW(cuMemAddressFree(start, kPage));
    SHOW(cuMemAddressFree(start, kPage));
}

void map_wrongly() {
    const Handle small = create(kPage), large = create(2 * kPage);
    const CUdeviceptr start = reserve(8 * kPage);
    SHOW(cuMemMap(start + 4096, kPage, 0, small, 0));
    SHOW(cuMemMap(start, 4096, 0, small, 0));
    SHOW(cuMemMap(start, 2 * kPage, 0, small, 0));
    SHOW(cuMemMap(start, kPage, 0, small, 1));
    SHOW(cuMemMap(start + 4 * kPage, kPage, kPage, large, 0));
    SHOW(cuMemMap(start + 5 * kPage, kPage, 0, large, 0));
    SHOW(allow(start, kPage, kBoth));
    SHOW(cuMemUnmap(start, kPage));
    SHOW(rights_at(start));
    SHOW(type_at(start));
    SHOW(cuMemMap(start, 2 * kPage, 0, large, 0));
    SHOW(cuMemMap(start + kPage, kPage, 0, small, 0));
    SHOW(rights_at(start));
    SHOW(type_at(start));
    SHOW(cuMemsetD32(start, 7, 16));
    SHOW(int_at(start));
    SHOW(allow(start, kPage, kBoth));
    SHOW(allow(start, 4096, kBoth));
    SHOW(allow(start, 3 * kPage, kBoth));
    SHOW(allow(start, 2 * kPage, kBoth, 99));
    SHOW(allow(start, 2 * kPage, CUmemAccess_flags(2)));
    SHOW(allow(start, 2 * kPage, kBoth));
    SHOW(rights_at(start + kPage));
    SHOW(cuMemsetD32(start, 7, 16));
    SHOW(cuMemsetD32(start + 2 * kPage - 8, 7, 16));
    SHOW(int_at(start + 2 * kPage));
    SHOW(allow(start, 2 * kPage, kRead));
    SHOW(rights_at(start));
    SHOW(int_at(start));
    SHOW(allow(start, 2 * kPage, kNone));
    SHOW(rights_at(start));
    SHOW(cuMemUnmap(start, kPage));
    SHOW(cuMemAddressFree(start, 8 * kPage));
    SHOW(cuMemUnmap(start, 3 * kPage));
    SHOW(rights_at(start));
    SHOW(cuMemRelease(small));
    SHOW(cuMemRelease(large));
}

void use_as_one_array() {
    const Handle first = create(kPage), second = create(2 * kPage);
    const CUdeviceptr start = reserve(size_t{64} << 30), elsewhere = reserve(4 * kPage);
    MUST(cuMemMap(start, kPage, 0, first, 0));
    MUST(cuMemMap(start + kPage, 2 * kPage, 0, second, 0));
    MUST(allow(start, 3 * kPage, kBoth));
    number<<<1, 48>>>(ints(start), kInts / 16);
    SHOW(cuMemsetD32(start + kPage - 8, 5, 2));
    int across[3] = {};
    SHOW(cuMemcpyDtoH(across, start + kPage - 8, sizeof across));
    std::printf("across two handles: %d %d %d\n", across[0], across[1], across[2]);

    CUdeviceptr base = 0;
    size_t bytes = 0;
    SHOW(cuMemGetAddressRange(&base, &bytes, start + 2 * kPage));
    std::printf("range: %llu %zu\n", base - start, bytes);
    SHOW(cuMemGetAddressRange(&base, &bytes, start + 3 * kPage));
    SHOW(cuPointerGetAttribute(&base, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, start + kPage));
    SHOW(base == start);
    Handle found = 0;
    SHOW(cuMemRetainAllocationHandle(&found, ints(start + kPage + 12)));
    SHOW(found == second);
    SHOW(cuMemRelease(found));
    SHOW(cuMemRetainAllocationHandle(&found, ints(start + 3 * kPage)));

    // The same memory at two addresses, and then only at the new one.
    MUST(cuMemMap(elsewhere + 2 * kPage, kPage, 0, first, 0));
    MUST(allow(elsewhere + 2 * kPage, kPage, kBoth));
    copy_one<<<1, 1>>>(ints(elsewhere + 2 * kPage) + 1, ints(start + kPage));
    MUST(cuCtxSynchronize());
    SHOW(int_at(start + 4));
    SHOW(cuMemUnmap(start, 3 * kPage));
    SHOW(cuMemAddressFree(start, size_t{64} << 30));
    MUST(cuMemMap(elsewhere, 2 * kPage, 0, second, 0));
    MUST(allow(elsewhere, 2 * kPage, kRead));
    SHOW(cuMemRelease(first));
    SHOW(cuMemRelease(second));
    SHOW(cuMemsetD32(elsewhere + 64, 1, 1));
    SHOW(int_at(elsewhere + kPage));
    SHOW(int_at(elsewhere + 2 * kPage));
    copy_one<<<1, 1>>>(ints(elsewhere), ints(elsewhere + kPage));
    SHOW(cuCtxSynchronize());
}

int main() {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    MUST(cudaSetDevice(0));
    ask_and_create();
    map_wrongly();
    use_as_one_array();
}
