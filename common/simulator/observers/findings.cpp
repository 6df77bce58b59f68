#include "simulator/observers/findings.hpp"

#include <algorithm>

#include "simulator/machine/observer.hpp"
#include "simulator/observers/names.hpp"

namespace warpschool::observers {

trace::Finding* Findings::count_or_add(const FindingKey& key, std::uint64_t count) {
    // Blocks that hang do so whatever the timing, and to wait for that twice would be slow.
    if (!is_alone_ && key.kind != trace::FindingKind::Hang) throw machine::NeedsOneCore{};
    const std::uint32_t site = code_.details[key.instruction].site;
    const std::uint32_t other = code_.details[key.other_instruction].site;
    const auto [place, is_new] =
        places_.try_emplace({key.kind, key.severity, std::min(site, other), std::max(site, other)},
                            Place{findings_.size(), key.rank});
    if (!is_new) {
        trace::Finding& known = findings_[place->second.index];
        known.count += count;
        if (key.rank <= place->second.rank) return nullptr;
        place->second.rank = key.rank;
        return &known;
    }
    return &findings_.emplace_back(trace::Finding{key.kind, key.severity, {}, {}, {}, count});
}

trace::Location Findings::at(std::uint32_t instruction, trace::Phrase note) const {
    return noted(code_.location_of(instruction), std::move(note));
}

trace::Phrase Findings::block_name(std::uint64_t block) const {
    return observers::block_name(block, config_.grid);
}

trace::Phrase Findings::thread_name(std::uint64_t block, unsigned thread) const {
    return observers::thread_name({block, thread, config_.grid, config_.block});
}

}  // namespace warpschool::observers
