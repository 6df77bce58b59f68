#include "simulator/runtime/allocator.hpp"

#include <unistd.h>

#include <algorithm>
#include <new>

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/devices.hpp"
#include "simulator/runtime/failure.hpp"

namespace warpschool::runtime {
namespace {

using trace::FindingKind;
using trace::MemoryKind;

constexpr std::uint64_t kChargeUnit = 512;

std::uint64_t host_bytes() { return sysconf(_SC_PHYS_PAGES) * page_bytes(); }

std::uint64_t charge_for(std::uint64_t bytes) {
    return (bytes + kChargeUnit - 1) / kChargeUnit * kChargeUnit;
}

Deallocator deallocator_of(const Holding& holding) {
    if (holding.is_reservation) return Deallocator::FreeAddresses;
    if (holding.openings != 0 && !holding.pool) return Deallocator::Close;
    if (holding.allocation->info.kind != MemoryKind::Pinned) return Deallocator::Free;
    return holding.is_registered() ? Deallocator::Unregister : Deallocator::FreeHost;
}

std::string_view deallocator_name(const Holding& holding) {
    if (holding.allocation->info.kind == MemoryKind::Array) return "cudaFreeArray";
    switch (deallocator_of(holding)) {
        case Deallocator::FreeHost: return "cudaFreeHost";
        case Deallocator::Unregister: return "cudaHostUnregister";
        case Deallocator::Close: return "cudaIpcCloseMemHandle";
        case Deallocator::FreeAddresses: return "cuMemAddressFree";
        case Deallocator::Free: break;
    }
    return holding.pool ? "cudaFreeAsync" : "cudaFree";
}

void join_pool(Holding& holding, const std::shared_ptr<Pool>& pool) {
    pool->used += holding.allocation->info.bytes;
    pool->most_used = std::max(pool->most_used, pool->used);
    pool->most_reserved = std::max(pool->most_reserved, pool->used);
    holding.pool = pool;
    if (!pool->rights.pages.empty()) holding.allocation->rights = &pool->rights;
}

}  // namespace

Allocator::Allocator(machine::Memory& memory, order::Checker& checker, PageGuard& guard,
                     const Sharing& sharing, std::uint64_t capacity)
    : memory_(memory),
      checker_(checker),
      guard_(guard),
      pages_(sharing.arena, sharing.arena_address),
      capacity_(capacity) {
    memory_.before_use = [this](const machine::Allocation& allocation) {
        registered_.borrow(allocation, 0, allocation.info.bytes);
    };
}

Holding& Allocator::allocate(MemoryKind kind, std::uint64_t bytes, unsigned flags) {
    return allocate_on(current_device(), kind, bytes, flags);
}

Holding& Allocator::allocate_on(std::uint32_t device, MemoryKind kind, std::uint64_t bytes,
                                unsigned flags) {
    try {
        if (kind == MemoryKind::Managed || kind == MemoryKind::Pinned) {
            return allocate_shared(kind, bytes, flags);
        }
        require(bytes <= free_bytes(device), cudaErrorMemoryAllocation);
        Holding& holding = hold(memory_.allocate(kind, bytes, this_call().location()), flags);
        holding.allocation->info.device = device;
        holding.charge = charge_for(bytes);
        device_bytes_[device] += holding.charge;
        return holding;
    } catch (const std::bad_alloc&) {
        fail(cudaErrorMemoryAllocation);
    }
}

Holding& Allocator::allocate_shared(MemoryKind kind, std::uint64_t bytes, unsigned flags) {
    // Pinned memory must fit in the host's. Managed memory may be more than the card holds.

    require(kind == MemoryKind::Managed || bytes <= host_bytes() - pinned_bytes_,
            cudaErrorMemoryAllocation);
    const SharedPages::Block block = pages_.allocate(bytes);
    machine::Allocation& allocation =
        memory_.adopt(kind, block.address, block.backing, bytes, this_call().location(), true);
    guard_.watch(allocation, block.address, block.address + block.bytes, true);
    if (kind == MemoryKind::Pinned) pinned_bytes_ += bytes;
    Holding& holding = hold(allocation, flags);
    holding.pages = block;
    return holding;
}

Holding& Allocator::allocate_from(const std::shared_ptr<Pool>& pool, std::uint64_t bytes) {
    if (pool->is_imported) {
        fail(cudaErrorInvalidValue, FindingKind::Api,
             phrase("sharing.foreign-pool", this_call().name()),
             phrase("sharing.foreign-pool.advice"));
    }
    Holding& holding = allocate_on(pool->device, MemoryKind::Device, bytes, 0);
    join_pool(holding, pool);
    return holding;
}

void Allocator::apply_rights(const Pool& pool) {
    for (const auto& [id, holding] : holdings_) {
        if (holding.pool.get() == &pool) holding.allocation->rights = &pool.rights;
    }
}

Holding& Allocator::reserve(std::uint64_t bytes, std::uint64_t alignment) {
    Holding& holding = hold(memory_.reserve(bytes, alignment, this_call().location()), 0);
    holding.context = nullptr;
    holding.is_reservation = true;
    return holding;
}

link::Ticket Allocator::offer(Holding& holding, OtherProcesses::Purpose purpose,
                              std::uint64_t detail) {
    if (holding.block) return holding.block->ticket();
    machine::Allocation& allocation = *holding.allocation;
    const trace::Allocation& info = allocation.info;
    holding.block =
        others_.offer(OtherProcesses::new_ticket(purpose, info.device, info.bytes, detail));
    machine::Storage moved = holding.block->storage(memory_.seed() + info.id);
    constexpr std::uint64_t kPieceBytes = 65536;
    for (std::uint64_t at = 0; at < info.bytes; at += kPieceBytes) {
        const auto piece = allocation.storage.save(at, std::min(kPieceBytes, info.bytes - at));
        if (!piece.data.empty()) moved.restore(piece);
    }
    allocation.storage = std::move(moved);
    return holding.block->ticket();
}

Holding& Allocator::open(const link::Ticket& ticket, const std::shared_ptr<Pool>& pool) {
    const std::shared_ptr<SharedBlock> block = others_.open(ticket);
    for (auto& [id, holding] : holdings_) {
        if (holding.block != block || holding.openings == 0 || pool) continue;
        ++holding.openings;
        return holding;
    }
    Holding& holding =
        hold(memory_.allocate(MemoryKind::Device, ticket.bytes, this_call().location()), 0);
    machine::Allocation& allocation = *holding.allocation;
    allocation.info.device = ticket.device;
    allocation.storage = block->storage(memory_.seed() + allocation.info.id);
    holding.block = block;
    holding.openings = 1;
    if (pool) join_pool(holding, pool);
    return holding;
}

std::shared_ptr<void> Allocator::charge(std::uint32_t device, std::uint64_t bytes) {
    require(bytes <= free_bytes(device), cudaErrorMemoryAllocation);
    device_bytes_[device] += bytes;
    return {nullptr, [this, device, bytes](void*) { device_bytes_[device] -= bytes; }};
}

machine::Allocation& Allocator::set_aside(std::uint32_t device, std::uint64_t bytes) {
    require(bytes <= capacity_, cudaErrorMemoryAllocation);
    try {
        machine::Allocation& allocation =
            memory_.allocate(MemoryKind::Device, bytes, this_call().location(), {}, device);
        memory_.release(allocation, {});
        return allocation;
    } catch (const std::bad_alloc&) {
        fail(cudaErrorMemoryAllocation);
    }
}

void Allocator::revive(machine::Allocation& allocation, const std::shared_ptr<Pool>& pool) {
    if (!allocation.freed) return;
    allocation.storage =
        machine::Storage(allocation.info.bytes, memory_.seed() + allocation.info.id);
    allocation.freed = false;
    allocation.freed_at = {};
    Holding& holding = holdings_[allocation.info.id] = {&allocation};
    holding.charge = charge_for(allocation.info.bytes);
    device_bytes_[allocation.info.device] += holding.charge;
    join_pool(holding, pool);
}

Holding& Allocator::register_host(void* pointer, std::uint64_t bytes, unsigned flags) {
    const auto start = reinterpret_cast<std::uint64_t>(pointer);
    require(pointer != nullptr && start + bytes > start && !memory_.is_device_address(start) &&
            !memory_.is_device_address(start + bytes) && !pages_.overlaps(start, bytes));
    require(bytes <= host_bytes(), cudaErrorMemoryAllocation);
    for (const auto& [id, other] : holdings_) {
        const trace::Allocation& info = other.allocation->info;
        require(
            info.address >= start + bytes || info.address + info.bytes <= start,
            other.is_registered() ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue);
    }
    machine::Allocation& allocation =
        memory_.adopt(MemoryKind::Pinned, start, registered_.add(start, bytes), bytes,
                      this_call().location(), false);
    guard_.watch(allocation, start, start + bytes, false);
    return hold(allocation, flags);
}

machine::Allocation& Allocator::to_free(const void* pointer, Deallocator by) const {
    const auto address = reinterpret_cast<std::uint64_t>(pointer);
    const std::string_view call = this_call().name();
    machine::Allocation* allocation = memory_.find(address);
    if (allocation == nullptr) {
        fail(by == Deallocator::Unregister ? cudaErrorHostMemoryNotRegistered
                                           : cudaErrorInvalidValue,
             FindingKind::Api, phrase("free.foreign", call), phrase("free.foreign.advice"));
    }
    const trace::Phrase what = allocation_name(allocation->info);
    if (allocation->freed) {
        fail(cudaErrorInvalidValue, FindingKind::UseAfterFree, phrase("free.twice", call, what),
             phrase("free.twice.advice"), allocation);
    }
    const auto entry = holdings_.find(allocation->info.id);
    if (entry == holdings_.end() || !entry->second.is_programs) {
        fail(cudaErrorInvalidValue, FindingKind::Api, phrase("free.cannot", call, what),
             phrase("free.cannot.owner-advice"), allocation);
    }
    if (deallocator_of(entry->second) != by) {
        fail(cudaErrorInvalidValue, FindingKind::Api, phrase("free.cannot", call, what),
             phrase("free.cannot.function-advice", deallocator_name(entry->second)), allocation);
    }
    if (address != allocation->info.address) {
        fail(cudaErrorInvalidValue, FindingKind::Api,
             phrase("free.inside", call, address - allocation->info.address, what),
             phrase("free.inside.advice"), allocation);
    }
    return *allocation;
}

void Allocator::release(machine::Allocation& allocation, const trace::Location& location) {
    if (allocation.freed) return;
    checker_.forget(allocation);
    guard_.forget(allocation);
    memory_.release(allocation, location);
    const auto entry = holdings_.extract(allocation.info.id);
    if (entry.empty()) return;
    const Holding& holding = entry.mapped();
    const std::uint64_t bytes = allocation.info.bytes;
    if (holding.pool) holding.pool->used -= bytes;
    if (holding.pages) {
        if (allocation.info.kind == MemoryKind::Pinned) pinned_bytes_ -= bytes;
        pages_.release(*holding.pages, [this, &allocation] { memory_.forget(allocation); });
    } else if (holding.is_registered()) {
        registered_.remove(allocation.info.address);
        memory_.forget(allocation);
    } else {
        device_bytes_[allocation.info.device] -= holding.charge;
    }
}

void Allocator::release_all(const Context& context, const trace::Location& location) {
    for (auto next = holdings_.begin(); next != holdings_.end();) {
        const Holding& holding = (next++)->second;
        if (holding.context == &context) release(*holding.allocation, location);
    }
}

machine::Allocation* Allocator::find(const void* pointer) const {
    const auto address = reinterpret_cast<std::uint64_t>(pointer);
    machine::Allocation* allocation = memory_.find(address);
    if (allocation == nullptr || allocation->freed) return nullptr;
    const machine::PageRights* rights = allocation->rights;
    return rights == nullptr || rights->page_at(address - allocation->info.address).is_mapped
               ? allocation
               : nullptr;
}

Holding* Allocator::holding(const machine::Allocation& allocation) {
    const auto entry = holdings_.find(allocation.info.id);
    return entry == holdings_.end() ? nullptr : &entry->second;
}

void Allocator::report_leaks(Recorder& recorder) const {
    for (const auto& [id, holding] : holdings_) {
        if (!holding.is_programs || holding.is_registered()) continue;
        const trace::Allocation& info = holding.allocation->info;
        recorder.report(
            {FindingKind::Leak,
             trace::Severity::Warning,
             phrase("leak", info.name.empty() ? phrase("memory.allocation", info.bytes)
                                              : allocation_name(holding.allocation->info)),
             {info.location},
             phrase("leak.advice", deallocator_name(holding))});
    }
}

Holding& Allocator::hold(machine::Allocation& allocation, unsigned flags) {
    allocation.info.device = current_device();
    const std::vector<Context*>& contexts = this_thread().contexts;
    return holdings_[allocation.info.id] = {&allocation,
                                            contexts.empty() ? nullptr : contexts.back(), flags};
}

}  // namespace warpschool::runtime
