/// @file
/// One block's use of shared memory since its last barrier.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "simulator/machine/observer.hpp"
#include "simulator/observers/races/block_order.hpp"
#include "simulator/observers/races/owners.hpp"
#include "simulator/observers/races/sound_intervals.hpp"

namespace warpschool::observers {

/// Puts off the accesses that cannot race with any before them: those that repeat a sound interval,
/// those to an array that has had only loads or only atomics, and those that Owners admits. They
/// are listed, and most are never looked at again. Once an access may race, the array's list is
/// compared in full before it.
class Interval {
public:
    /// Compares an access that was put off, as of the time when it was made.
    using Compare = std::function<void(const machine::Access&, Clock)>;

    Interval(const machine::Code& code, SoundIntervals& sound)
        : code_(code), sound_(sound), arrays_(code.shared_arrays.size()) {}

    /// @return false if the caller has to catch up on the array, and then compare this access.
    bool puts_off(const machine::Access& access, Clock at) {
        const machine::Shape* shape = access.shape;
        // The halves of an asynchronous copy may have lost some lanes.
        if (shape == nullptr || shape->access.lanes != access.lanes || !has_room())
            return puts_off_odd(access, at);
        take_step(step_of(access, shape->number), &shape->access, at);
        return admits(access);
    }

    /// The same for all the loads of a burst.
    bool puts_off_burst(const machine::Access& first, Clock at);

    /// Hands over what was put off for an array. From now on nothing is.
    void catch_up(unsigned array, const Compare& compare);

    /// All the lanes of a warp have met.
    void note_meeting(const machine::Sync& sync);

    /// To be called before a flag or a partial barrier orders some threads. Writes are not put off
    /// across that, and the interval is like no other.
    void settle(const Compare& compare);

    /// Ends it, and begins the next.
    /// @param suspicions How many conflicts have been seen in the launch, even excused ones.
    void restart(machine::BlockId block, std::uint64_t suspicions);

private:
    using Step = SoundIntervals::Step;

    /// Where the parts of an access lie in its Step.
    enum Field : unsigned {
        kShape = 0,
        kOperation = machine::Shape::kNumberBits,
        kWarp = kOperation + 17,
        kBase = kWarp + 5,
        kIsBurst = kBase + 19,
        kArray = kIsBurst + 1,
    };
    static constexpr std::size_t kMostArrays = std::size_t{1} << (64 - kArray);
    static constexpr std::size_t kMostEntries = 1U << 17U;

    struct Entry {
        Step step = 0;
        const machine::Access* example = nullptr;  ///< Of the same shape; null for a meeting.
        Clock at = 0;
    };

    struct Array {
        const machine::Region* region = nullptr;
        machine::Storage* storage = nullptr;
        std::size_t put_off_end = 0;  ///< Its entries before this one wait.
        unsigned kinds = 0;           ///< A bit for each AccessKind.
        bool has_caught_up = false;
        bool has_owners = false;
    };

    static constexpr unsigned bit_of(machine::AccessKind kind) {
        return 1U << static_cast<unsigned>(kind);
    }

    static Step step_of(const machine::Access& access, std::uint32_t shape) {
        return shape | Step{access.operation->index} << kOperation | Step{access.warp} << kWarp |
               access.base << kBase | Step{access.region->index} << kArray;
    }

    bool has_room() const { return count_ < entries_.size(); }

    void take_step(Step step, const machine::Access* example, Clock at) {
        entries_[count_++] = {step, example, at};
        if (place_ == SoundIntervals::kLost) return;
        const SoundIntervals::Place next = sound_.follow(place_, step);
        if (next == SoundIntervals::kLost) fork_ = {place_, count_ - 1};
        place_ = next;
    }

    bool admits(const machine::Access& access, const machine::Burst* burst = nullptr) {
        Array& array = arrays_[access.region->index];
        array.kinds |= bit_of(access.operation->kind);
        if (place_ == SoundIntervals::kLost && !is_harmless(array) &&
            !keeps_to_own(access, burst, array))
            return false;
        array.region = access.region;
        array.storage = access.storage;
        array.put_off_end = count_;
        return true;
    }

    bool is_harmless(const Array& array) const {
        return !array.has_caught_up &&
               (array.kinds == bit_of(machine::AccessKind::Load) ||
                (array.kinds == bit_of(machine::AccessKind::Atomic) && !is_settled_));
    }

    bool keeps_to_own(const machine::Access& access, const machine::Burst* burst, Array& array);
    void visit_put_off(unsigned index, const Compare& visit) const;
    bool puts_off_odd(const machine::Access& access, Clock at);
    bool make_room();
    void become_unique();

    const machine::Code& code_;
    SoundIntervals& sound_;
    machine::BlockId block_;
    std::vector<Array> arrays_;
    std::vector<Entry> entries_;
    std::size_t count_ = 0;
    std::deque<machine::Access> odd_;  ///< Those with no shape. They stay for reuse.
    std::size_t odd_count_ = 0;
    Owners owners_;
    SoundIntervals::Place place_ = SoundIntervals::kStart;
    std::pair<SoundIntervals::Place, std::size_t>
        fork_;  ///< Where it got lost, and at which entry.
    std::uint64_t suspicions_ = 0;
    bool is_unique_ = false;  ///< Its steps do not tell all that happened.
    bool is_settled_ = false;
};

}  // namespace warpschool::observers
