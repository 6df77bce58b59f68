/// @file
/// The finding for a race between two members of a family.
#pragma once

#include <optional>

#include "simulator/device/nested/lineage.hpp"

namespace warpschool::device {

/// Two accesses to one byte, in the order in which they ran here.
struct FamilyRace {
    struct Side {
        std::uint32_t member = 0;
        Moment moment;
        std::uint32_t instruction = 0;
        machine::AccessKind kind = machine::AccessKind::Load;
    };

    const machine::Allocation& allocation;
    std::uint64_t offset = 0;
    Side first;
    Side second;
    Lineage::Kinship kinship;
    std::optional<Standing> standing{};  ///< If the first is by an ancestor of the second.
    bool is_same_value = false;          ///< Both store it, which is only a warning.
};

/// The line of an access, or of the call that enqueued a copy.
const trace::Location& line_of(const Lineage& lineage, const FamilyRace::Side& side);

/// What happened, at which lines, and the cure.
trace::Finding describe(const Lineage& lineage, const FamilyRace& race);

}  // namespace warpschool::device
