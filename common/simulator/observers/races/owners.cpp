#include "simulator/observers/races/owners.hpp"

#include <algorithm>
#include <cstring>

namespace warpschool::observers {
namespace {

// A tag is 0, or 1 more than a thread's number with or without kWrittenTag, or kManyReadersTag.
constexpr std::uint16_t kWrittenTag = 0x8000;
constexpr std::uint16_t kManyReadersTag = 0x7FFF;

/// @tparam Tags Holds the tags of up to four bytes, which are taken as one if they agree.
template <class Tags>
bool admit_lanes(const machine::Access& access, std::uint16_t* tags) {
    constexpr auto kEach = static_cast<Tags>(0x0001000100010001U);
    const bool writes = access.operation->kind != machine::AccessKind::Load;
    const unsigned bytes = access.bytes, first_thread = access.warp * machine::kWarpSize;
    const unsigned written = writes ? kWrittenTag : 0;
    tags += access.base;
    bool is_safe = true;
    for (const unsigned lane : machine::EachLane(access.lanes)) {
        const unsigned own = first_thread + lane + 1;
        for (unsigned byte = 0; byte < bytes; byte += sizeof(Tags) / 2) {
            std::uint16_t* place = tags + access.delta[lane] + byte;
            Tags held;
            std::memcpy(&held, place, sizeof held);
            const auto tag = static_cast<std::uint16_t>(held);
            const bool is_own = (tag == 0) | ((tag & ~kWrittenTag) == own);
            is_safe &= (held == static_cast<Tags>(tag * kEach)) &
                       (is_own | (!writes & (tag < kWrittenTag)));
            const unsigned next =
                own | tag | written | (static_cast<unsigned>(!is_own) * kManyReadersTag);
            held = static_cast<Tags>(next * kEach);
            std::memcpy(place, &held, sizeof held);
        }
    }
    return is_safe;
}

}  // namespace

bool Owners::admit(const machine::Access& access) {
    tags_.resize(access.storage->size());
    first_used_ = std::min(first_used_, access.span_start());
    used_end_ = std::max(used_end_, access.span_start() + access.span_bytes());
    if (access.bytes == 1) return admit_lanes<std::uint16_t>(access, tags_.data());
    if (access.bytes == 2) return admit_lanes<std::uint32_t>(access, tags_.data());
    return admit_lanes<std::uint64_t>(access, tags_.data());
}

void Owners::clear() {
    if (used_end_ != 0)
        std::memset(&tags_[first_used_], 0, (used_end_ - first_used_) * sizeof tags_[0]);
    first_used_ = ~std::uint64_t{0};
    used_end_ = 0;
}

}  // namespace warpschool::observers
