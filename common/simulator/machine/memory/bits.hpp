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
    if (count == 0) return true;
    const std::uint64_t last = first + count - 1;
    std::uint64_t mask = ~std::uint64_t{0} << (first % 64);
    for (std::uint64_t word = first / 64; word != last / 64; ++word) {
        if (!visit(word, mask)) return false;
        mask = ~std::uint64_t{0};
    }
    return visit(last / 64, mask & low_bits(last % 64 + 1));
}

/// Sets a range of bits.
inline void set_bits(std::uint64_t* words, std::uint64_t first, std::uint64_t count) {
    visit_bit_words(first, count, [&](std::uint64_t word, std::uint64_t mask) {
        words[word] |= mask;
        return true;
    });
}

}  // namespace warpschool::machine
