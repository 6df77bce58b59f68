#include "simulator/machine/execute/meetings.hpp"

#include <algorithm>

#include "simulator/machine/execute/block.hpp"
#include "simulator/machine/execute/emit_fault.hpp"
#include "simulator/machine/execute/worker.hpp"

namespace warpschool::machine {
namespace {

void emit_bad_mask(const Warp& warp, const Party& party, fault::BadMask::Why why, LaneMask mask,
                   LaneMask wrong) {
    emit_fault(warp, party.instruction->index, first_lane(party.lanes),
               fault::BadMask{why, mask, wrong, party.lanes});
}

}  // namespace

void Meetings::join(Warp& warp, const Instruction& instruction, LaneMask lanes, Conclude conclude) {
    const auto* masks = warp.registers().cells<LaneMask>(instruction.operand[0]);
    // Concluding one group may overwrite its own lanes' masks, but never those of the rest.
    for (LaneMask rest = lanes; rest != 0;) {
        LaneMask mask = masks[first_lane(rest)];
        const LaneMask alike = lanes_holding(masks, mask);
        const Party party{&instruction, rest & alike};
        rest &= ~alike;
        if ((party.lanes & ~mask) != 0) {
            emit_bad_mask(warp, party, fault::BadMask::Why::LeftOut, mask, party.lanes & ~mask);
            mask = party.lanes;
        }
        join_with_mask(warp, party, mask, conclude);
    }
}

void Meetings::join_with_mask(Warp& warp, Party party, LaneMask mask, Conclude conclude) {
    if ((mask & warp.live() & ~party.lanes) == 0) {
        conclude({warp, {&party, 1}, party.lanes});
        return;
    }
    auto meeting = std::find_if(pending_.begin(), pending_.end(), [&](const Pending& pending) {
        return pending.conclude == conclude && pending.mask == mask;
    });
    if (meeting == pending_.end()) meeting = pending_.insert(pending_.end(), {conclude, mask});
    meeting->parties.push_back(party);
    meeting->present |= party.lanes;
    warp.park(party.lanes);
    if ((mask & warp.live() & ~meeting->present) == 0)
        conclude_pending(warp, meeting - pending_.begin());
}

void Meetings::note_access(const Warp& warp, std::uint32_t instruction, LaneMask lanes) {
    for (Pending& meeting : pending_) {
        const LaneMask news = lanes & meeting.mask & ~meeting.passed_by;
        if (news != 0 &&
            warp.worker().code().reaches(meeting.parties[0].instruction->index, instruction)) {
            meeting.passed_by |= news;
        }
    }
}

// The GPU does not wait for lanes that exit, so this goes well there, unless a lane reads from one.
void Meetings::note_exit(Warp& warp) {
    for (std::size_t index = pending_.size(); index-- > 0;) {
        const Pending& meeting = pending_[index];
        if ((meeting.mask & warp.live() & ~meeting.present) != 0) continue;
        if (const LaneMask absent = meeting.passed_by & ~meeting.present) {
            emit_bad_mask(warp, meeting.parties[0], fault::BadMask::Why::Skipped, meeting.mask,
                          absent);
        }
        conclude_pending(warp, index);
    }
}

bool Meetings::give_up(Warp& warp) {
    if (pending_.empty()) return false;
    const Pending& meeting = pending_.front();
    emit_bad_mask(warp, meeting.parties[0], fault::BadMask::Why::NeverJoin, meeting.mask,
                  meeting.mask & warp.live() & ~meeting.present);
    conclude_pending(warp, 0);
    return true;
}

void Meetings::conclude_pending(Warp& warp, std::size_t index) {
    const Pending meeting = std::move(pending_[index]);
    pending_.erase(pending_.begin() + static_cast<std::ptrdiff_t>(index));
    meeting.conclude({warp, meeting.parties, meeting.present});
    warp.wake(meeting.present);
}

}  // namespace warpschool::machine
