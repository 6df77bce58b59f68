#include "simulator/observers/races/knowledge.hpp"

#include <algorithm>

namespace warpschool::observers {

std::uint32_t Knowledge::seen(std::uint32_t flag) const {
    if (empty()) return 0;
    const auto found = std::lower_bound(seen_->begin(), seen_->end(), std::pair(flag, 0U));
    return found != seen_->end() && found->first == flag ? found->second : 0;
}

void Knowledge::merge(const Knowledge& other) {
    // Mostly one of the two knows all that the other does, and then nothing need be allocated.
    const auto includes = [](const Counts& larger, const Counts& smaller) {
        auto next = larger.begin();
        for (const auto& [flag, count] : smaller) {
            while (next != larger.end() && next->first < flag) ++next;
            if (next == larger.end() || next->first != flag || next->second < count) return false;
        }
        return true;
    };
    if (empty() || includes(*other.seen_, *seen_)) {
        seen_ = other.seen_;
        return;
    }
    if (includes(*seen_, *other.seen_)) return;
    Counts joined;
    joined.reserve(std::max(seen_->size(), other.seen_->size()));
    auto ours = seen_->begin();
    for (const auto& [flag, count] : *other.seen_) {
        for (; ours != seen_->end() && ours->first < flag; ++ours) joined.push_back(*ours);
        const bool is_common = ours != seen_->end() && ours->first == flag;
        joined.emplace_back(flag, is_common ? std::max(count, (ours++)->second) : count);
    }
    joined.insert(joined.end(), ours, seen_->end());
    seen_ = std::make_shared<const Counts>(std::move(joined));
}

void Knowledge::advance(std::uint32_t flag) {
    Knowledge next;
    next.seen_ = std::make_shared<const Counts>(Counts{{flag, seen(flag) + 1}});
    join(next);
}

}  // namespace warpschool::observers
