#include "simulator/observers/access_costs.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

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

/// For each lane, 1 if no later lane has its value. Every pair is compared, which vectorises, and
/// the narrower C is the quicker. Lanes that are left out count as copies of the first.
template <class C>
Lanes<std::uint8_t> mark_last_of_each(const Lanes<std::int32_t>& values, LaneMask lanes) {
    const std::int32_t first = values[machine::first_lane(lanes)];
    Lanes<C> own, numbers, last{};
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        own[lane] = static_cast<C>((lanes & machine::kLaneBits[lane]) != 0 ? values[lane] : first);
        numbers[lane] = static_cast<C>(lane);
    }
    for (unsigned other = 0; other < kWarpSize; ++other) {
        const C theirs = own[other], number = numbers[other];
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            last[lane] = own[lane] == theirs ? number : last[lane];
    }
    Lanes<std::uint8_t> marks;
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
        marks[lane] = last[lane] == numbers[lane] ? 1 : 0;
    return marks;
}

/// @param spread No two values differ by more.
Lanes<std::uint8_t> mark_distinct(const Lanes<std::int32_t>& values, LaneMask lanes,
                                  std::uint64_t spread) {
    return spread <= UINT16_MAX ? mark_last_of_each<std::uint16_t>(values, lanes)
                                : mark_last_of_each<std::uint32_t>(values, lanes);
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
    const Lanes<std::uint8_t> marks = mark_distinct(values, lanes, spread);
    return std::accumulate(marks.begin(), marks.end(), 0U);
}

/// The most different words that any one bank must deliver to these lanes.
unsigned busiest_bank(const Lanes<std::int32_t>& words, LaneMask lanes, std::uint64_t spread) {
    const Lanes<std::uint8_t> marks = mark_distinct(words, lanes, spread);
    const std::int32_t first = words[machine::first_lane(lanes)];
    Lanes<std::uint8_t> banks, numbers, loads{};
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        banks[lane] =
            ((lanes & machine::kLaneBits[lane]) != 0 ? words[lane] : first) & (kBanks - 1);
        numbers[lane] = static_cast<std::uint8_t>(lane);
    }
    for (unsigned lane = 0; lane < kWarpSize; ++lane) banks[lane] |= marks[lane] != 0 ? 0 : kBanks;
    for (const std::uint8_t theirs : banks) {
        for (unsigned bank = 0; bank < kBanks; ++bank)
            loads[bank] += numbers[bank] == theirs ? 1 : 0;
    }
    std::uint8_t most = 0;
    for (const std::uint8_t load : loads) most = std::max(most, load);
    return most;
}

/// The sum over an atomic's sectors of the lanes at each one's busiest address.
template <class C>
unsigned count_turns(const Access& access) {
    constexpr C kNowhere = std::numeric_limits<C>::max();
    const auto start =
        static_cast<std::int32_t>((access.address + access.low) % kSectorBytes) - access.low;
    Lanes<C> places, sectors, ranks;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const bool takes_part = (access.lanes & machine::kLaneBits[lane]) != 0;
        places[lane] = takes_part ? static_cast<C>(start + access.delta[lane]) : kNowhere;
        sectors[lane] = takes_part ? places[lane] / kSectorBytes : kNowhere;
        ranks[lane] = static_cast<C>(lane);
    }
    // A rank is the count of lanes at the lane's address, and then its number to part equals.
    for (const C theirs : places) {
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            ranks[lane] += places[lane] == theirs ? kWarpSize : 0;
    }
    Lanes<C> best{};
    for (unsigned other = 0; other < kWarpSize; ++other) {
        const C theirs = sectors[other], rank = ranks[other];
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            best[lane] = std::max<C>(best[lane], sectors[lane] == theirs ? rank : 0);
    }
    C total = 0;
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
        total +=
            (best[lane] == ranks[lane]) & (sectors[lane] != kNowhere) ? ranks[lane] / kWarpSize : 0;
    return total;
}

/// True if each lane's partner is idle or has the same address.
template <unsigned kPartner>
bool is_paired(const Access& access) {
    LaneMask unlike = 0;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const LaneMask both = machine::kLaneBits[lane] | machine::kLaneBits[lane ^ kPartner];
        unlike |=
            (access.lanes & both) == both ? access.delta[lane] ^ access.delta[lane ^ kPartner] : 0;
    }
    return unlike == 0;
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
    return access.span_bytes() <= UINT16_MAX - kSectorBytes ? count_turns<std::uint16_t>(access)
                                                            : count_turns<std::uint32_t>(access);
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
    if (group < kWarpSize && is_load && (is_paired<1>(access) || is_paired<2>(access))) group *= 2;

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
