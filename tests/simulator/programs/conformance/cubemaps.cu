// Samples cubemaps in every mode, and reads and writes them as surfaces.
#include <cmath>
#include <string>

#include "../program.cuh"

constexpr int kSamples = 256, kSide = 5, kFaces = 6, kCubes = 3;

__global__ void sample(cudaTextureObject_t cube, bool layered, const float4* places, float* out) {
    const float4 at = places[threadIdx.x];
    const int layer = static_cast<int>(at.w);
    float& result = out[threadIdx.x];
    if (threadIdx.x % 3 == 0) {
        result = layered ? texCubemapLayeredLod<float>(cube, at.x, at.y, at.z, layer, 0)
                         : texCubemapLod<float>(cube, at.x, at.y, at.z, 0);
    } else {
        result = layered ? texCubemapLayered<float>(cube, at.x, at.y, at.z, layer)
                         : texCubemap<float>(cube, at.x, at.y, at.z);
    }
}

__global__ void measure(cudaTextureObject_t cube, int* out) {
    asm("txq.width.b32 %0, [%1];" : "=r"(out[0]) : "l"(cube));
    asm("txq.height.b32 %0, [%1];" : "=r"(out[1]) : "l"(cube));
    asm("txq.depth.b32 %0, [%1];" : "=r"(out[2]) : "l"(cube));
}

__global__ void paint(cudaSurfaceObject_t cube, bool layered) {
    const int x = threadIdx.x, y = threadIdx.y, face = blockIdx.x;
    const float value = 100 * face + 10 * y + x;
    if (layered) {
        surfCubemapLayeredwrite(value, cube, 4 * x, y, face, cudaBoundaryModeZero);
    } else {
        surfCubemapwrite(value, cube, 4 * x, y, face, cudaBoundaryModeZero);
    }
}

__global__ void look(cudaSurfaceObject_t cube, bool layered, float* out) {
    const int x = threadIdx.x % 7 - 1, y = threadIdx.x / 7 % 7 - 1, face = threadIdx.x % 23 - 1;
    out[threadIdx.x] =
        layered ? surfCubemapLayeredread<float>(cube, 4 * x, y, face, cudaBoundaryModeClamp)
                : surfCubemapread<float>(cube, 4 * x, y, face, cudaBoundaryModeClamp);
}

// Each of x, y and z takes each of the values.
std::vector<float4> all_triples(const std::vector<float>& values) {
    std::vector<float4> places;
    for (float z : values)
        for (float y : values)
            for (float x : values) places.push_back({x, y, z, places.size() % 5 - 1.0f});
    return places;
}

void probe(const std::string& label, cudaTextureObject_t cube, bool layered,
           const std::vector<float4>& directions) {
    const DeviceArray<float4> places(directions);
    DeviceArray<float> out(places.size());
    sample<<<1, places.size()>>>(cube, layered, places, out);
    print_digest(label.c_str(), out.read());
}

void probe_textures(const cudaResourceDesc& resource, bool layered) {
    const char* const modes[] = {"wrap", "clamp", "mirror", "border"};
    Random random(7);
    const auto anywhere = generate(kSamples, [&] {
        return float4{random.between(-3, 3), random.between(-3, 3), random.between(-3, 3),
                      random.below(5) - 1.0f};
    });
    for (int variant = 0; variant < 16; ++variant) {
        cudaTextureDesc how{};
        for (auto& mode : how.addressMode) mode = cudaTextureAddressMode(variant / 4);
        how.normalizedCoords = variant / 2 % 2;
        how.filterMode = cudaTextureFilterMode(variant % 2);
        how.borderColor[0] = -1000;
        const std::string label = std::string(layered ? "layered " : "") + modes[variant / 4] +
                                  (how.normalizedCoords ? " normalised" : "") +
                                  (variant % 2 ? " filtered" : "");
        cudaTextureObject_t cube = 0;
        CHECK(cudaCreateTextureObject(&cube, &resource, &how, nullptr));
        probe(label, cube, layered, anywhere);
        probe(label + " edges", cube, layered, all_triples({-2, -0.5f, 0.25f, 0.5f, 2}));
        probe(label + " awkward", cube, layered, all_triples({0, -0.0f, 1, -INFINITY, NAN}));
        if (variant == 0) {
            DeviceArray<int> out(3);
            measure<<<1, 1>>>(cube, out);
            const std::vector<int> size = out.read();
            std::printf("it measures %d %d %d\n", size[0], size[1], size[2]);
        }
        CHECK(cudaDestroyTextureObject(cube));
    }
}

void probe_cubemap(bool layered) {
    const size_t faces = layered ? kFaces * kCubes : kFaces;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource{cudaResourceTypeArray};
    CHECK(cudaMalloc3DArray(
        &resource.res.array.array, &format, {kSide, kSide, faces},
        cudaArrayCubemap | cudaArraySurfaceLoadStore | (layered ? cudaArrayLayered : 0)));
    cudaSurfaceObject_t surface = 0;
    CHECK(cudaCreateSurfaceObject(&surface, &resource));
    paint<<<faces + 1, dim3(kSide + 1, kSide + 1)>>>(surface, layered);
    DeviceArray<float> seen(kSamples);
    look<<<1, kSamples>>>(surface, layered, seen);
    print_digest("read as a surface", seen.read());

    std::vector<float> texels(kSide * kSide * faces);
    cudaMemcpy3DParms copy{};
    copy.srcArray = resource.res.array.array;
    copy.dstPtr = {texels.data(), kSide * sizeof(float), kSide, kSide};
    copy.extent = {kSide, kSide, faces};
    copy.kind = cudaMemcpyDeviceToHost;
    CHECK(cudaMemcpy3D(&copy));
    print_digest("copied", texels);

    probe_textures(resource, layered);
    CHECK(cudaDestroySurfaceObject(surface));
    CHECK(cudaFreeArray(resource.res.array.array));
}

int main() {
    probe_cubemap(false);
    probe_cubemap(true);
}
