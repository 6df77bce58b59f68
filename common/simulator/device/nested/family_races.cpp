#include "simulator/device/nested/family_races.hpp"

#include <algorithm>
#include <bit>

namespace warpschool::device {
namespace {

using machine::AccessKind;
using machine::Strength;

/// Of the unordered members that use a byte in one way, the first few and the last are kept.
constexpr std::size_t kFirstMembersKept = 4;

/// The `shift` at which a whole sector belongs to one thread.
constexpr std::uint8_t kWholeSectorShift = 5;

}  // namespace

void FamilyRaces::enter(const Member& member, const Birth& birth) {
    lineage_.enter(member, birth);
    is_parent_ = member.code != nullptr && member.code->calls_device_runtime;
    hears_signals_ = is_parent_ && std::ranges::any_of(member.code->memory_operations,
                                                       &machine::MemoryOperation::observes);
}

void FamilyRaces::on_copy(const machine::Allocation& allocation, std::uint64_t offset,
                          std::uint64_t bytes, AccessKind kind) {
    add_run({allocation}, offset, bytes,
            {.member = lineage_.present(), .shift = kWholeSectorShift, .kind = kind}, 0);
}

void FamilyRaces::on_access(const machine::Access& access) {
    const machine::MemoryOperation& operation = *access.operation;
    if (operation.strength != Strength::Plain) pass_signal(access);
    if (access.region->allocation == nullptr) return;
    const Mark mark{.member = lineage_.present(),
                    .block = static_cast<std::uint32_t>(access.block.number),
                    .at = lineage_.order().now(),
                    .instruction = operation.instruction,
                    .shift = static_cast<std::uint8_t>(std::countr_zero(access.bytes)),
                    .kind = operation.kind,
                    .strength = operation.strength};
    // Of many lanes that read or update one address, the outer two are enough.
    const bool is_one_address = access.low == access.high && operation.kind != AccessKind::Store;
    const machine::LaneMask outer = std::bit_floor(access.lanes) | (access.lanes & -access.lanes);
    access.visit_runs([&](unsigned lane, unsigned lanes) {
        if (is_one_address && (outer & machine::lane_bit(lane)) == 0) return;
        add_run({*access.region->allocation, 0, &access}, access.offset(lane),
                std::uint64_t{lanes} * access.bytes, mark,
                static_cast<int>(access.warp * machine::kWarpSize + lane));
    });
}

void FamilyRaces::pass_signal(const machine::Access& access) {
    const machine::MemoryOperation& operation = *access.operation;
    lineage_.order().on_signal(access, hears_signals_);
    if (access.region->allocation == nullptr) return;
    const Tick fence = lineage_.order().last_fence(access.block);
    for (const unsigned lane : machine::EachLane(access.lanes)) {
        const std::uint64_t flag = access.address + access.delta[lane];
        if (operation.observes()) lineage_.observe(flag);
        if (operation.kind != AccessKind::Load && fence != 0) lineage_.release(flag, fence);
    }
}

void FamilyRaces::add_run(Place place, std::uint64_t offset, std::uint64_t bytes, Mark mark,
                          int thread) {
    const std::uint64_t end = offset + bytes;
    for (std::uint64_t at = offset; at < end;) {
        const auto first = static_cast<unsigned>(at % kSector);
        const auto count =
            static_cast<unsigned>(std::min<std::uint64_t>(end - at, kSector - first));
        place.sector = at / kSector;
        mark.bytes = static_cast<std::uint32_t>(machine::low_bits(count) << first);
        mark.first_thread =
            static_cast<std::int16_t>(thread - static_cast<int>(first >> mark.shift));
        add(place, mark);
        if (place.access != nullptr) thread += static_cast<int>(count >> mark.shift);
        at += count;
    }
}

// A plain store stands for all before it: what does not follow the store races with the store.
void FamilyRaces::add(const Place& place, const Mark& mark) {
    std::vector<Mark>& marks = marks_at(place);
    const bool replaces_all = mark.kind == AccessKind::Store && mark.strength == Strength::Plain;
    std::uint32_t kept_of_own = 0;
    std::array<std::uint32_t, kFirstMembersKept> kept_of_others{};  // At least 1, 2... times.
    for (Mark& old : marks) {
        if ((old.bytes & mark.bytes) == 0) continue;
        if (old.member != mark.member) judge(place, old, mark);
        if (!replaces_all && (old.kind != mark.kind || old.strength != mark.strength)) continue;
        if (replaces_all || is_superseded(place, old, mark)) {
            old.bytes &= ~mark.bytes;
        } else if (old.member == mark.member) {
            old.bytes &= ~(mark.bytes & kept_of_own);
            kept_of_own |= old.bytes;
        } else {
            old.bytes &= ~(mark.bytes & kept_of_others.back());
            for (std::size_t times = kFirstMembersKept - 1; times > 0; --times)
                kept_of_others[times] |= kept_of_others[times - 1] & old.bytes;
            kept_of_others[0] |= old.bytes;
        }
    }
    std::erase_if(marks, [](const Mark& old) { return old.bytes == 0; });
    marks.push_back(mark);
}

std::vector<FamilyRaces::Mark>& FamilyRaces::marks_at(const Place& place) {
    const std::uint64_t key =
        std::uint64_t{place.allocation.info.id} << 32U | place.sector / kPageSectors;
    if (key != recent_key_) {
        recent_key_ = key;
        recent_page_ = pages_[key].data();
    }
    return recent_page_[place.sector % kPageSectors];
}

bool FamilyRaces::is_superseded(const Place& place, const Mark& old, const Mark& mark) {
    if (old.member == mark.member) {
        if (!is_parent_) return true;
        return old.block == mark.block &&
               (old.at < lineage_.order().last_barrier(place.access->block) ||
                (old.first_thread == mark.first_thread && old.shift == mark.shift));
    }
    const Lineage::Kinship kinship = lineage_.kinship_with(old.member);
    if (kinship.ancestor == nullptr) return kinship.is_ordered;
    // A mark may stand for several lanes. The outer two speak for those between.
    const std::uint32_t common = old.bytes & mark.bytes;
    const auto is_before = [&](unsigned byte) {
        return kinship.ancestor->is_plainly_before(old.moment_at(byte),
                                                   old.kind == AccessKind::Load, kinship.launch);
    };
    return is_before(std::countr_zero(common)) && is_before(std::bit_width(common) - 1);
}

void FamilyRaces::judge(const Place& place, const Mark& old, const Mark& mark) {
    if (old.kind == AccessKind::Load && mark.kind == AccessKind::Load) return;
    if (old.strength != Strength::Plain && mark.strength != Strength::Plain &&
        (old.strength == Strength::Signal || mark.strength == Strength::Signal)) {
        return;
    }
    const Lineage::Kinship kinship = lineage_.kinship_with(old.member);
    if (kinship.is_ordered || lineage_.is_handed_over(old.member, old.at)) return;
    const unsigned stride = 1U << std::min(old.shift, mark.shift);
    for (std::uint32_t rest = old.bytes & mark.bytes; rest != 0;) {
        const unsigned byte = std::countr_zero(rest);
        rest &= ~static_cast<std::uint32_t>(machine::low_bits(stride) << (byte / stride * stride));
        FamilyRace race{place.allocation,
                        place.sector * kSector + byte,
                        {old.member, old.moment_at(byte), old.instruction, old.kind},
                        {mark.member, mark.moment_at(byte), mark.instruction, mark.kind},
                        kinship};
        if (kinship.ancestor != nullptr) {
            race.standing = kinship.ancestor->standing_of(
                race.first.moment, old.kind == AccessKind::Load, kinship.launch);
            if (race.standing == Standing::Before) continue;
        }
        race.is_same_value =
            old.kind == AccessKind::Store && mark.kind == AccessKind::Store &&
            place.access != nullptr &&
            place.access->stores_same_value(race.second.moment.thread % machine::kWarpSize);
        report(race);
        if (!race.is_same_value) return;
    }
}

void FamilyRaces::report(const FamilyRace& race) {
    const trace::Location* one = &line_of(lineage_, race.first);
    // A parent's line has one cure, however many lines of its children meet it.
    const trace::Location* other = race.standing ? nullptr : &line_of(lineage_, race.second);
    const auto [place, is_new] = known_.try_emplace({one, other, race.is_same_value},
                                                    Known{findings_.size(), race.standing});
    if (is_new) return findings_.push_back(describe(lineage_, race));
    Known& known = place->second;
    const std::uint64_t count = findings_[known.index].count + 1;
    // A barrier would not be enough, so it must not be the advice.
    if (race.standing == Standing::OtherBlock && known.standing == Standing::OtherThread) {
        known.standing = race.standing;
        findings_[known.index] = describe(lineage_, race);
    }
    findings_[known.index].count = count;
}

}  // namespace warpschool::device
