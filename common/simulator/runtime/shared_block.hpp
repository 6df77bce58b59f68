/// @file
/// Device memory that can be at several addresses, or in several processes, at once.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "simulator/link/ticket.hpp"
#include "simulator/machine/memory/storage.hpp"

namespace warpschool::runtime {

/// Bytes, and a bit for each that says whether it was written. It has no name in any file system,
/// and is gone with the last process that holds it.
class SharedBlock {
public:
    /// Another process can put any value here.
    struct Header {
        std::uint64_t key;
        std::atomic<std::int32_t> user;  ///< The device's process whose work is using it, or 0.
        std::atomic<std::uint32_t> openings;
        /// @name For an event: who recorded it last, how often it was recorded, and the last of
        /// those records that its stream has reached.
        /// @{
        std::atomic<std::uint64_t> recorder;
        std::atomic<std::uint64_t> recorded;
        std::atomic<std::uint64_t> reached;
        /// @}
    };

    /// @name Each throws std::bad_alloc if the host has no room.
    /// @{
    static std::shared_ptr<SharedBlock> for_this_process(std::uint64_t bytes);
    /// @param ticket It gets its segment and its check here.
    static std::shared_ptr<SharedBlock> for_all_processes(link::Ticket ticket);
    /// @}

    /// The block of a ticket, or null if it is gone.
    static std::shared_ptr<SharedBlock> open(const link::Ticket& ticket);

    SharedBlock(void* start, const link::Ticket& ticket)
        : start_(static_cast<std::byte*>(start)), ticket_(ticket) {}
    ~SharedBlock();
    SharedBlock(const SharedBlock&) = delete;
    SharedBlock& operator=(const SharedBlock&) = delete;

    /// Of a block for this process alone, only its size is set.
    const link::Ticket& ticket() const { return ticket_; }
    Header& header() const { return *reinterpret_cast<Header*>(start_); }
    std::byte* data() const;
    std::byte* written() const;

    /// A view of it, which must not outlive it.
    machine::Storage storage(std::uint64_t seed) const;

private:
    std::byte* start_;
    link::Ticket ticket_;
};

}  // namespace warpschool::runtime
