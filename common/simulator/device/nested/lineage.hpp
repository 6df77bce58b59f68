/// @file
/// The tree of a launch from the host and all the work that descends from it.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "simulator/device/nested/parent_order.hpp"
#include "simulator/device/nested/stream_graph.hpp"

namespace warpschool::device {

/// A grid of a family, or a copy that one of its grids enqueued. What it points to outlives it.
struct Member {
    std::string name;
    const trace::Location* line = nullptr;  ///< Where it was enqueued.
    const machine::Code* code = nullptr;    ///< Null for a copy.
    machine::Dim3 grid{1, 1, 1};
    machine::Dim3 block{1, 1, 1};
};

/// How a member was enqueued.
struct Birth {
    Step step = 0;             ///< In its parent's streams; 0 for a tail launch.
    std::uint32_t launch = 0;  ///< In its parent's ParentOrder.

    bool is_tail() const { return step == 0; }
};

/// Members run depth first, and are numbered in that order. So each that ran before the present
/// one is either its ancestor, or is complete.
class Lineage {
public:
    /// How an earlier member is related to the present one.
    struct Kinship {
        bool is_ordered = false;          ///< All of it comes first.
        ParentOrder* ancestor = nullptr;  ///< Set if it is one, and only part of it may come first.
        std::uint32_t launch = 0;         ///< That ancestor's launch which leads here.
        std::uint32_t own_branch = 0;     ///< The two children of the last common ancestor.
        std::uint32_t other_branch = 0;
    };

    /// A child of the present member, or the root, becomes the present one.
    void enter(const Member& member, const Birth& birth);

    /// The present member is complete, and its parent is the present one again.
    void leave() { path_.pop_back(); }

    std::uint32_t present() const { return path_.back().member; }
    const Member& operator[](std::uint32_t member) const { return members_[member]; }

    /// @name The present member's.
    /// @{
    ParentOrder& order() { return path_.back().order; }
    StreamGraph& streams() { return path_.back().streams; }
    /// @}

    Kinship kinship_with(std::uint32_t earlier);

    /// @name Locks and flags that grids share, by which they can order plain data between them.
    /// @{
    void release(std::uint64_t flag, Tick fence);
    void observe(std::uint64_t flag);
    bool is_handed_over(std::uint32_t earlier, Tick at) const;
    /// @}

private:
    struct Child {
        std::uint32_t member = 0;
        Birth birth;
    };

    struct Generation {
        std::uint32_t member = 0;
        bool has_observed = false;  ///< It or an ancestor has read a flag that another released.
        ParentOrder order{};
        StreamGraph streams{};
        std::vector<Child> children{};  ///< Those that have started.
    };

    struct Release {
        std::uint32_t member = 0;
        Tick fence = 0;
    };

    Kinship find_kinship(std::uint32_t earlier);

    std::vector<Member> members_;
    std::deque<Generation> path_;
    std::vector<std::pair<std::uint32_t, Kinship>> kinships_;  ///< With the member it holds for.
    std::unordered_map<std::uint64_t, std::vector<Release>> unobserved_;
    std::vector<Tick> handed_over_;  ///< Each member's accesses before this time are.
};

}  // namespace warpschool::device
