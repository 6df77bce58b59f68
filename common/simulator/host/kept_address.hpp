/// @file
/// Tells when the program's own memory has ceased to exist.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

namespace warpschool::host {

/// An address on the host's heap or stack that CUDA keeps for later.
class KeptAddress {
public:
    explicit KeptAddress(std::uint64_t address);
    ~KeptAddress();
    KeptAddress(const KeptAddress&) = delete;
    KeptAddress& operator=(const KeptAddress&) = delete;

    /// True only if its block was freed, or its function has returned.
    /// @param frame Where the live part of this thread's stack ends.
    bool is_gone(const void* frame) const;

private:
    std::uint64_t address_;
    std::thread::id stack_owner_;  ///< None for an address that is not on the stack.
    std::atomic<bool> is_freed_{false};
};

}  // namespace warpschool::host
