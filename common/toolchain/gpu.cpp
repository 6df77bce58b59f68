#include "toolchain/gpu.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>

namespace warpschool::toolchain {
namespace {

// The few values of cuda.h that we need. They are part of the driver's binary interface.
constexpr int kErrorStubLibrary = 34;
constexpr int kErrorNoDevice = 100;
constexpr int kAttributeClock = 13;
constexpr int kAttributeMultiprocessors = 16;
constexpr int kAttributeMemoryClock = 36;
constexpr int kAttributeMemoryBus = 37;
constexpr int kAttributeMajor = 75;
constexpr int kAttributeMinor = 76;
constexpr int kAttributeManagedMemory = 83;

/// Calls a function of the driver. @return Its CUresult, or -1 if there is no such function.
template <typename... Arguments>
int call_driver(void* driver, const char* name, Arguments... arguments) {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
    return function == nullptr ? -1 : function(arguments...);
}

Gpu describe_gpu(void* driver, int device) {
    const auto attribute = [&](int which) {
        int value = 0;
        call_driver(driver, "cuDeviceGetAttribute", &value, which, device);
        return value;
    };
    std::array<char, 256> name{};
    call_driver(driver, "cuDeviceGetName", name.data(), static_cast<int>(name.size()) - 1, device);
    std::size_t memory = 0;
    call_driver(driver, "cuDeviceTotalMem_v2", &memory, device);
    return {name.data(),
            attribute(kAttributeMajor) * 10 + attribute(kAttributeMinor),
            memory,
            attribute(kAttributeManagedMemory) != 0,
            attribute(kAttributeMultiprocessors),
            attribute(kAttributeClock),
            attribute(kAttributeMemoryClock),
            attribute(kAttributeMemoryBus)};
}

GpuSearch search_for_gpu() {
    GpuSearch search;
    void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    // Our own stand-in may be on the library path, and is no GPU.
    const bool simulated = driver != nullptr && dlsym(driver, "warpschool_sim_mark") != nullptr;
    int status =
        driver == nullptr || simulated ? kErrorStubLibrary : call_driver(driver, "cuInit", 0U);
    if (status == kErrorStubLibrary) {
        search.why_not = "no NVIDIA driver is installed";
        return search;
    }
    call_driver(driver, "cuDriverGetVersion", &search.driver_version);
    int device = 0;
    if (status == 0) status = call_driver(driver, "cuDeviceGet", &device, 0);
    if (status == 0) {
        search.gpu = describe_gpu(driver, device);
        int cards = 1;
        call_driver(driver, "cuDeviceGetCount", &cards);
        search.cards = static_cast<unsigned>(cards);
    } else {
        search.why_not = status == kErrorNoDevice
                             ? "the NVIDIA driver sees no GPU"
                             : fmt::format("the NVIDIA driver does not start (error {})", status);
    }
    return search;
}

}  // namespace

const GpuSearch& find_gpu() {
    static const GpuSearch search = search_for_gpu();
    return search;
}

std::string gpu_obstacle(const GpuSearch& search, int cuda_major) {
    if (!search.gpu) return search.why_not;
    const int architecture = search.gpu->architecture;
    // A card that was dropped comes first: no newer driver would help it.
    const bool dropped = architecture < (cuda_major >= 13 ? 75 : 50);
    if (!dropped && search.driver_version / 1000 < cuda_major) {
        return fmt::format(
            "the driver runs CUDA up to {}.{}, and the toolkit is CUDA {}: update the driver, or "
            "use an older toolkit",
            search.driver_version / 1000, search.driver_version % 1000 / 10, cuda_major);
    }
    if (dropped) {
        return fmt::format("CUDA {} cannot build for the {} (compute capability {}.{}){}",
                           cuda_major, search.gpu->name, architecture / 10, architecture % 10,
                           architecture >= 50
                               ? ": use CUDA 12, as with `WARPSCHOOL_CUDA=12.0 ./warpschool`"
                               : ": no supported toolkit can, so use the simulator");
    }
    return {};
}

}  // namespace warpschool::toolchain
