/// @file
/// The calls that the program's side makes of its own accord, and what it tells a new device.
#pragma once

#include <cstdint>

namespace warpschool::link {

/// The places of a device's arguments. Libraries that it is to load follow them.
enum DeviceArgument : std::uint8_t {
    kRuntimeLibrary = 1,
    kArenaDescriptor,
    kPipeDescriptor,
    kArenaAddress,  ///< In the program.
    kArenaBytes,
    kRangeAddress,  ///< Of the addresses that the program has set aside for the device's memory.
    kRangeBytes,
    kFirstLibrary,
};

/// The host's code has met a protected page, or is about to hand one to the system.
struct PageTouched {
    static constexpr const char* kName = "a page is touched";
    /// The status of the call.
    enum Outcome : std::uint8_t { kNotGuarded, kHarmless, kStaysOpen };

    std::uint64_t address = 0;
    std::uint64_t bytes = 1;
    std::uint64_t writes = 0;
};

/// The harmless access is over, and its page can be closed again.
struct PageLeft {
    static constexpr const char* kName = "a page is left";
    std::uint64_t address = 0;
};

/// A bad access or another signal is about to end the program. Only this may interrupt a call.
struct Crash {
    static constexpr const char* kName = "the program crashes";
    std::uint64_t address = 0;
    std::uint32_t is_access = 0;
    std::uint16_t writes = 0;
    std::uint16_t is_in_call = 0;
};

/// The program exits.
struct Exit {
    static constexpr const char* kName = "the program exits";
    std::int32_t status = 0;
};

/// A thread offers to run host functions, and to keep unfinished work going.
struct HelperArrives {
    static constexpr const char* kName = "a helper arrives";
};

}  // namespace warpschool::link
