#include "simulator/runtime/registered_memory.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

namespace warpschool::runtime {
namespace {

constexpr std::size_t kWord = 4;
constexpr std::size_t kLongestFlag = 8;

}  // namespace

std::byte* RegisteredMemory::add(std::uint64_t address, std::uint64_t bytes) {
    return (copies_[address] = machine::Mapping(bytes)).as<std::byte>();
}

void RegisteredMemory::borrow(const machine::Allocation& allocation, std::uint64_t offset,
                              std::uint64_t bytes) {
    if (lender_ == nullptr || allocation.freed || !copies_.contains(allocation.info.address))
        return;
    const std::lock_guard lock(mutex_);
    const std::uint64_t address = allocation.info.address + offset;
    const auto covers_it = [&](const Loan& loan) {
        return loan.address <= address && address + bytes <= loan.address + loan.as_lent.size();
    };
    if (std::ranges::any_of(loans_, covers_it)) return;
    std::byte* const copy = allocation.storage.data() + offset;
    lender_->read_later(address, copy, bytes);
    lender_->flush();
    loans_.push_back({address, copy, {copy, copy + bytes}});
}

// Only changed words go back, as the host may be writing the others. Lone words go last, so that a
// host that watches a flag finds the data there too.
void RegisteredMemory::give_back() {
    Caller* const lender = std::exchange(lender_, nullptr);
    std::vector<std::pair<std::uint64_t, std::span<const std::byte>>> flags;
    for (const Loan& loan : std::exchange(loans_, {})) {
        const std::size_t size = loan.as_lent.size();
        const auto differs = [&](std::size_t at) {
            return std::memcmp(loan.copy + at, &loan.as_lent[at], std::min(kWord, size - at)) != 0;
        };
        for (std::size_t start = 0, end = 0; start < size; start = end + kWord) {
            for (end = start; end < size && differs(end);) end += kWord;
            const std::span changed(loan.copy + start, std::min(end, size) - start);
            if (changed.size() > kLongestFlag) {
                lender->write(loan.address + start, changed.data(), changed.size());
            } else if (!changed.empty()) {
                flags.emplace_back(loan.address + start, changed);
            }
        }
    }
    for (const auto& [address, changed] : flags)
        lender->write(address, changed.data(), changed.size());
}

}  // namespace warpschool::runtime
