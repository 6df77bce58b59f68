/// @file
/// A view of device memory in which a kernel can run and change nothing.
#pragma once

#include <bitset>
#include <cstdint>
#include <map>

#include "simulator/machine/memory/memory.hpp"

namespace warpschool::machine {

/// Has a copy of each allocation of two other Memories, at the same address. A page is copied when
/// it is first fetched, and then counts as written. The originals are only ever read, so not even
/// a host thread that shares them can see what happens here. For one thread.
class MemoryMirror : public Memory {
public:
    /// @param annex Holds whatever else the kernel needs, at addresses of its own.
    MemoryMirror(const Memory& device, const Memory& annex);

    Allocation* find(std::uint64_t address) const override;
    Allocation* find_near(std::uint64_t address) const override;
    bool is_device_address(std::uint64_t address) const override;
    void fetch(Allocation& allocation, std::uint64_t offset, std::uint64_t bytes) override;

    /// What mirroring has cost so far, as the bytes that could be copied in that time.
    std::uint64_t cost() const { return cost_; }

private:
    static constexpr std::uint64_t kPageBytes = 4096;
    static constexpr std::uint64_t kStretchPages = 512;

    struct Reflection {
        const Allocation* original = nullptr;
        Allocation copy;
        std::map<std::uint64_t, std::bitset<kStretchPages>> fetched{};
    };

    const Memory& owner_of(std::uint64_t address) const;
    Allocation* reflect(const Allocation* original) const;

    const Memory& device_;
    const Memory& annex_;
    mutable std::map<std::uint64_t, Reflection> reflections_;  ///< By address.
    mutable std::uint64_t cost_ = 0;
};

}  // namespace warpschool::machine
