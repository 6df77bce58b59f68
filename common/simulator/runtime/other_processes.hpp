/// @file
/// What this device shares with the devices of the program's other processes.
#pragma once

#include <driver_types.h>

#include <map>
#include <memory>
#include <vector>

#include "simulator/order/clock.hpp"
#include "simulator/runtime/shared_block.hpp"

namespace warpschool::runtime {

/// False if a process has ended, even if nobody has reaped it yet.
bool is_running(std::int32_t process);

/// Makes and checks tickets, for the call in progress. It refuses both for an answer that is
/// judged.
class OtherProcesses {
public:
    using Purpose = link::Ticket::Purpose;

    /// A ticket for something that has no memory.
    static link::Ticket new_ticket(Purpose purpose, std::uint32_t device, std::uint64_t bytes = 0,
                                   std::uint64_t detail = 0);

    /// Fails the call with `code` unless that is a ticket for this purpose.
    static void check(const link::Ticket& ticket, Purpose purpose,
                      cudaError_t code = cudaErrorInvalidValue);

    /// Fails the call if it comes from the process that offers the ticket.
    static void require_foreign(const link::Ticket& ticket);

    /// Makes the block for a new ticket.
    std::shared_ptr<SharedBlock> offer(const link::Ticket& ticket);

    /// The block of a ticket that was checked. Fails the call if it is gone.
    std::shared_ptr<SharedBlock> open(const link::Ticket& ticket);

    /// Holds a block until another process has opened it, as a descriptor on its way would.
    void keep_until_opened(const std::shared_ptr<SharedBlock>& block);

    /// Lets go of such blocks, if that has happened.
    void drop_opened();

    bool shares_memory() const;

    /// Keeps the work of other processes off the shared memory, for as long as the result lives.
    /// A GPU's processes take turns too, and their atomics rely on it here.
    std::vector<std::shared_ptr<void>> take_turn();

    /// All that this process has reported as done through events, so that others may come after it.
    order::Clock announced;

private:
    std::shared_ptr<SharedBlock> remember(std::shared_ptr<SharedBlock> block);

    /// By their keys, in whose order every process takes them.
    std::map<std::uint64_t, std::weak_ptr<SharedBlock>> memories_;
    std::map<std::shared_ptr<SharedBlock>, std::uint32_t> kept_;  ///< With its openings by then.
};

}  // namespace warpschool::runtime
