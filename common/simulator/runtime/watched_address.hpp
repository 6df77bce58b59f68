/// @file
/// Tells when the program's own memory has ceased to exist.
#pragma once

#include <cstdint>

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/handles.hpp"

namespace warpschool::runtime {

/// An address on the host's heap or stack that CUDA keeps for later. The program's side watches it.
class WatchedAddress {
public:
    explicit WatchedAddress(std::uint64_t address) {
        caller().tell({link::OrderKind::Watch, 0, address, key_});
    }
    ~WatchedAddress() { this_thread().dropped_watches.push_back(key_); }
    WatchedAddress(const WatchedAddress&) = delete;
    WatchedAddress& operator=(const WatchedAddress&) = delete;

    /// True only if its block was freed, or its function has returned.
    /// @param frame Where the live part of the calling thread's stack ends.
    bool is_gone(const void* frame) const {
        return caller().ask(
                   {link::OrderKind::IsGone, 0, reinterpret_cast<std::uint64_t>(frame), key_}) != 0;
    }

private:
    std::uint64_t key_ = fresh_handle();
};

}  // namespace warpschool::runtime
