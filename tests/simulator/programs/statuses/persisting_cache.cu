// The calls that keep data in the L2 cache, and the other attributes of a stream.
#include <cmath>

#include "../statuses.cuh"

constexpr cudaAccessProperty kNormal = cudaAccessPropertyNormal,
                             kKeep = cudaAccessPropertyPersisting,
                             kStream = cudaAccessPropertyStreaming;

__global__ void touch(int* data) { data[threadIdx.x] += 1; }

size_t set_aside() {
    size_t bytes = 1;
    MUST(cudaDeviceGetLimit(&bytes, cudaLimitPersistingL2CacheSize));
    return bytes;
}

void try_limits(size_t most) {
    SHOW(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, most));
    SHOW(set_aside() == most);
    SHOW(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 0));
    SHOW(set_aside());
    SHOW(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, most + 1));
    SHOW(cuCtxSetLimit(CU_LIMIT_PERSISTING_L2_CACHE_SIZE, 2 * most));
    SHOW(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 1000));
    SHOW(set_aside() > 1000);
    SHOW(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 32));
    SHOW(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256));
    SHOW(cudaCtxResetPersistingL2Cache());
    SHOW(cuCtxResetPersistingL2Cache());
}

void show_window(cudaStream_t stream) {
    cudaStreamAttrValue value{};
    MUST(cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
    const cudaAccessPolicyWindow& window = value.accessPolicyWindow;
    std::printf("window: %d %zu %g %d %d\n", window.base_ptr != nullptr, window.num_bytes,
                window.hitRatio, window.hitProp, window.missProp);
}

// The statuses of a window as a stream's attribute and as a launch's, in thousands and ones.
int try_window(cudaStream_t stream, int* data, cudaAccessPolicyWindow window) {
    cudaLaunchAttribute attribute{cudaLaunchAttributeAccessPolicyWindow};
    attribute.val.accessPolicyWindow = window;
    const cudaLaunchConfig_t config{1, 32, 0, stream, &attribute, 1};
    const int of_launch = cudaLaunchKernelEx(&config, touch, data);
    return 1000 * cudaStreamSetAttribute(stream, attribute.id, &attribute.val) + of_launch;
}

void try_windows(cudaStream_t stream, size_t most) {
    const DeviceArray<int> data(1024, 0);
    int host = 0;
    show_window(stream);
    SHOW(try_window(stream, data, {data, most, 1, kKeep, kNormal}));
    SHOW(try_window(stream, data, {data, most + 1, 1, kKeep, kNormal}));
    SHOW(try_window(stream, data, {data, 0, 0, kNormal, kNormal}));
    SHOW(try_window(stream, data, {nullptr, 4096, 1, kKeep, kNormal}));
    SHOW(try_window(stream, data, {&host, 4, 1, kKeep, kNormal}));
    SHOW(try_window(stream, data, {data, 4096, 1.5f, kKeep, kNormal}));
    SHOW(try_window(stream, data, {data, 4096, -0.5f, kKeep, kNormal}));
    SHOW(try_window(stream, data, {data, 0, 1.5f, kKeep, kNormal}));
    SHOW(try_window(stream, data, {data, 4096, 1, kKeep, kKeep}));
    SHOW(try_window(stream, data, {data, 4096, 1, cudaAccessProperty(3), kNormal}));
    SHOW(try_window(stream, data, {data, 4096, 0.5f, kKeep, kStream}));
    show_window(stream);
    MUST(cudaStreamSynchronize(stream));
    SHOW(cudaGetLastError());
    SHOW(data.read()[0]);
}

void try_other_attributes(cudaStream_t stream) {
    cudaStream_t other = nullptr;
    MUST(cudaStreamCreate(&other));
    cudaStreamAttrValue value{};
    SHOW(cudaStreamGetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
    SHOW(value.syncPolicy);
    value.syncPolicy = cudaSyncPolicyYield;
    SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
    value.syncPolicy = cudaSynchronizationPolicy(7);
    SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
    value.priority = -1;
    SHOW(cudaStreamSetAttribute(stream, cudaLaunchAttributePriority, &value));
    SHOW(cudaStreamSetAttribute(stream, cudaLaunchAttributeCooperative, &value));
    SHOW(cudaStreamGetAttribute(stream, cudaLaunchAttributeCooperative, &value));
    SHOW(cudaStreamCopyAttributes(other, stream));
    show_window(other);
    CUstreamAttrValue kept{};
    SHOW(cuStreamGetAttribute(other, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY, &kept));
    SHOW(kept.syncPolicy);
    SHOW(cuStreamGetAttribute(other, CU_LAUNCH_ATTRIBUTE_PRIORITY, &kept));
    SHOW(kept.priority);
    kept = {};
    SHOW(cuStreamSetAttribute(other, CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW, &kept));
    SHOW(cuStreamCopyAttributes(stream, other));
    show_window(stream);
    MUST(cudaStreamDestroy(other));
}

int main() {
    cudaDeviceProp card{};
    MUST(cudaGetDeviceProperties(&card, 0));
    SHOW(card.persistingL2CacheMaxSize > 0 && card.persistingL2CacheMaxSize < card.l2CacheSize);
    cudaStream_t stream = nullptr;
    MUST(cudaStreamCreate(&stream));
    try_limits(card.persistingL2CacheMaxSize);
    try_windows(stream, card.accessPolicyMaxWindowSize);
    try_other_attributes(stream);
    MUST(cudaStreamDestroy(stream));
}
