/// @file
/// The ways in which two accesses to one byte can be at fault.
#pragma once

#include <cstdint>

namespace warpschool::observers {

/// From the mildest up. Those before `Unordered` break CUDA's rules, but work on today's cards.
enum class Hazard : std::uint8_t {
    None,
    SameValue,        ///< The threads store one value, so their order is of no account.
    Peek,             ///< A plain load only spares an atomic.
    VolatileStore,    ///< It meets an atomic whose result nothing uses.
    Fragment,         ///< Only a tensor core's store, and no barrier, joins two lanes.
    FlagNotAcquired,  ///< No fence follows the read of the flag.
    LockNotAcquired,
    Unordered,        ///< Nothing orders them, and nothing seems meant to.
    NarrowAtomic,     ///< An atomic of block scope meets another block's.
    NarrowFence,      ///< A fence of block scope stands between two blocks.
    Unfenced,         ///< A flag was raised with no fence before it.
    NotAwaited,       ///< A flag was raised, and the other thread had not seen it.
    UngatheredWarps,  ///< One thread raised a flag for others that it had not waited for.
    UngatheredLanes,  ///< The same, within its warp.
    CopyTarget,       ///< An asynchronous copy may not have written it yet.
    CopySource,       ///< An asynchronous copy may not have read it yet.
    StaleRead,        ///< A read through the read-only cache of what the kernel wrote.
};

/// True for one that is only a warning.
constexpr bool is_mild(Hazard hazard) { return hazard < Hazard::Unordered; }

}  // namespace warpschool::observers
