/// @file
/// Runs a kernel that calls the device runtime, and all the work that descends from it.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "simulator/runtime/kernel_calls.hpp"

namespace warpschool::runtime {

/// A grid runs to its end. Then comes what it enqueued, in that order and each with all its own
/// descendants, and then its tail launches. CUDA allows that order, and the races that another
/// would show are found without trying it.
class Family {
public:
    Family(Launcher& launcher, machine::Memory& memory, KernelLaunch root, trace::Location line);

    /// Starts or resumes the family, until it is complete or one of its grids pauses.
    /// @return The root's launch, with the findings, footprints and output of all.
    device::LaunchOutcome run(machine::Resumption how);

    /// The descendants' launches, in the order in which they ran.
    std::vector<trace::Launch> take_children() { return std::move(children_); }

    /// Those of all its kernels together.
    const KernelTraits& traits() const { return traits_; }

private:
    /// A member that has started and is not complete.
    struct Frame {
        ChildWork self;
        std::uint64_t start = 0;  ///< In warp instructions, on a GPU with room for all at once.
        std::uint64_t own_end = start;
        std::uint64_t end = start;  ///< With its descendants so far.
        std::vector<ChildWork> work{};
        std::size_t next = 0;
    };

    void take_step();
    void start(ChildWork work, std::uint64_t time);
    void finish();
    void take_in(device::LaunchOutcome outcome);
    void add_launch(trace::Launch launch);
    void add_footprint(device::Footprint footprint);
    void transfer(const Side& to, const Side* from, const Extent& extent, std::uint32_t value);
    void touch(const machine::Allocation& allocation, std::uint64_t offset, std::uint64_t bytes,
               machine::AccessKind kind);
    device::LaunchOutcome sum_up();

    Launcher& launcher_;
    machine::Memory& memory_;
    trace::Location line_;
    std::optional<KernelLaunch> root_;  ///< Until it starts.
    std::uint64_t most_generations_;
    Household household_;
    std::deque<Frame> frames_;
    std::unique_ptr<KernelCalls> calls_;  ///< Of the grid that runs.
    std::shared_ptr<device::RunningLaunch> paused_;
    device::LaunchOutcome pause_;  ///< What to say of that.
    device::LaunchOutcome whole_;
    std::vector<trace::Launch> children_;
    std::map<trace::AllocationId, device::Footprint> footprints_;
    KernelTraits traits_;
    std::uint64_t latest_end_ = 0;
};

}  // namespace warpschool::runtime
