/// @file
/// Which thread has used each byte of shared memory since the last barrier.
#pragma once

#include <cstdint>
#include <vector>

#include "simulator/machine/access.hpp"

namespace warpschool::observers {

/// Shows cheaply that accesses cannot race: each byte was only read, or used by one thread alone.
class Owners {
public:
    /// Notes an access. @return false if it may race with one that was noted before.
    bool admit(const machine::Access& access);

    void clear();

private:
    std::vector<std::uint16_t> tags_;  ///< For each byte.
    std::uint64_t first_used_ = ~std::uint64_t{0};
    std::uint64_t used_end_ = 0;
};

}  // namespace warpschool::observers
