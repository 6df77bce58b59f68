#include "simulator/observers/races/interval.hpp"

#include <algorithm>
#include <utility>

namespace warpschool::observers {
namespace {

constexpr std::size_t kFirstEntries = 64;
constexpr std::size_t kMostOddAccesses = 16384;

}  // namespace

bool Interval::puts_off_odd(const machine::Access& access, Clock at) {
    const bool has_shape = access.shape != nullptr && access.shape->access.lanes == access.lanes;
    const bool fits = make_room();
    if (has_shape && fits) return puts_off(access, at);
    become_unique();
    if (!fits || odd_count_ == kMostOddAccesses || arrays_[access.region->index].has_caught_up)
        return false;
    if (odd_count_ == odd_.size()) odd_.emplace_back();
    take_step(step_of(access, 0), &(odd_[odd_count_++] = access), at);
    return admits(access);
}

bool Interval::puts_off_burst(const machine::Access& first, Clock at) {
    if (!make_room()) {
        become_unique();
        return false;
    }
    const Step step = step_of(first, first.shape->number) | Step{1} << kIsBurst;
    take_step(step, &first.shape->access, at);
    return admits(first, &code_.bursts[first.operation->burst - 1]);
}

bool Interval::make_room() {
    if (has_room()) return true;
    if (count_ == kMostEntries || arrays_.size() > kMostArrays) return false;
    entries_.resize(std::max(kFirstEntries, 2 * count_));
    return true;
}

void Interval::become_unique() {
    is_unique_ = true;
    place_ = SoundIntervals::kLost;
}

bool Interval::keeps_to_own(const machine::Access& access, const machine::Burst* burst,
                            Array& array) {
    if (array.has_caught_up || is_settled_) return false;
    bool is_safe = true;
    const auto admit = [&](const machine::Access& next, Clock = 0) {
        is_safe &= owners_.admit(next);
    };
    if (!std::exchange(array.has_owners, true)) visit_put_off(access.region->index, admit);
    if (burst != nullptr) {
        access.visit_burst(*burst, admit);
    } else {
        admit(access);
    }
    return is_safe;
}

void Interval::catch_up(unsigned index, const Compare& compare) {
    visit_put_off(index, compare);
    arrays_[index].put_off_end = 0;
    arrays_[index].has_caught_up = true;
}

void Interval::visit_put_off(unsigned index, const Compare& visit) const {
    const Array& array = arrays_[index];
    for (const Entry& entry : std::span(entries_).first(array.put_off_end)) {
        if (entry.example == nullptr || entry.step >> kArray != index) continue;
        const auto field = [&](Field first, Field next) {
            return entry.step >> first & machine::low_bits(next - first);
        };
        machine::Access access = *entry.example;
        access.operation = &code_.memory_operations[field(kOperation, kWarp)];
        access.instruction = &code_.instructions[access.operation->instruction];
        access.region = array.region;
        access.storage = array.storage;
        access.block = block_;
        access.warp = static_cast<unsigned>(field(kWarp, kBase));
        access.base = field(kBase, kIsBurst);
        access.address = access.base - array.region->start + array.region->address;
        if (field(kIsBurst, kArray) == 0) {
            visit(access, entry.at);
        } else {
            access.visit_burst(code_.bursts[access.operation->burst - 1],
                               [&](const machine::Access& load) { visit(load, entry.at); });
        }
    }
}

void Interval::note_meeting(const machine::Sync& sync) {
    if (is_unique_ || count_ == 0) return;
    if (!make_room()) return become_unique();
    // No access has shape 0 and is followed.
    take_step((Step{1} + static_cast<unsigned>(sync.kind)) << kOperation | Step{sync.warp} << kWarp,
              nullptr, 0);
}

void Interval::settle(const Compare& compare) {
    if (std::exchange(is_settled_, true)) return;
    become_unique();
    for (unsigned index = 0; index < arrays_.size(); ++index) {
        if ((arrays_[index].kinds & ~bit_of(machine::AccessKind::Load)) != 0)
            catch_up(index, compare);
    }
}

void Interval::restart(machine::BlockId block, std::uint64_t suspicions) {
    if (place_ == SoundIntervals::kLost && !is_unique_ && suspicions == suspicions_) {
        std::vector<Step> rest;
        for (std::size_t index = fork_.second; index < count_; ++index)
            rest.push_back(entries_[index].step);
        sound_.add(fork_.first, rest);
    }
    block_ = block;
    std::ranges::fill(arrays_, Array{});
    count_ = odd_count_ = 0;
    owners_.clear();
    place_ = SoundIntervals::kStart;
    suspicions_ = suspicions;
    is_unique_ = is_settled_ = false;
}

}  // namespace warpschool::observers
