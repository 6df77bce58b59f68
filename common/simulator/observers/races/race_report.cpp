#include "simulator/observers/races/race_report.hpp"

#include "simulator/observers/names.hpp"

namespace warpschool::observers {
namespace {

using machine::AccessKind;
using machine::Strength;
using trace::phrase;

trace::Phrase advice_for_unordered(const machine::Code& code, const Race& race, bool is_one_line) {
    const machine::MemoryOperation& first = *race.first.operation;
    const machine::MemoryOperation& second = *race.second.operation;
    const auto is_cubs = [&](const machine::MemoryOperation& operation) {
        return code.details[operation.instruction].via == machine::Via::Cub;
    };
    const auto guards = [](const machine::MemoryOperation& load,
                           const machine::MemoryOperation& atomic) {
        return load.purpose == machine::Purpose::Peek && atomic.kind == AccessKind::Atomic &&
               load.instruction < atomic.instruction;
    };
    if (race.region->space == ptx::Space::Shared && is_cubs(first) && is_cubs(second))
        return phrase("race.cub-advice");
    if (guards(first, second) || guards(second, first)) return phrase("race.test-first-advice");
    if (first.kind == AccessKind::Store && second.kind == AccessKind::Store)
        return phrase("race.stores-advice");
    if (is_one_line && first.strength == Strength::Plain && second.strength == Strength::Plain)
        return phrase("race.one-line-advice");
    if (race.width() == Width::Blocks) return phrase("race.blocks-advice");
    return race.width() == Width::Lanes ? phrase("race.lanes-advice") : phrase("race.warps-advice");
}

trace::Phrase advice_for(const machine::Code& code, const Race& race, bool is_one_line) {
    const bool is_across_blocks = race.width() == Width::Blocks;
    switch (race.hazard) {
        case Hazard::None:
        case Hazard::Unordered: break;
        case Hazard::SameValue: return phrase("race.same-value.advice");
        case Hazard::Peek: return phrase("race.peek.advice");
        case Hazard::VolatileStore: return phrase("race.volatile-store.advice");
        case Hazard::Fragment: return phrase("race.fragment.advice");
        case Hazard::FlagNotAcquired: return phrase("race.flag.advice");
        case Hazard::LockNotAcquired:
            return phrase("race.lock.advice",
                          is_across_blocks ? "__threadfence()" : "__threadfence_block()");
        case Hazard::NarrowAtomic: return phrase("race.narrow-atomic-advice");
        case Hazard::NarrowFence: return phrase("race.narrow-fence-advice");
        case Hazard::Unfenced:
            return is_across_blocks ? phrase("race.unfenced-blocks-advice")
                                    : phrase("race.unfenced-threads-advice");
        case Hazard::NotAwaited:
            return is_across_blocks ? phrase("race.unawaited-block-advice")
                                    : phrase("race.unawaited-thread-advice");
        case Hazard::UngatheredLanes:
            return phrase("race.ungathered-advice",
                          is_across_blocks ? "__syncthreads()" : "__syncwarp()", is_across_blocks);
        case Hazard::UngatheredWarps:
            return phrase("race.ungathered-advice", "__syncthreads()", is_across_blocks);
        case Hazard::CopyTarget: return phrase("race.copy.target-advice");
        case Hazard::CopySource: return phrase("race.copy.source-advice");
        case Hazard::StaleRead: return phrase("race.stale-read.advice");
    }
    return advice_for_unordered(code, race, is_one_line);
}

std::string_view key_of_width(Width width) {
    if (width == Width::Blocks) return "blocks";
    return width == Width::Lanes ? "lanes" : "warps";
}

trace::Phrase message_for(const Race& race) {
    const trace::Phrase memory = region_name(*race.region);
    switch (race.hazard) {
        case Hazard::SameValue: return phrase("race.same-value", memory);
        case Hazard::Peek: return phrase("race.peek", memory);
        case Hazard::VolatileStore: return phrase("race.volatile-store", memory);
        case Hazard::Fragment: return phrase("race.fragment", memory);
        case Hazard::FlagNotAcquired: return phrase("race.flag", memory);
        case Hazard::LockNotAcquired: return phrase("race.lock", memory);
        case Hazard::CopyTarget:
        case Hazard::CopySource: return phrase("race.copy", memory);
        case Hazard::StaleRead: return phrase("race.stale-read", memory);
        default: return phrase("race", key_of_width(race.width()), memory);
    }
}

trace::Party party_of(const Findings& findings, const RaceSide& side) {
    return {findings.thread_name(side.thread.block, side.thread.thread),
            side.thread.thread / machine::kWarpSize,
            side.operation->kind != machine::AccessKind::Store,
            side.operation->kind != machine::AccessKind::Load,
            findings.at(side.operation->instruction).line};
}

}  // namespace

void describe_race(const Findings& findings, const Race& race, trace::Finding& finding) {
    const auto side = [&](const RaceSide& access) {
        return findings.at(
            access.operation->instruction,
            phrase("race.side", findings.thread_name(access.thread.block, access.thread.thread),
                   key_of(access.operation->kind), race.offset));
    };
    finding.message = message_for(race);
    finding.locations = {side(race.second), side(race.first)};
    finding.conflict = {region_name(*race.region),
                        race.offset,
                        {party_of(findings, race.first), party_of(findings, race.second)}};
    finding.advice =
        advice_for(findings.code(), race, finding.locations[0].line == finding.locations[1].line);
}

}  // namespace warpschool::observers
