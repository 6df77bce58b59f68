#include "simulator/machine/memory/memory.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace warpschool::machine {
namespace {

#ifdef __SANITIZE_THREAD__
// It leaves little room, and a larger range would fit in some runs only.
constexpr std::uint64_t kLargestRange = std::uint64_t{1} << 38U;
#else
constexpr std::uint64_t kLargestRange = std::uint64_t{1} << 42U;
#endif
constexpr std::uint64_t kSmallestRange = std::uint64_t{1} << 28U;
constexpr std::uint64_t kAllocationAlignment = 512;
constexpr std::uint64_t kHeapGap = 65536;
constexpr std::uint64_t kHostReach = 4096;

// Asking for one place makes the addresses that a program prints the same from run to run.
constexpr std::uint64_t kPreferredStart = std::uint64_t{0x5000} << 32U;

std::uint64_t end_of(const Allocation& allocation) {
    return allocation.info.address + allocation.info.bytes;
}

}  // namespace

std::string describe(const Allocation& allocation) {
    const trace::Allocation& info = allocation.info;
    if (!info.name.empty()) return fmt::format("`{}`", info.name);
    if (info.location.line == 0) return fmt::format("an allocation of {} bytes", info.bytes);
    const std::string& file = info.location.file;
    return fmt::format("the {} bytes allocated at {}:{}", info.bytes,
                       file.substr(file.rfind('/') + 1), info.location.line);
}

Memory::Memory(std::uint64_t seed) : Memory(seed, kLargestRange) {}

Memory::Memory(std::uint64_t seed, std::uint64_t largest_range) : seed_(seed) {
    for (range_bytes_ = largest_range; range_bytes_ >= kSmallestRange; range_bytes_ /= 2) {
        range_ = mmap(reinterpret_cast<void*>(kPreferredStart), range_bytes_, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (range_ != MAP_FAILED) return;
    }
    throw std::bad_alloc();
}

Memory::~Memory() { munmap(range_, range_bytes_); }

Allocation& Memory::allocate(trace::MemoryKind kind, std::uint64_t bytes, trace::Location location,
                             std::string name) {
    const bool on_heap = kind == trace::MemoryKind::Heap;
    const std::uint64_t gap = on_heap ? kHeapGap : std::max(range_bytes_ >> 16U, kHeapGap);
    Allocation& allocation =
        record({0, kind, take_addresses(bytes, gap), bytes, std::move(name), std::move(location)},
               nullptr);
    if (on_heap) heap_bytes_ += bytes;
    return allocation;
}

Allocation& Memory::adopt(trace::MemoryKind kind, std::uint64_t address, std::byte* backing,
                          std::uint64_t bytes, trace::Location location, bool fresh) {
    Allocation& allocation = record({0, kind, address, bytes, {}, std::move(location)}, backing);
    if (fresh) allocation.storage.strew_garbage();
    return allocation;
}

void Memory::release(Allocation& allocation, trace::Location location) {
    if (allocation.info.kind == trace::MemoryKind::Heap) heap_bytes_ -= allocation.info.bytes;
    allocation.storage = Storage();
    allocation.freed = true;
    allocation.freed_at = std::move(location);
}

void Memory::forget(const Allocation& allocation) {
    const auto place = by_address_.find(allocation.info.address);
    if (place != by_address_.end() && place->second == &allocation) by_address_.erase(place);
}

Allocation* Memory::find(std::uint64_t address) const {
    const auto after = by_address_.upper_bound(address);
    if (after == by_address_.begin()) return nullptr;
    Allocation* before = std::prev(after)->second;
    return before->contains(address) ? before : nullptr;
}

Allocation* Memory::find_near(std::uint64_t address) const {
    Allocation* nearest = nullptr;
    std::uint64_t distance = is_device_address(address) ? range_bytes_ : kHostReach;
    const auto after = by_address_.upper_bound(address);
    if (after != by_address_.begin()) {
        Allocation* before = std::prev(after)->second;
        if (before->contains(address)) return before;
        if (address - end_of(*before) < distance) {
            nearest = before;
            distance = address - end_of(*before);
        }
    }
    if (after != by_address_.end() && after->first - address < distance) nearest = after->second;
    return nearest;
}

bool Memory::is_device_address(std::uint64_t address) const {
    return address - reinterpret_cast<std::uint64_t>(range_) < range_bytes_;
}

std::uint64_t Memory::take_addresses(std::uint64_t bytes, std::uint64_t gap) {
    const auto start = reinterpret_cast<std::uint64_t>(range_);
    for (int wraps = 0; wraps < 2 && bytes < range_bytes_;) {
        const std::uint64_t offset = round_up(next_offset_ + gap, kAllocationAlignment);
        if (offset + bytes + gap > range_bytes_) {
            next_offset_ = 0;
            ++wraps;
        } else if (const Allocation* live =
                       live_allocation_in(start + next_offset_, start + offset + bytes + gap)) {
            next_offset_ = end_of(*live) - start;
        } else {
            next_offset_ = offset + std::max<std::uint64_t>(bytes, 1);
            return start + offset;
        }
    }
    throw std::bad_alloc();
}

const Allocation* Memory::live_allocation_in(std::uint64_t first, std::uint64_t end) const {
    for (auto at = by_address_.lower_bound(first); at != by_address_.end() && at->first < end;
         ++at) {
        if (!at->second->freed && at->second->info.bytes != 0) return at->second;
    }
    return nullptr;
}

Allocation& Memory::record(trace::Allocation info, std::byte* backing) {
    info.id = static_cast<trace::AllocationId>(allocations_.size() + 1);
    Storage storage(info.bytes, seed_ * 0x10001U + info.id, backing);
    if (const Allocation* stale = find(info.address)) forget(*stale);
    by_address_.erase(by_address_.lower_bound(info.address),
                      by_address_.lower_bound(info.address + info.bytes));
    Allocation& allocation =
        allocations_.emplace_back(Allocation{std::move(info), std::move(storage)});
    by_address_[allocation.info.address] = &allocation;
    return allocation;
}

}  // namespace warpschool::machine
