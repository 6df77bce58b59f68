/// @file
/// The driver's virtual memory management. A wrong request fails the call in progress.
#pragma once

#include <map>
#include <memory>

#include "simulator/runtime/allocator.hpp"
#include "simulator/runtime/queue.hpp"
#include "simulator/runtime/reservation.hpp"

namespace warpschool::runtime {

/// Lets a device read a page, or read and write it, or neither.
/// @param flags A CUmemAccess_flags or cudaMemAccessFlags. Any other value fails the call.
void set_access(machine::PageRights::Page& page, std::uint32_t device, unsigned flags);
unsigned access_of(const machine::PageRights::Page& page, std::uint32_t device);

/// Reservations and the memory for them. They belong to no context, and outlive a reset.
class VirtualMemory {
public:
    using Handle = CUmemGenericAllocationHandle;

    /// One mapping.
    struct Mapped {
        std::uint64_t address;
        std::shared_ptr<Mappable> memory;
    };

    VirtualMemory(Allocator& allocator, Queue& queue, std::uint64_t seed)
        : allocator_(allocator), queue_(queue), seed_(seed) {}

    /// @return The first address.
    std::uint64_t reserve(std::uint64_t bytes, std::uint64_t alignment);
    void free(std::uint64_t address, std::uint64_t bytes);

    /// @param properties Of a device that exists.
    Handle create(std::uint64_t bytes, const CUmemAllocationProp& properties);
    /// One more reference to the handle that is mapped at an address.
    Handle retain(std::uint64_t address);
    void release(Handle handle);
    const std::shared_ptr<Mappable>& operator[](Handle handle) const;

    /// @name With other processes.
    /// @{
    link::Ticket offer(Handle handle);
    Handle open(const link::Ticket& ticket);
    /// @}

    void map(std::uint64_t address, std::uint64_t bytes, std::uint64_t offset, Handle handle);
    void unmap(std::uint64_t address, std::uint64_t bytes);
    /// The pages of a range that consists of whole mappings.
    std::span<machine::PageRights::Page> mapped_pages(std::uint64_t address, std::uint64_t bytes);
    /// The mapping that holds an address, if there is one.
    std::optional<Mapped> mapping_at(std::uint64_t address) const;

    void report_leaks(Recorder& recorder) const;

private:
    /// A range of whole pages in a reservation.
    struct Stretch {
        Reservation& reservation;
        std::uint64_t offset;
    };

    Stretch locate(std::uint64_t address, std::uint64_t bytes) const;
    Stretch locate_whole_mappings(std::uint64_t address, std::uint64_t bytes) const;
    Reservation* reservation_at(std::uint64_t address) const;
    Handle add(Mappable memory);

    Allocator& allocator_;
    Queue& queue_;
    std::uint64_t seed_;
    std::map<std::uint64_t, std::unique_ptr<Reservation>> reservations_;  ///< By address.
    std::map<Handle, std::shared_ptr<Mappable>> handles_;
};

}  // namespace warpschool::runtime
