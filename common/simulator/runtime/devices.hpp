/// @file
/// What each of the simulated cards has for itself.
#pragma once

#include <cuda_runtime_api.h>

#include <map>
#include <vector>

#include "simulator/machine/texture/textures.hpp"
#include "simulator/runtime/limits.hpp"

namespace warpschool::runtime {

/// What a texture or surface object was made from, for a program that asks.
struct TextureRequest {
    cudaResourceDesc resource;
    cudaTextureDesc how;
};

/// One card.
struct Device {
    Limits limits;
    std::uint32_t peers = 0;  ///< A bit for each device whose memory its kernels may reach.
    machine::Textures textures{};
    std::map<std::uint64_t, TextureRequest> texture_requests{};
    cudaMemPool_t default_pool = nullptr;
    cudaMemPool_t current_pool = nullptr;

    cudaError_t fault = cudaSuccess;  ///< That ended a kernel. Nothing runs after one.
    bool fault_is_known = false;      ///< The host has waited since.

    bool has_fault() const { return fault != cudaSuccess; }
};

/// The cards, by their numbers. All are of one profile.
class Devices {
public:
    Devices(const profiles::Profile& card, unsigned count) : all_(count, Device{Limits(card)}) {}

    std::uint32_t count() const { return static_cast<std::uint32_t>(all_.size()); }
    /// Fails the call in progress unless that is a device's number.
    std::uint32_t checked(int number) const;

    Device& operator[](std::uint32_t number) { return all_[number]; }
    /// The one that this thread has chosen.
    Device& current();
    bool have_fault() const;

    /// @name For the current device's kernels. A wrong peer fails the call in progress.
    /// @{
    void enable_peer(int peer);
    void disable_peer(int peer);
    /// @}

private:
    std::vector<Device> all_;
};

/// The number of the device that this thread has chosen.
std::uint32_t current_device();

/// Fails the call in progress, with a finding, if two of its things belong to different devices.
/// @param thing A key of the sentence `devices.mismatch`, such as "stream".
void require_same_device(std::string_view thing, std::uint32_t its_device,
                         std::uint32_t other_device);

}  // namespace warpschool::runtime
