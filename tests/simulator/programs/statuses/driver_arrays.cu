// Arrays, textures and surfaces through the driver API, and the shapes that a cubemap can have.
#include "../statuses.cuh"

constexpr unsigned kCube = CUDA_ARRAY3D_CUBEMAP, kLayered = CUDA_ARRAY3D_LAYERED;
constexpr CUarray_format kFloat = CU_AD_FORMAT_FLOAT, kByte = CU_AD_FORMAT_UNSIGNED_INT8,
                         kInt = CU_AD_FORMAT_SIGNED_INT32, kHalf = CU_AD_FORMAT_HALF;

CUresult try_array(CUDA_ARRAY3D_DESCRIPTOR shape) {
    CUarray array = nullptr;
    const CUresult status = cuArray3DCreate(&array, &shape);
    if (status != CUDA_SUCCESS) return status;
    CUDA_ARRAY3D_DESCRIPTOR kept{};
    MUST(cuArray3DGetDescriptor(&kept, array));
    CUDA_ARRAY_DESCRIPTOR flat{};
    const int flat_status = cuArrayGetDescriptor(&flat, array);
    std::printf("%zu %zu %zu, format %d, %u channels, flags %u; flat %d\n", kept.Width, kept.Height,
                kept.Depth, kept.Format, kept.NumChannels, kept.Flags, flat_status);
    return cuArrayDestroy(array);
}

cudaError_t try_cubemap(cudaExtent extent, unsigned flags) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array = nullptr;
    const cudaError_t status = cudaMalloc3DArray(&array, &format, extent, kCube | flags);
    return status == cudaSuccess ? cudaFreeArray(array) : status;
}

void make_arrays() {
    SHOW(try_array({8, 0, 0, kFloat, 1}));
    SHOW(try_array({8, 4, 0, kHalf, 2, CUDA_ARRAY3D_SURFACE_LDST}));
    SHOW(try_array({8, 4, 2, kByte, 4}));
    SHOW(try_array({8, 0, 2, kInt, 1, kLayered}));
    SHOW(try_array({8, 8, 6, kFloat, 1, kCube}));
    SHOW(try_array({8, 4, 0, kFloat, 3}));
    SHOW(try_array({8, 4, 0, kFloat, 0}));
    SHOW(try_array({8, 4, 0, CUarray_format(0), 1}));
    SHOW(try_array({0, 4, 0, kFloat, 1}));
    SHOW(try_array({8, 0, 2, kFloat, 1}));
    SHOW(try_array({8, 4, 6, kFloat, 1, kCube}));
    SHOW(cuArrayDestroy(nullptr));
    SHOW(try_cubemap({8, 8, 6}, 0));
    SHOW(try_cubemap({8, 4, 6}, 0));
    SHOW(try_cubemap({8, 8, 12}, 0));
    SHOW(try_cubemap({8, 8, 12}, kLayered));
    SHOW(try_cubemap({8, 8, 8}, kLayered));
    SHOW(try_cubemap({8, 8, 0}, kLayered));
    SHOW(try_cubemap({2, 2, 2046}, kLayered));
    SHOW(try_cubemap({2, 2, 6 * 2047}, kLayered));
    SHOW(try_cubemap({32769, 32769, 6}, 0));
    SHOW(cudaGetLastError());
    SHOW(attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_WIDTH));
    SHOW(attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH));
    SHOW(attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS));
    for (int name = CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_WIDTH;
         name <= CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS; ++name)
        std::printf("surface limit %d: %d\n", name, attribute(CUdevice_attribute(name)));
}

CUarray new_array(CUDA_ARRAY3D_DESCRIPTOR shape) {
    CUarray array = nullptr;
    MUST(cuArray3DCreate(&array, &shape));
    return array;
}

void copy_arrays() {
    Random random(1);
    std::vector<unsigned> values = generate(512, [&] { return random.next(); });
    unsigned* const host = values.data();
    const DeviceArray<unsigned> memory(values);
    const auto device = reinterpret_cast<CUdeviceptr>(memory.get());
    const CUarray line = new_array({32, 0, 0, kInt, 1}), other = new_array({32, 0, 0, kInt, 1});
    SHOW(cuMemcpyHtoA(line, 0, host, 128));
    SHOW(cuMemcpyHtoA(line, 4, host, 128));
    SHOW(cuMemcpyDtoA(other, 0, device + 400, 128));
    SHOW(cuMemcpyAtoA(other, 8, line, 16, 40));
    SHOW(cuMemcpyHtoAAsync(line, 100, host + 70, 12, nullptr));
    SHOW(cuMemcpyAtoD(device, line, 64, 64));
    SHOW(cuMemcpyAtoH(host, other, 4, 100));
    SHOW(cuMemcpyAtoHAsync(host + 40, line, 96, 32, nullptr));
    MUST(cuCtxSynchronize());

    CUarray plane = nullptr;
    const CUDA_ARRAY_DESCRIPTOR shape{8, 8, kInt, 1};
    MUST(cuArrayCreate(&plane, &shape));
    CUDA_MEMCPY2D in{4, 1, CU_MEMORYTYPE_HOST, host, 0, nullptr, 40};
    in.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    in.dstArray = plane;
    in.WidthInBytes = 32;
    in.Height = 8;
    SHOW(cuMemcpy2D(&in));
    in.dstY = 1;
    SHOW(cuMemcpy2D(&in));
    in.Height = 3;
    SHOW(cuMemcpy2DUnaligned(&in));

    const CUarray volume = new_array({8, 8, 3, kInt, 1});
    CUDA_MEMCPY3D fill{0, 1, 1, 0, CU_MEMORYTYPE_DEVICE, nullptr, device};
    fill.srcPitch = 32;
    fill.srcHeight = 10;
    fill.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    fill.dstArray = volume;
    fill.WidthInBytes = 32;
    fill.Height = 8;
    fill.Depth = 4;
    SHOW(cuMemcpy3D(&fill));
    fill.Depth = 3;
    SHOW(cuMemcpy3D(&fill));
    fill.srcHeight = 4;
    SHOW(cuMemcpy3D(&fill));
    CUDA_MEMCPY3D part{4, 2, 0, 0, CU_MEMORYTYPE_ARRAY, nullptr, 0, plane};
    part.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    part.dstArray = volume;
    part.dstZ = 2;
    part.WidthInBytes = 16;
    part.Height = 5;
    part.Depth = 1;
    SHOW(cuMemcpy3DAsync(&part, nullptr));
    CUDA_MEMCPY3D out{0, 0, 1, 0, CU_MEMORYTYPE_ARRAY, nullptr, 0, volume};
    out.dstHost = host + 256;
    out.dstPitch = 36;
    out.dstHeight = 9;
    out.WidthInBytes = 32;
    out.Height = 8;
    out.Depth = 2;
    SHOW(cuMemcpy3D(&out));
    out.dstMemoryType = CU_MEMORYTYPE_HOST;
    SHOW(cuMemcpy3D(&out));
    print_digest("on the host", values);
    print_digest("on the device", memory.read());
    for (CUarray array : {line, other, plane, volume}) MUST(cuArrayDestroy(array));
}

__global__ void paint(CUsurfObject surface, int texel_bytes) {
    const unsigned bits =
        0x3C00'3A00u + 0x0123'0457u * (threadIdx.x + 8 * threadIdx.y) % 0x500'0000;
    if (threadIdx.x * 4 < 8 * texel_bytes) surf2Dwrite(bits, surface, threadIdx.x * 4, threadIdx.y);
}

__global__ void sample(CUtexObject texture, float4* out) {
    out[threadIdx.x] = tex2D<float4>(texture, threadIdx.x * 0.11f - 0.4f, threadIdx.x * 0.07f);
}

constexpr unsigned kAsInteger = CU_TRSF_READ_AS_INTEGER, kUnit = CU_TRSF_NORMALIZED_COORDINATES;
constexpr CUfilter_mode kPoint = CU_TR_FILTER_MODE_POINT, kLinear = CU_TR_FILTER_MODE_LINEAR;

CUresult try_texture(const CUDA_RESOURCE_DESC& resource, CUfilter_mode filter, unsigned flags) {
    const CUDA_TEXTURE_DESC how{{CU_TR_ADDRESS_MODE_MIRROR}, filter, flags};
    CUtexObject texture = 0;
    const CUresult status = cuTexObjectCreate(&texture, &resource, &how, nullptr);
    if (status != CUDA_SUCCESS) return status;
    CUDA_TEXTURE_DESC kept{};
    CUDA_RESOURCE_DESC kept_resource{};
    MUST(cuTexObjectGetTextureDesc(&kept, texture));
    MUST(cuTexObjectGetResourceDesc(&kept_resource, texture));
    std::printf("type %d, mode %d, filter %d, flags %u; ", kept_resource.resType,
                kept.addressMode[0], kept.filterMode, kept.flags);
    DeviceArray<float4> out(64);
    sample<<<1, 64>>>(texture, out);
    print_digest("read", out.read());
    return cuTexObjectDestroy(texture);
}

void sample_array(CUarray_format format, unsigned channels, int texel_bytes) {
    CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_ARRAY};
    resource.res.array.hArray = new_array({8, 8, 0, format, channels, CUDA_ARRAY3D_SURFACE_LDST});
    CUsurfObject surface = 0;
    MUST(cuSurfObjectCreate(&surface, &resource));
    paint<<<1, dim3(8, 8)>>>(surface, texel_bytes);
    CUDA_RESOURCE_DESC kept{};
    MUST(cuSurfObjectGetResourceDesc(&kept, surface));
    SHOW(kept.res.array.hArray == resource.res.array.hArray);
    SHOW(try_texture(resource, kPoint, 0));
    SHOW(try_texture(resource, kPoint, kAsInteger | kUnit));
    if (format != kInt) SHOW(try_texture(resource, kLinear, kUnit));
    MUST(cuSurfObjectDestroy(surface));
    MUST(cuArrayDestroy(resource.res.array.hArray));
}

void sample_rows() {
    Random random(2);
    const DeviceArray<float> memory(generate(512, [&] { return random.between(-1, 1); }));
    CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_PITCH2D};
    resource.res.pitch2D = {reinterpret_cast<CUdeviceptr>(memory.get()), kFloat, 2, 7, 7, 64};
    SHOW(try_texture(resource, kLinear, 0));
    CUsurfObject surface = 0;
    SHOW(cuSurfObjectCreate(&surface, &resource));
    resource.res.pitch2D.numChannels = 3;
    SHOW(try_texture(resource, kLinear, 0));
    resource.res.pitch2D.numChannels = 1;
    resource.res.pitch2D.pitchInBytes = 60;
    SHOW(try_texture(resource, kLinear, 0));
    resource.res.pitch2D.pitchInBytes = 64;
    resource.res.pitch2D.format = kByte;
    SHOW(try_texture(resource, kLinear, kAsInteger));
    resource.res.pitch2D.format = kInt;
    SHOW(try_texture(resource, kLinear, 0));
}

int main() {
    MUST(cudaSetDevice(0));
    make_arrays();
    copy_arrays();
    sample_array(kFloat, 1, 4);
    sample_array(kHalf, 2, 4);
    sample_array(kByte, 2, 2);
    sample_array(kInt, 1, 4);
    sample_rows();
}
