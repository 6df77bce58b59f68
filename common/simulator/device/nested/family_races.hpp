/// @file
/// Finds accesses by two members of a family that conflict, and that nothing orders.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "simulator/device/nested/family_race_report.hpp"

namespace warpschool::device {

/// Watches every grid of a family in turn, on one host thread. Races within a grid are not its job.
class FamilyRaces : public machine::Observer {
public:
    Lineage& lineage() { return lineage_; }

    /// As Lineage::enter(), before the member runs.
    void enter(const Member& member, const Birth& birth);

    /// The present member is a copy, and touches these bytes.
    void on_copy(const machine::Allocation& allocation, std::uint64_t offset, std::uint64_t bytes,
                 machine::AccessKind kind);

    void on_block_start(machine::BlockId block) override { lineage_.order().on_block_start(block); }
    void on_sync(const machine::Sync& sync) override { lineage_.order().on_sync(sync); }
    void on_access(const machine::Access& access) override;
    void on_finish(std::span<const machine::Tally> /*tallies*/) override {
        lineage_.order().on_finish();
    }

    std::vector<trace::Finding> take_findings() { return std::move(findings_); }

private:
    static constexpr unsigned kSector = 32;
    static constexpr unsigned kPageSectors = 32;

    /// An access to some bytes of a sector, by one thread or by adjacent lanes in a row.
    struct Mark {
        std::uint32_t bytes = 0;  ///< A bit for each.
        std::uint32_t member = 0;
        std::uint32_t block = 0;
        Tick at = 0;
        std::uint32_t instruction = 0;
        std::int16_t first_thread = 0;  ///< The one that byte 0 belongs, or would belong, to.
        std::uint8_t shift = 0;         ///< The thread goes up by one every 2^shift bytes.
        machine::AccessKind kind = machine::AccessKind::Load;
        machine::Strength strength = machine::Strength::Plain;

        Moment moment_at(unsigned byte) const {
            return {block, static_cast<unsigned>(first_thread + (byte >> shift)), at};
        }
    };

    /// The sector that a mark is being added to.
    struct Place {
        const machine::Allocation& allocation;
        std::uint64_t sector = 0;
        const machine::Access* access = nullptr;  ///< Null for a copy.
    };

    /// A finding so far, and how the race that it tells of stood.
    struct Known {
        std::size_t index = 0;
        std::optional<Standing> standing;
    };

    void pass_signal(const machine::Access& access);
    void add_run(Place place, std::uint64_t offset, std::uint64_t bytes, Mark mark, int thread);
    void add(const Place& place, const Mark& mark);
    std::vector<Mark>& marks_at(const Place& place);
    bool is_superseded(const Place& place, const Mark& old, const Mark& mark);
    void judge(const Place& place, const Mark& old, const Mark& mark);
    void report(const FamilyRace& race);

    Lineage lineage_;
    bool is_parent_ = false;  ///< The present grid may have children, so its threads matter.
    bool hears_signals_ = false;
    std::unordered_map<std::uint64_t, std::array<std::vector<Mark>, kPageSectors>> pages_;
    std::uint64_t recent_key_ = 0;
    std::vector<Mark>* recent_page_ = nullptr;
    std::vector<trace::Finding> findings_;
    /// By the lines of the two sides, and whether both store one value.
    std::map<std::tuple<const trace::Location*, const trace::Location*, bool>, Known> known_;
};

}  // namespace warpschool::device
