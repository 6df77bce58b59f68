#include "simulator/machine/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warpschool::machine {
namespace {

std::string index_name(std::uint64_t number, const Dim3& size) {
    const Dim3 index = coordinates_of(number, size);
    if (size[2] > 1) return fmt::format("({}, {}, {})", index[0], index[1], index[2]);
    if (size[1] > 1) return fmt::format("({}, {})", index[0], index[1]);
    return std::to_string(index[0]);
}

}  // namespace

trace::Finding* Findings::count_or_add(const FindingKey& key, std::uint64_t count) {
    // Blocks that hang do so whatever the timing, and to wait for that twice would be slow.
    if (key.kind != trace::FindingKind::Hang) require_one_core();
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

trace::Location Findings::at(std::uint32_t instruction, std::string note) const {
    trace::Location location = code_.location_of(instruction);
    location.note = std::move(note);
    return location;
}

std::string Findings::block_name(std::uint64_t block) const {
    return "block " + index_name(block, config_.grid);
}

std::string Findings::thread_name(std::uint64_t block, unsigned thread) const {
    return fmt::format("thread {} of {}", index_name(thread, config_.block), block_name(block));
}

Dim3 coordinates_of(std::uint64_t number, const Dim3& size) {
    return {static_cast<std::uint32_t>(number % size[0]),
            static_cast<std::uint32_t>(number / size[0] % size[1]),
            static_cast<std::uint32_t>(number / size[0] / size[1])};
}

std::string lanes_name(LaneMask lanes) {
    std::string name = lane_count(lanes) == 1 ? "lane " : "lanes ";
    for (LaneMask rest = lanes; rest != 0;) {
        const unsigned first = first_lane(rest);
        const unsigned last = first + std::countr_one(rest >> first) - 1;
        if (rest != lanes) name += ", ";
        name += first == last ? std::to_string(first) : fmt::format("{}-{}", first, last);
        rest &= ~(lane_bit(last) * 2 - 1);
    }
    return name;
}

const char* verb_of(AccessKind kind) {
    if (kind == AccessKind::Atomic) return "atomically updated";
    return kind == AccessKind::Load ? "read" : "wrote";
}

}  // namespace warpschool::machine
