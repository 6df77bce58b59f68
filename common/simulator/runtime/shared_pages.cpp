#include "simulator/runtime/shared_pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>

#include "simulator/runtime/call.hpp"

namespace warpschool::runtime {
namespace {

constexpr std::size_t kQuarantinedBlocks = 1024;

/// Keeps a pointer that is just past one block out of the next.
constexpr std::uint64_t kGapBytes = 256;

}  // namespace

std::uint64_t page_bytes() {
    static const auto bytes = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
    return bytes;
}

bool protect_pages(std::uint64_t start, std::uint64_t end, int protection) {
    return caller().ask({link::OrderKind::Protect, 0, start, end, protection}) != 0;
}

SharedPages::SharedPages(const link::Arena& arena, std::uint64_t address)
    : arena_(arena),
      address_(address),
      unused_{{arena.pages_offset(), arena.bytes() - arena.pages_offset()}} {}

SharedPages::Block SharedPages::allocate(std::uint64_t bytes) {
    if (bytes > arena_.bytes()) throw std::bad_alloc();
    bytes = (bytes + kGapBytes + page_bytes() - 1) / page_bytes() * page_bytes();
    while (true) {
        const auto fit = std::ranges::find_if(
            unused_, [&](const auto& stretch) { return stretch.second >= bytes; });
        if (fit != unused_.end()) {
            const auto [offset, length] = *fit;
            unused_.erase(fit);
            if (length > bytes) unused_[offset + bytes] = length - bytes;
            return {address_ + offset, arena_.start() + offset, bytes};
        }
        if (quarantine_.empty()) throw std::bad_alloc();
        expire_oldest();
    }
}

void SharedPages::release(const Block& block, std::function<void()> on_expiry) {
    madvise(block.backing, block.bytes, MADV_REMOVE);
    protect_pages(block.address, block.address + block.bytes, PROT_NONE);
    quarantine_.push_back({block, std::move(on_expiry)});
    if (quarantine_.size() > kQuarantinedBlocks) expire_oldest();
}

void SharedPages::expire_oldest() {
    const auto [block, on_expiry] = std::move(quarantine_.front());
    quarantine_.pop_front();
    on_expiry();
    protect_pages(block.address, block.address + block.bytes, PROT_READ | PROT_WRITE);
    auto stretch = unused_.emplace(block.address - address_, block.bytes).first;
    const auto join_next = [&](auto first) {
        const auto next = std::next(first);
        if (next == unused_.end() || first->first + first->second != next->first) return;
        first->second += next->second;
        unused_.erase(next);
    };
    join_next(stretch);
    if (stretch != unused_.begin()) join_next(std::prev(stretch));
}

}  // namespace warpschool::runtime
