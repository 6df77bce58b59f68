#include "simulator/observers/access_costs.hpp"

#include <algorithm>

namespace warpschool::observers {
namespace {

using machine::Access;
using machine::EachLane;
using machine::kWarpSize;
using machine::LaneMask;
using machine::Lanes;

constexpr unsigned kBanks = 32;
constexpr unsigned kBankBytes = 4;

/// Each lane's address in units of 2^shift bytes, up to a common multiple of 128 bytes.
Lanes<std::int32_t> units_of(const Access& access, unsigned shift) {
    const auto start = static_cast<std::int32_t>(access.address % (kBanks * kBankBytes));
    Lanes<std::int32_t> units;
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
        units[lane] = (start + access.delta[lane]) >> shift;
    return units;
}

/// Of the lanes with each value, the highest.
/// @param spread No two values differ by more.
LaneMask distinct_lanes(const Lanes<std::int32_t>& values, LaneMask lanes, std::uint64_t spread) {
    LaneMask found = 0;
    std::array<std::uint8_t, 1U << 14U> last_lane;  // Only what has just been written is read.
    if (spread < last_lane.size()) {
        const auto place = [&](unsigned lane) -> std::uint8_t& {
            return last_lane[values[lane] & (last_lane.size() - 1)];
        };
        for (const unsigned lane : EachLane(lanes)) place(lane) = static_cast<std::uint8_t>(lane);
        for (const unsigned lane : EachLane(lanes)) found |= machine::lane_bit(place(lane));
        return found;
    }
    Lanes<std::uint32_t> highest{};
    for (const unsigned other : EachLane(lanes)) {
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            highest[lane] =
                values[lane] == values[other] ? machine::lane_bit(other) : highest[lane];
    }
    for (const std::uint32_t bit : highest) found |= bit;
    return found & lanes;
}

unsigned count_distinct(const Lanes<std::int32_t>& values, LaneMask lanes, std::uint64_t spread) {
    unsigned count = 0;
    if (lanes == machine::kAllLanes) {
        // Most accesses rise with the lane, and then only neighbours can be alike.
        unsigned falls = 0;
        for (unsigned lane = 1; lane < kWarpSize; ++lane) {
            count += values[lane] != values[lane - 1] ? 1 : 0;
            falls += values[lane] < values[lane - 1] ? 1 : 0;
        }
        if (falls == 0) return count + 1;
    }
    return machine::lane_count(distinct_lanes(values, lanes, spread));
}

/// The most different words that any one bank must deliver to these lanes.
unsigned busiest_bank(const Lanes<std::int32_t>& words, LaneMask lanes, std::uint64_t spread) {
    std::array<std::uint8_t, kBanks> loads{};
    std::uint8_t most = 0;
    for (const unsigned lane : EachLane(distinct_lanes(words, lanes, spread)))
        most = std::max(most, ++loads[words[lane] & (kBanks - 1)]);
    return most;
}

/// True if each lane's partner is idle or has the same address.
bool is_paired(const Access& access, unsigned partner) {
    bool paired = true;
    for (const unsigned lane : EachLane(access.lanes)) {
        paired &= !machine::has_lane(access.lanes, lane ^ partner) ||
                  access.delta[lane] == access.delta[lane ^ partner];
    }
    return paired;
}

}  // namespace

unsigned count_sectors(const Access& access) {
    const std::uint64_t first = access.address + access.low;
    const std::uint64_t spanned =
        (first + access.span_bytes() - 1) / kSectorBytes - first / kSectorBytes + 1;
    if (access.is_contiguous || spanned <= 2) return static_cast<unsigned>(spanned);
    return count_distinct(units_of(access, 5), access.lanes, spanned);
}

unsigned count_atomic_sectors(const Access& access) {
    if (access.is_contiguous) return count_sectors(access);
    Lanes<std::int32_t> alike{};
    for (const unsigned other : EachLane(access.lanes)) {
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            alike[lane] += access.delta[lane] == access.delta[other] ? 1 : 0;
    }
    // A sector takes as many turns as its busiest address has lanes.
    const Lanes<std::int32_t> sectors = units_of(access, 5);
    Lanes<std::int32_t> most{};
    for (const unsigned other : EachLane(access.lanes)) {
        const std::int32_t theirs = alike[other];
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            most[lane] = std::max(most[lane], sectors[lane] == sectors[other] ? theirs : 0);
    }
    unsigned total = 0;
    for (const unsigned lane :
         EachLane(distinct_lanes(sectors, access.lanes, access.span_bytes() / kSectorBytes + 1)))
        total += most[lane];
    return total;
}

unsigned count_local_sectors(const Access& access) {
    constexpr unsigned kLanesPerSector = kSectorBytes / kBankBytes;
    const unsigned first = machine::first_lane(access.lanes);
    Lanes<std::int32_t> sectors{};
    for (const unsigned lane : EachLane(access.lanes)) {
        const std::uint64_t address =
            access.address + access.delta[lane] - (lane - first) * access.region->bytes;
        sectors[lane] = static_cast<std::int32_t>((address - access.region->address) / kBankBytes *
                                                      (kWarpSize / kLanesPerSector) +
                                                  lane / kLanesPerSector);
    }
    return count_distinct(sectors, access.lanes, access.region->bytes + kWarpSize) *
           std::max(access.bytes / kBankBytes, 1U);
}

unsigned count_addresses(const Access& access) {
    return access.low == access.high
               ? 1
               : count_distinct(access.delta, access.lanes, access.span_bytes());
}

BankCost count_bank_passes(const Access& access) {
    if (access.bytes <= kBankBytes &&
        access.span_start() % kBankBytes + access.span_bytes() <= kBanks * kBankBytes)
        return {1, 0};

    // Wide accesses are served in groups of lanes, twice as large if neighbours load alike.
    unsigned group = kWarpSize * kBankBytes / std::max(access.bytes, kBankBytes);
    const bool is_load = access.operation->kind == machine::AccessKind::Load;
    if (group < kWarpSize && is_load && (is_paired(access, 1) || is_paired(access, 2))) group *= 2;

    const Lanes<std::int32_t> words = units_of(access, 2);
    BankCost cost;
    for (unsigned first = 0; first < kWarpSize; first += group) {
        const LaneMask lanes =
            access.lanes & static_cast<LaneMask>(machine::low_bits(group) << first);
        if (lanes == 0) continue;
        const unsigned passes = busiest_bank(words, lanes, access.span_bytes() / kBankBytes + 1);
        cost.wavefronts += passes;
        cost.conflicts += passes - 1;
    }
    return cost;
}

}  // namespace warpschool::observers
