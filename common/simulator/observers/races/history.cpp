#include "simulator/observers/races/history.hpp"

#include <algorithm>

#include "simulator/observers/access_costs.hpp"

namespace warpschool::observers {

static_assert(sizeof(History) == 16 && machine::kMostMemoryOperations == 1U << 17U);

Note* NotePool::take(unsigned size_class) {
    if (!spare_[size_class].empty()) {
        Note* notes = spare_[size_class].back();
        spare_[size_class].pop_back();
        return notes;
    }
    const std::size_t count = std::size_t{1} << size_class;
    if (left_ < count) {
        left_ = std::max(count, std::size_t{1024} << std::min<std::size_t>(slabs_.size(), 6));
        const machine::Mapping& slab = slabs_.emplace_back(left_ * sizeof(Note));
        slab.populate(0, slab.size());
        next_ = slab.as<Note>();
    }
    left_ -= count;
    return std::exchange(next_, next_ + count);
}

void NotePool::give_back(Note* notes, unsigned size_class) { spare_[size_class].push_back(notes); }

void History::append(const Note& note, NotePool& pool) {
    Note* end = std::remove_if(many_.notes, many_.notes + many_.count,
                               [](const Note& old) { return old.bytes == 0; });
    many_.count = static_cast<std::uint16_t>(end - many_.notes);
    if (many_.count == 1U << many_.size_class) {
        Note* larger = pool.take(many_.size_class + 1);
        std::copy_n(many_.notes, many_.count, larger);
        pool.give_back(std::exchange(many_.notes, larger), many_.size_class++);
    }
    many_.notes[many_.count++] = note;
}

void History::clear(NotePool& pool) {
    if (one_.bytes == 0 && many_.notes != nullptr) pool.give_back(many_.notes, many_.size_class);
    many_ = {};
}

History* GlobalHistories::of(const machine::Allocation& allocation) {
    const std::lock_guard lock(mutex_);
    // Registered host memory need not start on a sector.
    const std::size_t sectors = allocation.info.bytes / kSectorBytes + 2;
    const std::size_t bytes = sectors * sizeof(History);
    // A launch with few threads may touch little of a large array, and must not pay for all of it.
    constexpr std::uint64_t kMostSectorsPerThread = 32;
    const bool is_dense = sectors / kMostSectorsPerThread <= threads_;
    return histories_.try_emplace(&allocation, bytes, is_dense ? bytes - 2 * sizeof(History) : 0)
        .first->second.as<History>();
}

}  // namespace warpschool::observers
