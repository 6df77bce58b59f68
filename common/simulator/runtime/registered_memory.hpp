/// @file
/// The device's copy of memory that the program gave to cudaHostRegister.
#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "simulator/machine/memory/memory.hpp"
#include "simulator/runtime/caller.hpp"

namespace warpschool::runtime {

/// Such memory lies among the program's own data, and so cannot be shared. Work borrows it instead:
/// it is read when the work first needs it, and what has changed goes back when the work stops.
class RegisteredMemory {
public:
    /// Makes room for the copy of an allocation. @throws std::bad_alloc
    std::byte* add(std::uint64_t address, std::uint64_t bytes);
    void remove(std::uint64_t address) { copies_.erase(address); }

    /// Work is about to run, for a call of this thread of the program.
    void lend_from(Caller& lender) {
        lender_ = &lender;
        loans_.clear();  // Of work that failed.
    }

    /// Brings a range up to date, if it is registered and not borrowed yet. Any of the work's
    /// threads may call it.
    void borrow(const machine::Allocation& allocation, std::uint64_t offset, std::uint64_t bytes);

    void give_back();

private:
    struct Loan {
        std::uint64_t address;
        const std::byte* copy;
        std::vector<std::byte> as_lent;
    };

    std::map<std::uint64_t, machine::Mapping> copies_;  ///< By the program's address.
    Caller* lender_ = nullptr;
    std::mutex mutex_;
    std::vector<Loan> loans_;
};

}  // namespace warpschool::runtime
