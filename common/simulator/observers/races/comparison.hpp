/// @file
/// Holds a new access against a sector's history.
#pragma once

#include "simulator/observers/races/history.hpp"
#include "simulator/observers/races/race_log.hpp"

namespace warpschool::observers {

/// True if no line of the user's is behind an access. Two such accesses are never reported.
bool is_in_library(const machine::Code& code, const machine::MemoryOperation& operation);

/// One access, at one of its sectors.
struct Comparison {
    const machine::Code& code;
    RaceLog& log;
    const BlockOrder& order;
    const FlagOrder& flags;
    NotePool& pool;
    const machine::Access& access;
    std::uint64_t sector_address;

    /// Reports the note's races, and adds it. Of the older notes it keeps, for each byte, the last
    /// store and at most one more access of the new one's kind.
    void add(History& history, Note note) const;

    /// Reports the race of a write with a read that its History may have dropped, unless the launch
    /// is known to have one.
    void recheck(const Note& read, const Note& write) const;

private:
    /// The common bytes of two notes that are not properly ordered.
    struct Gaps {
        std::uint32_t unordered = 0;
        std::uint32_t flawed = 0;  ///< Something orders these, but not by the rules.
        Hazard flaw = Hazard::None;
    };

    const machine::MemoryOperation& operation_of(const Note& note) const {
        return code.memory_operations[note.operation];
    }
    Gaps gaps_between(const Note& old, const Note& note) const;
    Hazard gap_between(const Note& old, ThreadId earlier, ThreadId later) const;
    /// What it would be if nothing ordered the two.
    Hazard conflict(const Note& old, const Note& note) const;
    bool has_race(History& history, const Note& note) const;
    void add_racing_store(History& history, const Note& note) const;
    void add_store(History& history, const Note& note) const;
    void add_reader(History& history, const Note& note) const;
    void report_gaps(const Note& old, const Note& note, Hazard conflict, const Gaps& gaps) const;
    void report(const Note& old, const Note& note, std::uint32_t bytes, Hazard hazard) const;
    Hazard refine(const Race& race, const Note& old, const Note& note) const;
    bool is_excused(const Race& race) const;
};

}  // namespace warpschool::observers
