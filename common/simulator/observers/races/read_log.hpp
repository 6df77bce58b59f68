/// @file
/// Every read from the start of a launch, where a History keeps only two for each byte.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "simulator/observers/races/history.hpp"

namespace warpschool::observers {

/// Two readers stand for all only while barriers hold whole warps and blocks. A flag, or a barrier
/// for part of them, can order those two and leave out a third.
class ReadLog {
public:
    /// Reads that no write has followed yet, by the address of their sector.
    using Reads = std::unordered_map<std::uint64_t, std::vector<Note>>;

    explicit ReadLog(const machine::Code& code);

    /// True if this access should be added, with a note for every lane.
    bool wants(const machine::Access& access) const {
        return room_ != 0 && (takes_every_block_ || access.block.number == 0) &&
               access.operation->kind == machine::AccessKind::Load &&
               access.operation->strength != machine::Strength::Signal;
    }

    void add(Reads& reads, std::uint64_t sector, const Note& read);

    /// Removes the reads of the bytes that a write is about to change, and returns them.
    std::vector<Note> take(Reads& reads, std::uint64_t sector, const Note& write);

private:
    std::size_t room_;
    std::size_t looks_left_;
    /// Only where one host thread runs them all, so that the cores make no difference.
    bool takes_every_block_;
};

}  // namespace warpschool::observers
