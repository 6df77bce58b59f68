/// @file
/// The device's address space and its allocations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>

#include "simulator/machine/memory/origins.hpp"
#include "simulator/machine/memory/storage.hpp"
#include "simulator/trace/trace.hpp"

namespace warpschool::machine {

/// A block of device-reachable memory. The record outlives its release, to explain later uses.
struct Allocation {
    trace::Allocation info;
    Storage storage;  ///< Empty once freed.
    bool freed = false;
    trace::Location freed_at{};

    bool contains(std::uint64_t address) const { return address - info.address < info.bytes; }
};

/// Names an allocation in a message: "`table`", or "the 400 bytes allocated at sum.cu:12".
std::string describe(const Allocation& allocation);

/// Device addresses lie far apart in a range that the host cannot touch, and are not reused until
/// that range runs out. It has no capacity of its own: the runtime keeps a card's limit.
class Memory {
public:
    explicit Memory(std::uint64_t seed);
    /// With fewer addresses, for one that stands beside the device's own.
    Memory(std::uint64_t seed, std::uint64_t largest_range);
    virtual ~Memory();
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;

    /// Makes an unwritten allocation that only the device can reach.
    /// @throws std::bad_alloc if the host has no address space for it.
    Allocation& allocate(trace::MemoryKind kind, std::uint64_t bytes, trace::Location location,
                         std::string name = {});

    /// Lets the device reach host memory, which the caller owns.
    /// @param address What the program calls it.
    /// @param backing The same bytes, through a mapping that is never protected.
    /// @param fresh Fill it with garbage; otherwise it counts as written.
    Allocation& adopt(trace::MemoryKind kind, std::uint64_t address, std::byte* backing,
                      std::uint64_t bytes, trace::Location location, bool fresh);

    /// Frees an allocation's contents.
    void release(Allocation& allocation, trace::Location location);

    /// Drops the address of freed host memory, as the host may now use it for anything.
    void forget(const Allocation& allocation);

    /// The allocation, live or freed, that holds the address; or null.
    virtual Allocation* find(std::uint64_t address) const;

    /// The allocation that the address is in or has strayed from, or null if none is near.
    virtual Allocation* find_near(std::uint64_t address) const;

    /// True for every address of the range that the host cannot touch.
    virtual bool is_device_address(std::uint64_t address) const;

    /// Says that a range is about to be accessed. Only a MemoryMirror needs to be told.
    virtual void fetch(Allocation& /*allocation*/, std::uint64_t /*offset*/,
                       std::uint64_t /*bytes*/) {}

    /// Every allocation there has been, by id less 1. Programs and kernels add to it too.
    std::deque<Allocation>& allocations() { return allocations_; }
    const std::deque<Allocation>& allocations() const { return allocations_; }

    /// The bytes that kernels hold from `malloc`.
    std::uint64_t heap_bytes() const { return heap_bytes_; }

    std::uint64_t seed() const { return seed_; }

    /// The loads that read unwritten memory.
    Origins& origins() { return origins_; }
    const Origins& origins() const { return origins_; }

protected:
    void set_heap_bytes(std::uint64_t bytes) { heap_bytes_ = bytes; }

private:
    std::uint64_t take_addresses(std::uint64_t bytes, std::uint64_t gap);
    const Allocation* live_allocation_in(std::uint64_t first, std::uint64_t end) const;
    Allocation& record(trace::Allocation info, std::byte* backing);

    std::uint64_t seed_;
    void* range_ = nullptr;
    std::uint64_t range_bytes_ = 0;
    std::uint64_t next_offset_ = 0;
    std::uint64_t heap_bytes_ = 0;
    std::deque<Allocation> allocations_;
    std::map<std::uint64_t, Allocation*> by_address_;
    Origins origins_;
};

}  // namespace warpschool::machine
