#include "simulator/machine/memory/memory.hpp"

#include <algorithm>
#include <new>

namespace warpschool::machine {
namespace {

constexpr std::uint64_t kAllocationAlignment = 512;
constexpr std::uint64_t kHeapGap = 65536;
constexpr std::uint64_t kHostReach = 4096;

std::uint64_t end_of(const Allocation& allocation) {
    return allocation.info.address + allocation.info.bytes;
}

std::uint64_t gap_in(AddressRange range) { return std::max(range.bytes >> 16U, kHeapGap); }

}  // namespace

Allocation& Memory::allocate(trace::MemoryKind kind, std::uint64_t bytes, trace::Location location,
                             std::string name, std::uint32_t device) {
    const bool on_heap = kind == trace::MemoryKind::Heap;
    const std::uint64_t gap = on_heap ? kHeapGap : gap_in(range_);
    Allocation& allocation = record({0, kind, take_addresses(bytes, gap, kAllocationAlignment),
                                     bytes, std::move(name), std::move(location), device},
                                    nullptr);
    if (on_heap) heap_bytes_.at(device) += bytes;
    return allocation;
}

Allocation& Memory::reserve(std::uint64_t bytes, std::uint64_t alignment,
                            trace::Location location) {
    const std::uint64_t address = take_addresses(bytes, gap_in(range_), alignment);
    return record({0, trace::MemoryKind::Device, address, bytes, {}, std::move(location)}, nullptr);
}

Allocation& Memory::adopt(trace::MemoryKind kind, std::uint64_t address, std::byte* backing,
                          std::uint64_t bytes, trace::Location location, bool fresh) {
    Allocation& allocation = record({0, kind, address, bytes, {}, std::move(location)}, backing);
    if (fresh) allocation.storage.strew_garbage();
    return allocation;
}

void Memory::release(Allocation& allocation, trace::Location location) {
    if (allocation.info.kind == trace::MemoryKind::Heap)
        heap_bytes_.at(allocation.info.device) -= allocation.info.bytes;
    allocation.storage = Storage();
    allocation.rights = nullptr;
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
    std::uint64_t distance = is_device_address(address) ? range_.bytes : kHostReach;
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
    return address - range_.start < range_.bytes;
}

std::uint64_t Memory::take_addresses(std::uint64_t bytes, std::uint64_t gap,
                                     std::uint64_t alignment) {
    const auto start = range_.start;
    for (int wraps = 0; wraps < 2 && bytes < range_.bytes;) {
        const std::uint64_t offset = round_up(start + next_offset_ + gap, alignment) - start;
        if (offset + bytes + gap > range_.bytes) {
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
        if (at->second->is_reserved) return at->second;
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
