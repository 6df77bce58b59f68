/// @file
/// What blocks have done to shared memory between two barriers, and was found free of races.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace warpschool::observers {

/// A tree of sequences of steps. Most blocks do just what another did before them, and the same
/// steps in the same order have the same races. Nothing is hashed: each step is compared whole.
class SoundIntervals {
public:
    /// All that decides the races of one access, or of one meeting of a whole warp. Never 0.
    using Step = std::uint64_t;

    /// Where some steps have led.
    using Place = std::uint32_t;
    static constexpr Place kStart = 0;
    static constexpr Place kLost = 1;  ///< No known sequence begins so.

    Place follow(Place place, Step step) const {
        return steps_[place] == step ? place + 1 : branch(place, step);
    }

    /// Adds a sequence that parts from the known ones at this place, while there is room.
    void add(Place fork, const std::vector<Step>& rest);

private:
    Place branch(Place place, Step step) const;

    std::vector<Step> steps_{0, 0};  ///< What comes next at each place; 0 if nothing does.
    std::map<std::pair<Place, Step>, Place> branches_;
};

}  // namespace warpschool::observers
