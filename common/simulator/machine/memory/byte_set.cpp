#include "simulator/machine/memory/byte_set.hpp"

#include <algorithm>
#include <bit>

#include "simulator/machine/memory/bits.hpp"

namespace warpschool::machine {

void ByteSet::add_by_pages(std::uint64_t offset, std::uint64_t bytes) {
    while (bytes != 0) {
        const std::uint64_t page = offset / kPageBytes;
        const std::uint64_t here = std::min(bytes, kPageBytes - offset % kPageBytes);
        if (recent_.size() <= 4 * pages_.size())
            recent_.assign(std::bit_ceil(8 * pages_.size() + 4), {});
        Recent& recent = recent_[place_of(page)];
        if (here == kPageBytes) {
            pages_[page] = nullptr;
            recent = {};
        } else if (recent.page != page) {
            const auto [place, is_new] = pages_.try_emplace(page);
            if (is_new) place->second = std::make_unique<Bits>();
            recent = place->second ? Recent{page, place->second.get()} : Recent{};
        }
        if (recent.page == page) set_bits(recent.bits->data(), offset % kPageBytes, here);
        offset += here;
        bytes -= here;
    }
}

void ByteSet::add_values(std::uint64_t base, std::span<const std::int32_t> deltas, unsigned bytes) {
    const std::uint64_t ones = low_bits(bytes);
    Recent last;
    for (const std::int32_t delta : deltas) {
        const std::uint64_t offset = base + delta;
        if (offset / kPageBytes != last.page && !recent_.empty())
            last = recent_[place_of(offset / kPageBytes)];
        if (offset / kPageBytes != last.page || offset % 64 + bytes > 64) {
            add_by_pages(offset, bytes);
            continue;
        }
        // Neighbours that set the same word again and again would each wait for the last.
        std::uint64_t& word = (*last.bits)[offset % kPageBytes / 64];
        if (const std::uint64_t mask = ones << (offset % 64); (word & mask) != mask) word |= mask;
    }
}

void ByteSet::merge(ByteSet&& other) {
    recent_.clear();
    other.recent_.clear();
    pages_.merge(other.pages_);
    for (const auto& [page, theirs] : other.pages_) {
        std::unique_ptr<Bits>& ours = pages_[page];
        if (!theirs) ours = nullptr;
        if (!ours) continue;
        for (std::size_t word = 0; word < ours->size(); ++word) (*ours)[word] |= (*theirs)[word];
    }
    other.pages_.clear();
}

ByteSet ByteSet::copy() const {
    ByteSet same;
    for (const auto& [page, bits] : pages_)
        same.pages_[page] = bits ? std::make_unique<Bits>(*bits) : nullptr;
    return same;
}

std::uint64_t ByteSet::count() const {
    std::uint64_t total = 0;
    for (const auto& [page, bits] : pages_) {
        if (!bits) {
            total += kPageBytes;
            continue;
        }
        for (const std::uint64_t word : *bits) total += std::popcount(word);
    }
    return total;
}

std::uint64_t ByteSet::count(std::uint64_t offset, std::uint64_t bytes) const {
    std::uint64_t total = 0;
    for (auto page = pages_.lower_bound(offset / kPageBytes); page != pages_.end(); ++page) {
        const std::uint64_t start = page->first * kPageBytes;
        const std::uint64_t first = std::max(offset, start);
        const std::uint64_t end = std::min(offset + bytes, start + kPageBytes);
        if (first >= end) break;
        if (!page->second) {
            total += end - first;
            continue;
        }
        visit_bit_words(first - start, end - first, [&](auto word, auto mask) {
            total += std::popcount((*page->second)[word] & mask);
            return true;
        });
    }
    return total;
}

ByteSet::Range ByteSet::range() const {
    const auto& [first_page, first_bits] = *pages_.begin();
    const auto& [last_page, last_bits] = *pages_.rbegin();
    const auto has_bits = [](std::uint64_t word) { return word != 0; };
    Range range{first_page * kPageBytes, (last_page + 1) * kPageBytes};
    if (first_bits) {
        const auto word = std::find_if(first_bits->begin(), first_bits->end(), has_bits);
        range.start += (word - first_bits->begin()) * 64 + std::countr_zero(*word);
    }
    if (last_bits) {
        const auto word = std::find_if(last_bits->rbegin(), last_bits->rend(), has_bits);
        range.end -= (word - last_bits->rbegin()) * 64 + std::countl_zero(*word);
    }
    return range;
}

std::optional<std::uint64_t> ByteSet::first_common(const ByteSet& other) const {
    if (other.pages_.size() < pages_.size()) return other.first_common(*this);
    const auto bits_of = [](const std::unique_ptr<Bits>& bits, std::size_t word) {
        return bits ? (*bits)[word] : ~std::uint64_t{0};
    };
    for (const auto& [page, ours] : pages_) {
        const auto theirs = other.pages_.find(page);
        if (theirs == other.pages_.end()) continue;
        for (std::size_t word = 0; word < kPageBytes / 64; ++word) {
            const std::uint64_t both = bits_of(ours, word) & bits_of(theirs->second, word);
            if (both != 0) return page * kPageBytes + word * 64 + std::countr_zero(both);
        }
    }
    return std::nullopt;
}

}  // namespace warpschool::machine
