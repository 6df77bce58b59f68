#include "simulator/device/nested/stream_graph.hpp"

#include <algorithm>
#include <set>

namespace warpschool::device {

Step StreamGraph::add(std::uint64_t stream, Step awaited) {
    Step& last = last_[stream];
    const Step wait = entries_[last].awaited != 0 ? last : entries_[last].previous_wait;
    entries_.push_back({stream, last, wait, awaited});
    return last = static_cast<Step>(entries_.size() - 1);
}

Step StreamGraph::last_of(std::uint64_t stream) const {
    const auto last = last_.find(stream);
    return last == last_.end() ? 0 : last->second;
}

// The newest entry is followed first, so that none is visited twice.
bool StreamGraph::precedes(Step earlier, Step later) const {
    std::set<Step> open;
    for (Step at = later;; at = open.extract(std::prev(open.end())).value()) {
        const Entry& entry = entries_[at];
        if (entry.stream == entries_[earlier].stream) return true;
        if (entry.previous_wait >= earlier) open.insert(entry.previous_wait);
        if (entry.awaited >= earlier) open.insert(entry.awaited);
        if (open.empty()) return false;
    }
}

std::uint64_t StreamGraph::earliest_start(Step step) {
    while (timed_ < step) {
        Entry& entry = entries_[++timed_];
        entry.end = std::max(entries_[entry.previous].end, entries_[entry.awaited].end);
    }
    return entries_[step].end;
}

}  // namespace warpschool::device
