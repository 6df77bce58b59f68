#include "simulator/observers/races/read_log.hpp"

namespace warpschool::observers {
namespace {

/// For each launch. docs/findings/race.md states it.
constexpr std::size_t kMostLoggedReads = 16'384;

/// Writes beside much-read bytes would otherwise search the same notes without end.
constexpr std::size_t kMostLooksAtReads = 64 * kMostLoggedReads;

}  // namespace

ReadLog::ReadLog(const machine::Code& code)
    : room_(code.has_fences || code.has_partial_barriers ? kMostLoggedReads : 0),
      looks_left_(kMostLooksAtReads),
      takes_every_block_(code.communicates) {}

void ReadLog::add(Reads& reads, std::uint64_t sector, const Note& read) {
    if (room_ == 0) return;
    --room_;
    reads[sector].push_back(read);
}

std::vector<Note> ReadLog::take(Reads& reads, std::uint64_t sector, const Note& write) {
    std::vector<Note> taken;
    const auto found = reads.find(sector);
    if (found == reads.end()) return taken;
    std::vector<Note>& notes = found->second;
    if (notes.size() > looks_left_) {
        room_ = 0;
        reads.clear();
        return taken;
    }
    looks_left_ -= notes.size();
    for (Note& read : notes) {
        if ((read.bytes & write.bytes) != 0) taken.push_back(read);
        read.bytes &= ~write.bytes;
    }
    std::erase_if(notes, [](const Note& read) { return read.bytes == 0; });
    if (notes.empty()) reads.erase(found);
    return taken;
}

}  // namespace warpschool::observers
