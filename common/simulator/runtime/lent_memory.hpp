/// @file
/// Memory of CUDA's own that the program is given a pointer to.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "simulator/runtime/shared_pages.hpp"

namespace warpschool::runtime {

/// Holds the arrays that some calls return, such as the bodies of a conditional node. The program
/// can write there too, so the device never reads them.
class LentMemory {
public:
    /// Goes back to the LentMemory with its last copy.
    using Loan = std::shared_ptr<const SharedPages::Block>;

    explicit LentMemory(SharedPages& pages) : pages_(pages) {}

    /// Makes a loan hold that many bytes. One that does already keeps its address.
    void make_room(Loan& loan, std::uint64_t bytes);

    /// Copies items into a loan. @return The program's pointer to them, or null if there are none.
    template <class Item>
    Item* lend(Loan& loan, const std::vector<Item>& items) {
        if (items.empty()) return nullptr;
        const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
        make_room(loan, bytes.size());
        std::copy(bytes.begin(), bytes.end(), loan->backing);
        return reinterpret_cast<Item*>(loan->address);
    }

private:
    SharedPages& pages_;
    std::map<std::uint64_t, std::vector<SharedPages::Block>> unused_;  ///< By size.
};

}  // namespace warpschool::runtime
