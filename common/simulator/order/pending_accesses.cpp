#include "simulator/order/pending_accesses.hpp"

#include <algorithm>
#include <bit>

#include "simulator/machine/memory/bits.hpp"

namespace warpschool::order {
namespace {

bool need_order(Effect one, Effect other) {
    return one != other || (one != Effect::Reads && one != Effect::Updates);
}

bool are_alike(const Access& one, const Access& other, bool same_lines) {
    return one.effect == other.effect && one.talks_to_host == other.talks_to_host &&
           one.may_be_atomic == other.may_be_atomic &&
           (!same_lines ||
            (one.kernel_line == other.kernel_line && one.actor->location == other.actor->location));
}

}  // namespace

std::vector<const Access*> PendingAccesses::rivals(Effect effect,
                                                   machine::ByteSet::Range range) const {
    std::vector<const Entry*> found;
    for (auto next = by_place_.begin(); next != by_place_.end();) {
        const Shelf shelf = std::get<Shelf>(next->first);
        if (need_order(shelf.first, effect)) {
            const std::uint64_t reach = std::min(range.start, machine::low_bits(shelf.second));
            const auto end = by_place_.lower_bound({shelf, range.end, 0});
            for (next = by_place_.lower_bound({shelf, range.start - reach, 0}); next != end; ++next)
                if (next->second.range.end > range.start) found.push_back(&next->second);
        }
        next = by_place_.lower_bound({{shelf.first, shelf.second + 1}, 0, 0});
    }
    std::ranges::sort(found, std::greater(), &Entry::serial);
    std::vector<const Access*> accesses;
    accesses.reserve(found.size());
    for (const Entry* entry : found) accesses.push_back(&*entry->access);
    return accesses;
}

void PendingAccesses::add(Access access, const Clock& clock) {
    last_of_all_ = all_precede(clock) ? std::optional(access.point) : std::nullopt;
    std::vector<Entry>& entries = by_stream_[access.point.stream];
    const machine::ByteSet::Range range = access.bytes.range();
    entries.push_back({all_.insert(all_.end(), std::move(access)), ++serials_, range});
    by_place_.emplace(place_of(entries.back()), entries.back());
    if (entries.size() > kAccessesPerStream && !merge_oldest(entries, true))
        merge_oldest(entries, false);
}

std::list<Access> PendingAccesses::take(const std::vector<std::uint32_t>& streams,
                                        const Clock& finished) {
    std::vector<Entry> done;
    for (const std::uint32_t stream : streams) {
        std::vector<Entry>& entries = by_stream_[stream];
        std::erase_if(entries, [&](const Entry& entry) {
            if (!finished.covers(entry.access->point)) return false;
            done.push_back(entry);
            return true;
        });
        if (entries.empty()) by_stream_.erase(stream);
    }
    std::ranges::sort(done, {}, &Entry::serial);
    std::list<Access> taken;
    for (const Entry& entry : done) {
        by_place_.erase(place_of(entry));
        taken.splice(taken.end(), all_, entry.access);
    }
    return taken;
}

PendingAccesses::Place PendingAccesses::place_of(const Entry& entry) {
    const auto width = static_cast<unsigned>(std::bit_width(entry.range.end - entry.range.start));
    return {{entry.access->effect, width}, entry.range.start, entry.serial};
}

bool PendingAccesses::merge_oldest(std::vector<Entry>& entries, bool same_lines) {
    const std::size_t count = entries.size();
    // The newer half stays exact, as the next operations are likeliest to depend on it.
    auto newer = entries.begin();
    for (std::size_t looked = 0; looked < kAccessesPerStream / 2; ++looked) {
        const auto older = std::find_if(entries.begin(), newer, [&](const Entry& entry) {
            return are_alike(*entry.access, *newer->access, same_lines);
        });
        if (older == newer) {
            ++newer;
            continue;
        }
        by_place_.erase(place_of(*older));
        by_place_.erase(place_of(*newer));
        older->access->bytes.merge(std::move(newer->access->bytes));
        older->access->awaited.merge(std::move(newer->access->awaited));
        older->range = {std::min(older->range.start, newer->range.start),
                        std::max(older->range.end, newer->range.end)};
        by_place_.emplace(place_of(*older), *older);
        all_.erase(newer->access);
        newer = entries.erase(newer);
        if (!same_lines) break;
    }
    return entries.size() != count;
}

}  // namespace warpschool::order
