/// @file
/// Notices that a sequence goes round and round.
#pragma once

#include <bit>
#include <cstdint>

namespace warpschool::machine {

/// Compares each value with a sample, which it takes anew at every power of two. So it finds a
/// cycle of any length in constant memory.
class CycleFinder {
public:
    void add(std::uint64_t value) {
        if (count_ != 0 && value == sample_) ++laps_;
        if (std::has_single_bit(++count_)) sample_ = value;
    }

    /// At least how often the sequence has come back to an earlier value.
    std::uint64_t laps() const { return laps_; }

private:
    std::uint64_t sample_ = 0;
    std::uint64_t count_ = 0;
    std::uint64_t laps_ = 0;
};

}  // namespace warpschool::machine
