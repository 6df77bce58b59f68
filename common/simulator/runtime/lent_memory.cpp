#include "simulator/runtime/lent_memory.hpp"

#include <algorithm>
#include <bit>

namespace warpschool::runtime {
namespace {

constexpr std::uint64_t kSmallestLoan = 64;

}  // namespace

void LentMemory::make_room(Loan& loan, std::uint64_t bytes) {
    if (loan && loan->bytes >= bytes) return;
    const std::uint64_t size = std::bit_ceil(std::max(bytes, kSmallestLoan));
    std::vector<SharedPages::Block>& unused = unused_[size];
    if (unused.empty()) {
        const SharedPages::Block pages = pages_.allocate(size);
        for (std::uint64_t offset = 0; offset + size <= pages.bytes; offset += size)
            unused.push_back({pages.address + offset, pages.backing + offset, size});
    }
    const SharedPages::Block block = unused.back();
    unused.pop_back();
    loan = Loan(new SharedPages::Block(block), [&unused](const SharedPages::Block* returned) {
        unused.push_back(*std::unique_ptr<const SharedPages::Block>(returned));
    });
}

}  // namespace warpschool::runtime
