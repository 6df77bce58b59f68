#include "simulator/runtime/devices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/contexts.hpp"

namespace warpschool::runtime {

std::uint32_t Devices::checked(int number) const {
    require(static_cast<std::uint32_t>(number) < count(), cudaErrorInvalidDevice);
    return number;
}

Device& Devices::current() { return all_[current_device()]; }

bool Devices::have_fault() const { return std::ranges::any_of(all_, &Device::has_fault); }

void Devices::enable_peer(int peer) {
    require(checked(peer) != current_device(), cudaErrorPeerAccessUnsupported);
    require((current().peers >> peer) % 2 == 0, cudaErrorPeerAccessAlreadyEnabled);
    current().peers |= 1U << peer;
}

void Devices::disable_peer(int peer) {
    require(checked(peer) != current_device(), cudaErrorInvalidDevice);
    require((current().peers >> peer) % 2 != 0, cudaErrorPeerAccessNotEnabled);
    current().peers &= ~(1U << peer);
}

std::uint32_t current_device() {
    const std::vector<Context*>& contexts = this_thread().contexts;
    return contexts.empty() ? 0 : contexts.back()->device;
}

void require_same_device(std::string_view thing, std::uint32_t its_device,
                         std::uint32_t other_device) {
    if (its_device == other_device) return;
    fail(cudaErrorInvalidResourceHandle, trace::FindingKind::Api,
         phrase("devices.mismatch", thing, this_call().name(), its_device, other_device),
         phrase("devices.mismatch.advice"));
}

}  // namespace warpschool::runtime
