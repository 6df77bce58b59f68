/// @file
/// The program's allocations, within the card's capacity.
#pragma once

#include <driver_types.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "simulator/machine/memory/memory.hpp"
#include "simulator/order/checker.hpp"
#include "simulator/runtime/other_processes.hpp"
#include "simulator/runtime/page_guard.hpp"
#include "simulator/runtime/recorder.hpp"
#include "simulator/runtime/registered_memory.hpp"
#include "simulator/runtime/shared_pages.hpp"

namespace warpschool::runtime {

struct Context;

/// A pool of stream-ordered allocations. It only keeps accounts: no memory is held back for it.
struct Pool {
    std::uint64_t release_threshold = 0;
    std::uint64_t used = 0;
    std::uint64_t most_used = 0;
    std::uint64_t most_reserved = 0;
    std::map<int, int> reuse_policy{};
    std::uint32_t device = 0;
    machine::PageRights rights{};  ///< One page, once another device has been given access.
    bool is_shareable = false;
    bool is_imported = false;
    link::Ticket ticket{};  ///< Set once it is exported or imported.
};

/// The hints given for a managed allocation. Each holds for the whole of it.
struct Advice {
    bool is_read_mostly = false;
    int preferred = cudaInvalidDeviceId;
    int last_prefetch = cudaInvalidDeviceId;
    std::set<int> accessed_by{};
};

/// What the runtime knows of a live allocation, beside what the machine does.
struct Holding {
    machine::Allocation* allocation = nullptr;
    const Context* context = nullptr;
    unsigned flags = 0;
    std::optional<SharedPages::Block> pages{};  ///< For managed and pinned memory, if it is ours.
    std::shared_ptr<Pool> pool{};
    Advice advice{};
    bool is_programs = true;               ///< False if a module frees it.
    std::uint64_t charge = 0;              ///< What it takes of its card's memory.
    std::shared_ptr<SharedBlock> block{};  ///< Set if other processes can have it too.
    unsigned openings = 0;        ///< If it is another process's: how often it is open here.
    bool is_reservation = false;  ///< Addresses from cuMemAddressReserve.

    /// Memory of the program's own that it has page-locked.
    bool is_registered() const {
        return allocation->info.kind == trace::MemoryKind::Pinned && !pages;
    }
};

/// The calls that give memory back, each of which takes its own kinds.
enum class Deallocator : std::uint8_t { Free, FreeHost, Unregister, Close, FreeAddresses };

/// True for memory that the host can reach too.
inline bool is_host_visible(const machine::Allocation& allocation) {
    return allocation.info.kind == trace::MemoryKind::Managed ||
           allocation.info.kind == trace::MemoryKind::Pinned;
}

/// How the program and the device share memory and addresses.
struct Sharing {
    link::Arena arena;
    std::uint64_t arena_address = 0;  ///< In the program.
    machine::AddressRange
        device_addresses;  ///< The program has set them aside, and cannot touch them.
};

/// Makes and frees allocations. It knows nothing of streams.
class Allocator {
public:
    Allocator(machine::Memory& memory, order::Checker& checker, PageGuard& guard,
              const Sharing& sharing, std::uint64_t capacity);

    /// Allocates Device, Array, Managed or Pinned memory for the call in progress, on its device.
    Holding& allocate(trace::MemoryKind kind, std::uint64_t bytes, unsigned flags = 0);

    /// Allocates memory of a pool's device, and charges it to the pool.
    Holding& allocate_from(const std::shared_ptr<Pool>& pool, std::uint64_t bytes);

    /// Makes a pool's rights hold for what it has allocated already.
    void apply_rights(const Pool& pool);

    /// Takes addresses that belong to no context, for a caller that puts memory there.
    Holding& reserve(std::uint64_t bytes, std::uint64_t alignment);

    /// Moves an allocation to where other processes can reach it. @return Their ticket.
    link::Ticket offer(Holding& holding, OtherProcesses::Purpose purpose, std::uint64_t detail = 0);

    /// Opens what another process has offered, or counts one more opening of it.
    /// @param pool The imported pool that it belongs to, if any.
    Holding& open(const link::Ticket& ticket, const std::shared_ptr<Pool>& pool = nullptr);

    /// Takes some of a card's memory for what is no allocation, until the result is gone.
    std::shared_ptr<void> charge(std::uint32_t device, std::uint64_t bytes);

    /// Takes the addresses of an allocation that is not alive.
    machine::Allocation& set_aside(std::uint32_t device, std::uint64_t bytes);

    /// Gives such an allocation fresh contents, and charges it to the pool.
    void revive(machine::Allocation& allocation, const std::shared_ptr<Pool>& pool);

    /// Lets the device reach the program's own memory.
    Holding& register_host(void* pointer, std::uint64_t bytes, unsigned flags);

    /// The allocation that may be given back by that pointer. Fails the call if there is none.
    machine::Allocation& to_free(const void* pointer, Deallocator by) const;

    /// Frees an allocation, whoever made it. One that is freed already is left alone.
    void release(machine::Allocation& allocation, const trace::Location& location);

    /// Frees all that the program allocated in a context.
    void release_all(const Context& context, const trace::Location& location);

    /// The live allocation that has memory at the address, or null.
    machine::Allocation* find(const void* pointer) const;

    /// Null unless the allocation is live and was made here.
    Holding* holding(const machine::Allocation& allocation);

    std::uint64_t free_bytes(std::uint32_t device) const {
        return capacity_ - std::min(capacity_, device_bytes_[device]);
    }

    RegisteredMemory& registered() { return registered_; }
    OtherProcesses& others() { return others_; }
    SharedPages& pages() { return pages_; }

    void report_leaks(Recorder& recorder) const;

private:
    Holding& hold(machine::Allocation& allocation, unsigned flags);
    Holding& allocate_on(std::uint32_t device, trace::MemoryKind kind, std::uint64_t bytes,
                         unsigned flags);
    Holding& allocate_shared(trace::MemoryKind kind, std::uint64_t bytes, unsigned flags);

    machine::Memory& memory_;
    order::Checker& checker_;
    PageGuard& guard_;
    SharedPages pages_;
    RegisteredMemory registered_;
    OtherProcesses others_;
    std::uint64_t capacity_;
    std::array<std::uint64_t, trace::kMostDevices> device_bytes_{};
    std::uint64_t pinned_bytes_ = 0;
    std::map<trace::AllocationId, Holding> holdings_;
};

}  // namespace warpschool::runtime
