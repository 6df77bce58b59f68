#include "simulator/host/result_fate.hpp"

#include <algorithm>
#include <set>
#include <vector>

namespace warpschool::host {
namespace {

Fate follow(Disassembler& disassembler, const std::uint8_t* code, bool into_callees);

/// What a call does with the value; std::nullopt if it leaves the value for the caller.
std::optional<Fate> fate_in_call(Disassembler& disassembler, const std::uint8_t* callee) {
    const Fate fate = callee == nullptr ? Fate::Unknown : follow(disassembler, callee, false);
    // An optimiser keeps a value in its register across a call if it sees that the callee spares
    // it.
    if (fate == Fate::Returned) return std::nullopt;
    return disassembler.passes_result_to_calls() ? fate : Fate::Dropped;
}

/// How an instruction ends the value's life; std::nullopt if the value lives on.
std::optional<Fate> fate_at(Disassembler& disassembler, const HostInstruction& instruction,
                            bool into_callees) {
    using enum HostInstruction::Flow;
    if (instruction.reads_result) return Fate::Read;
    if (instruction.writes_result) return Fate::Dropped;
    switch (instruction.flow) {
        case Return: return Fate::Returned;
        case Trap: return Fate::Dropped;
        case TailCall: return fate_in_call(disassembler, nullptr);
        case Call: return fate_in_call(disassembler, into_callees ? instruction.target : nullptr);
        case Branch:
        case Jump:
            if (instruction.target == nullptr) return Fate::Unknown;
            break;
        case Next: break;
    }
    return std::nullopt;
}

Fate follow(Disassembler& disassembler, const std::uint8_t* code, bool into_callees) {
    using enum HostInstruction::Flow;
    constexpr std::size_t kMostInstructions = 256;
    std::set<const std::uint8_t*> seen;
    std::vector<const std::uint8_t*> open{code};
    Fate fate = Fate::Dropped;
    while (!open.empty() && fate != Fate::Read) {
        const std::uint8_t* at = open.back();
        open.pop_back();
        if (!seen.insert(at).second) continue;
        if (seen.size() > kMostInstructions) return Fate::Unknown;
        const std::optional<HostInstruction> instruction = disassembler.read(at);
        if (!instruction) {
            fate = Fate::Unknown;
        } else if (const auto end = fate_at(disassembler, *instruction, into_callees)) {
            fate = std::max(fate, *end);
        } else {
            const HostInstruction::Flow flow = instruction->flow;
            if (flow != Jump) open.push_back(instruction->next);
            if (flow == Jump || flow == Branch) open.push_back(instruction->target);
        }
    }
    return fate;
}

}  // namespace

Fate fate_of_result(Disassembler& disassembler, const std::uint8_t* code) {
    return follow(disassembler, code, true);
}

}  // namespace warpschool::host
