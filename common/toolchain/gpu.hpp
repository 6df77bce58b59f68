/// @file
/// Finds a real GPU through the driver, which need not be installed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warpschool::toolchain {

/// The card that CUDA calls device 0.
struct Gpu {
    std::string name;
    int architecture = 0;  ///< 90 for compute capability 9.0.
    std::uint64_t memory_bytes = 0;
    bool managed_memory = false;
    int multiprocessors = 0;
    int clock_khz = 0;
    int memory_clock_khz = 0;
    int memory_bus_bits = 0;
};

/// What the driver says.
struct GpuSearch {
    std::optional<Gpu> gpu;
    int driver_version = 0;  ///< The newest CUDA that it runs, 13000 for 13.0; 0 with no driver.
    std::string why_not;     ///< If there is no GPU: the reason, as a clause.
    unsigned cards = 0;      ///< How many it sees.
};

/// Asks the driver, once for each process.
const GpuSearch& find_gpu();

/// Why programs from that toolkit cannot run on what was found, with the cure; empty if they can.
std::string gpu_obstacle(const GpuSearch& search, int cuda_major);

}  // namespace warpschool::toolchain
