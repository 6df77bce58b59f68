/// @file
/// Records which lanes of a few warps are at work over time, for a picture.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simulator/machine/launch_config.hpp"
#include "simulator/machine/observer.hpp"
#include "simulator/trace/trace.hpp"

namespace warpschool::observers {

/// Follows the warps of a launch's first and middle block, from their start and for a while. The
/// last block is left out, as a ragged end would look like the launch's worst waste.
class IdleLanes : public machine::Observer {
public:
    IdleLanes(const machine::Code& code, const machine::LaunchConfig& config);

    bool watches_memory() const override { return false; }
    bool follows(machine::BlockId block) const override {
        return block.number == 0 || block.number == middle_block_;
    }
    bool on_run(const machine::Run& run) override;

    /// Takes the warps that another thread followed in the same launch.
    void merge(IdleLanes& other);

    /// That of the warp whose lanes idle most; of equals, the first. Empty if none idles.
    trace::WarpTimeline timeline() const;

private:
    struct Followed {
        std::vector<machine::Run> runs;
        std::uint64_t idleness = 0;  ///< Idle lanes times instructions.
    };

    trace::WarpTimeline timeline_of(const std::vector<machine::Run>& runs) const;

    const machine::Code& code_;
    unsigned warps_in_block_;
    std::uint64_t middle_block_;
    std::array<std::vector<Followed>, 2> blocks_;  ///< The first and the middle, warp by warp.
};

}  // namespace warpschool::observers
