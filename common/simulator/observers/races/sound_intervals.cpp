#include "simulator/observers/races/sound_intervals.hpp"

namespace warpschool::observers {
namespace {

constexpr std::size_t kMostSoundSteps = 1U << 20U;
constexpr std::size_t kMostBranches = 1U << 14U;

}  // namespace

void SoundIntervals::add(Place fork, const std::vector<Step>& rest) {
    if (rest.empty() || steps_.size() + rest.size() > kMostSoundSteps ||
        branches_.size() == kMostBranches ||
        !branches_.try_emplace({fork, rest.front()}, steps_.size()).second)
        return;
    steps_.insert(steps_.end(), rest.begin() + 1, rest.end());
    steps_.push_back(0);
}

SoundIntervals::Place SoundIntervals::branch(Place place, Step step) const {
    const auto found = branches_.find({place, step});
    return found == branches_.end() ? kLost : found->second;
}

}  // namespace warpschool::observers
