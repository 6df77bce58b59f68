/// @file
/// Ranges of a bitmap, a word at a time.
#pragma once

#include <algorithm>
#include <cstdint>

namespace warpschool::machine {

/// A word whose lowest `count` bits, 1 to 64, are set.
constexpr std::uint64_t low_bits(std::uint64_t count) { return ~std::uint64_t{0} >> (64 - count); }

/// The least multiple of `step` that is not below `value`.
constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
    return (value + step - 1) / step * step;
}

/// Calls `visit(word, mask)` for each 64-bit word that holds a bit of the range, until it returns
/// false. @return whether it never did.
template <class Visit>
inline bool visit_bit_words(std::uint64_t first, std::uint64_t count, Visit visit) {
    while (count != 0) {
        const std::uint64_t shift = first % 64;
        const std::uint64_t here = std::min(count, 64 - shift);
        if (!visit(first / 64, low_bits(here) << shift)) return false;
        first += here;
        count -= here;
    }
    return true;
}

/// Sets a range of bits.
inline void set_bits(std::uint64_t* words, std::uint64_t first, std::uint64_t count) {
    visit_bit_words(first, count, [&](std::uint64_t word, std::uint64_t mask) {
        words[word] |= mask;
        return true;
    });
}

}  // namespace warpschool::machine
