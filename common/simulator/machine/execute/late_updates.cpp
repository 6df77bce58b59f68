#include "simulator/machine/execute/late_updates.hpp"

#include <utility>

namespace warpschool::machine {

LateUpdates::Update* LateUpdates::add(Apply how, unsigned kind, unsigned count) {
    if (runs_.empty() || runs_.back().apply != how || runs_.back().kind != kind)
        runs_.push_back({how, kind, 0});
    runs_.back().count += count;
    if (size_ + count > updates_.size()) updates_.resize(2 * size_ + count);
    return &updates_[std::exchange(size_, size_ + count)];
}

void LateUpdates::apply() {
    std::span<const Update> rest = updates_;
    for (const Run& run : runs_) {
        run.apply(run.kind, rest.first(run.count));
        rest = rest.subspan(run.count);
    }
    runs_.clear();
    size_ = 0;
}

void UpdateOrder::hand_in(std::uint64_t first, std::uint64_t end, LateUpdates& updates) {
    const std::lock_guard lock(mutex_);
    if (first != next_block_) {
        queued_ += updates.size();
        queue_.try_emplace(first, Queued{end, std::exchange(updates, {})});
        return;
    }
    updates.apply();
    for (auto next = queue_.begin(); next != queue_.end() && next->first == end;
         next = queue_.erase(next)) {
        queued_ -= next->second.updates.size();
        next->second.updates.apply();
        end = next->second.end;
    }
    next_block_ = end;
}

}  // namespace warpschool::machine
