// A parent shares memory, events and a pool with a child that it forks and one that it executes.
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "../statuses.cuh"

constexpr int kCount = 64, kLink = 9;
constexpr size_t kPage = 2 << 20;
constexpr unsigned kLazy = cudaIpcMemLazyEnablePeerAccess;
constexpr unsigned kForOthers = cudaEventInterprocess | cudaEventDisableTiming;
constexpr cudaMemAllocationHandleType kPoolFile = cudaMemHandleTypePosixFileDescriptor;
constexpr CUmemAllocationHandleType kFile = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;

struct Letter {
    cudaIpcMemHandle_t memory;
    cudaIpcEventHandle_t ready, done;
    cudaMemPoolPtrExportData pooled;
};

// A letter, with the descriptors of a pool and of mappable memory.
struct Parcel {
    Letter letter{};
    iovec part{&letter, sizeof letter};
    alignas(cmsghdr) char control[CMSG_SPACE(2 * sizeof(int))]{};
    msghdr message{nullptr, 0, &part, 1, control, sizeof control};

    int* files() { return reinterpret_cast<int*>(CMSG_DATA(CMSG_FIRSTHDR(&message))); }
};

void pass_turn(int link) {
    char byte = 0;
    if (write(link, &byte, 1) != 1) std::exit(1);
}

void await_turn(int link) {
    char byte = 0;
    if (read(link, &byte, 1) != 1) std::exit(1);
}

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }

int last_of(const int* data, cudaStream_t stream = nullptr) {
    int value = 0;
    MUST(cudaMemcpyAsync(&value, data + kCount - 1, 4, cudaMemcpyDeviceToHost, stream));
    MUST(cudaStreamSynchronize(stream));
    return value;
}

int* map_page(CUmemGenericAllocationHandle handle) {
    CUdeviceptr start = 0;
    const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    MUST(cuMemAddressReserve(&start, kPage, 0, 0, 0));
    MUST(cuMemMap(start, kPage, 0, handle, 0));
    MUST(cuMemSetAccess(start, kPage, &access, 1));
    MUST(cuMemRelease(handle));
    return reinterpret_cast<int*>(start);
}

void unmap_page(int* page) {
    MUST(cuMemUnmap(reinterpret_cast<CUdeviceptr>(page), kPage));
    MUST(cuMemAddressFree(reinterpret_cast<CUdeviceptr>(page), kPage));
}

void use_descriptors(Parcel& parcel) {
    const auto as_pointer = [&](int file) { return reinterpret_cast<void*>(intptr_t{file}); };
    cudaMemPool_t pool = nullptr;
    int* pooled = nullptr;
    MUST(cudaMemPoolImportFromShareableHandle(&pool, as_pointer(parcel.files()[0]), kPoolFile, 0));
    const cudaMemAccessDesc access{{cudaMemLocationTypeDevice}, cudaMemAccessFlagsProtReadWrite};
    cudaMemLocation card = access.location;
    cudaMemAccessFlags flags{};
    SHOW(cudaMemPoolGetAccess(&flags, pool, &card));
    SHOW(flags);
    SHOW(cudaMemPoolSetAccess(pool, &access, 1));
    SHOW(cudaMallocAsync(&pooled, 4, pool, nullptr));
    SHOW(cudaMemPoolImportPointer(reinterpret_cast<void**>(&pooled), pool, &parcel.letter.pooled));
    add<<<1, kCount>>>(pooled, 20);
    SHOW(cudaFreeAsync(pooled, nullptr));

    CUmemGenericAllocationHandle handle = 0;
    SHOW(cuMemImportFromShareableHandle(&handle, as_pointer(parcel.files()[1]), kFile));
    int* const page = map_page(handle);
    add<<<1, kCount>>>(page, 300);
    MUST(cudaDeviceSynchronize());
    unmap_page(page);
    MUST(cudaMemPoolDestroy(pool));
}

int be_child(int link) {
    Parcel parcel;
    if (recvmsg(link, &parcel.message, MSG_WAITALL) != sizeof(Letter)) return 1;
    const Letter& letter = parcel.letter;
    void *memory = nullptr, *again = nullptr;
    SHOW(cudaIpcOpenMemHandle(&memory, letter.memory, 8));
    SHOW(cudaIpcOpenMemHandle(&memory, letter.memory, kLazy));
    SHOW(cudaIpcOpenMemHandle(&again, letter.memory, kLazy));
    SHOW(again == memory);
    SHOW(cudaIpcCloseMemHandle(again));
    cudaIpcMemHandle_t passed_on{};
    SHOW(cudaIpcGetMemHandle(&passed_on, memory));
    cudaEvent_t ready = nullptr, done = nullptr;
    SHOW(cudaIpcOpenEventHandle(&ready, letter.ready));
    SHOW(cudaIpcOpenEventHandle(&done, letter.done));
    MUST(cudaStreamWaitEvent(nullptr, ready));
    add<<<1, kCount>>>(static_cast<int*>(memory), 1000);
    MUST(cudaEventRecord(done));
    SHOW(last_of(static_cast<int*>(memory)));
    use_descriptors(parcel);
    SHOW(cudaIpcCloseMemHandle(memory));
    SHOW(cudaIpcCloseMemHandle(memory));
    pass_turn(link);
    await_turn(link);
    MUST(cudaEventDestroy(ready));
    MUST(cudaEventDestroy(done));
    return 0;
}

// @return The parent's end of a socket to it.
int start_child(char* program) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) std::exit(1);
    if (fork() == 0) {
        close(ends[0]);
        if (program == nullptr) std::exit(be_child(ends[1]));
        dup2(ends[1], kLink);
        execl(program, program, "child", nullptr);
        _exit(1);
    }
    close(ends[1]);
    return ends[0];
}

void share_wrongly(const Letter& letter, int* memory, int* pooled) {
    void* opened = nullptr;
    cudaIpcMemHandle_t handle{};
    SHOW(cudaIpcOpenMemHandle(&opened, handle, kLazy));
    SHOW(cudaIpcOpenMemHandle(&opened, letter.memory, kLazy));
    SHOW(cudaIpcGetMemHandle(&handle, &handle));
    SHOW(cudaIpcGetMemHandle(&handle, memory + 1));
    SHOW(std::memcmp(&handle, &letter.memory, sizeof handle) == 0);
    SHOW(cudaIpcGetMemHandle(&handle, pooled));
    int* pinned = nullptr;
    MUST(cudaMallocHost(&pinned, 4));
    SHOW(cudaIpcGetMemHandle(&handle, pinned));
    MUST(cudaFreeHost(pinned));
    cudaEvent_t event = nullptr;
    cudaIpcEventHandle_t event_handle{};
    SHOW(cudaIpcOpenEventHandle(&event, event_handle));
    SHOW(cudaIpcOpenEventHandle(&event, letter.ready));
    MUST(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    SHOW(cudaIpcGetEventHandle(&event_handle, event));
    MUST(cudaEventDestroy(event));
    cudaMemPool_t usual = nullptr;
    cudaMemPoolPtrExportData data{};
    int file = -1;
    MUST(cudaDeviceGetDefaultMemPool(&usual, 0));
    SHOW(cudaMemPoolExportToShareableHandle(&file, usual, kPoolFile, 0));
    SHOW(cudaMemPoolExportPointer(&data, memory));
    SHOW(cudaGetLastError());
}

void be_slow(void*) { usleep(400'000); }

int main(int count, char** arguments) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    if (count > 1) return be_child(kLink);
    const int forked = start_child(nullptr);

    Parcel parcel;
    Letter& letter = parcel.letter;
    *CMSG_FIRSTHDR(&parcel.message) = {CMSG_LEN(2 * sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    const DeviceArray<int> memory(kCount, 5);
    SHOW(attribute(CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED));
    SHOW(cudaIpcGetMemHandle(&letter.memory, memory));
    cudaEvent_t ready = nullptr, done = nullptr;
    MUST(cudaEventCreateWithFlags(&ready, kForOthers));
    MUST(cudaEventCreateWithFlags(&done, kForOthers));
    SHOW(cudaIpcGetEventHandle(&letter.ready, ready));
    SHOW(cudaIpcGetEventHandle(&letter.done, done));

    cudaMemPool_t pool = nullptr;
    int* pooled = nullptr;
    const cudaMemPoolProps properties{
        cudaMemAllocationTypePinned, kPoolFile, {cudaMemLocationTypeDevice}};
    MUST(cudaMemPoolCreate(&pool, &properties));
    MUST(cudaMallocAsync(&pooled, kCount * sizeof(int), pool, nullptr));
    SHOW(cudaMemPoolExportToShareableHandle(&parcel.files()[0], pool, kPoolFile, 0));
    SHOW(cudaMemPoolExportPointer(&letter.pooled, pooled));
    CUmemGenericAllocationHandle handle = 0;
    const CUmemAllocationProp shareable{
        CU_MEM_ALLOCATION_TYPE_PINNED, kFile, {CU_MEM_LOCATION_TYPE_DEVICE}};
    MUST(cuMemCreate(&handle, kPage, &shareable, 0));
    SHOW(cuMemExportToShareableHandle(&parcel.files()[1], handle, kFile, 0));
    int* const page = map_page(handle);
    MUST(cudaMemset(pooled, 0, kCount * sizeof(int)));
    MUST(cudaMemset(page, 0, kCount * sizeof(int)));
    share_wrongly(letter, memory, pooled);
    MUST(cudaDeviceSynchronize());

    // Only the child orders the second stream after the first.
    cudaStream_t first = nullptr, second = nullptr;
    MUST(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
    MUST(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
    for (const int link : {forked, start_child(arguments[0])}) {
        MUST(cudaLaunchHostFunc(first, be_slow, nullptr));
        add<<<1, kCount, 0, first>>>(memory, 1);
        MUST(cudaEventRecord(ready, first));
        if (sendmsg(link, &parcel.message, 0) != sizeof letter) return 1;
        await_turn(link);
        MUST(cudaStreamWaitEvent(second, done));
        SHOW(last_of(memory, second));
        SHOW(last_of(pooled));
        SHOW(last_of(page));
        pass_turn(link);
        int status = 0;
        wait(&status);
        SHOW(status);
    }
    unmap_page(page);
    MUST(cudaFreeAsync(pooled, nullptr));
    MUST(cudaDeviceSynchronize());
    MUST(cudaMemPoolDestroy(pool));
}
