#include "simulator/device/nested/family_race_report.hpp"

#include "simulator/observers/names.hpp"
#include "simulator/trace/allocation_names.hpp"

namespace warpschool::device {
namespace {

using trace::phrase;

trace::Location noted_side(const Lineage& lineage, const FamilyRace& race,
                           const FamilyRace::Side& side) {
    const Member& member = lineage[side.member];
    const trace::Phrase who =
        member.code == nullptr
            ? phrase("nested.copy", member.name)
            : phrase("nested.thread",
                     observers::thread_name(
                         {side.moment.block, side.moment.thread, member.grid, member.block}),
                     member.name);
    return noted(line_of(lineage, side),
                 phrase("race.side", who, observers::key_of(side.kind), race.offset));
}

std::pair<trace::Phrase, trace::Phrase> words_for(const Lineage& lineage, const FamilyRace& race) {
    const trace::Phrase memory = trace::allocation_name(race.allocation.info);
    const std::string_view first = lineage[race.first.member].name;
    const std::string_view second = lineage[race.second.member].name;
    const bool reads = race.first.kind == machine::AccessKind::Load;
    if (race.is_same_value) {
        return {phrase("nested.race.same-value", first, second, memory),
                phrase("nested.race.same-value.advice")};
    }
    if (!race.standing) {
        return {phrase("nested.race.siblings", first, second, memory),
                phrase("nested.race.siblings.advice")};
    }
    if (race.standing == Standing::After && reads) {
        return {phrase("nested.race.result", first, second, memory),
                phrase("nested.race.result.advice")};
    }
    if (race.standing == Standing::After) {
        return {phrase("nested.race.late-write", first, second, memory),
                phrase("nested.race.late-write.advice")};
    }
    if (race.standing == Standing::Unfenced) {
        return {phrase("nested.race.unfenced", first, second, memory),
                phrase("nested.race.unfenced.advice")};
    }
    const bool is_other_block = race.standing == Standing::OtherBlock;
    return {phrase("nested.race.bystander", first, second, memory, is_other_block, reads),
            is_other_block ? phrase("nested.race.other-block.advice")
                           : phrase("nested.race.other-thread.advice", reads)};
}

}  // namespace

const trace::Location& line_of(const Lineage& lineage, const FamilyRace::Side& side) {
    const Member& member = lineage[side.member];
    return member.code != nullptr ? member.code->location_of(side.instruction) : *member.line;
}

trace::Finding describe(const Lineage& lineage, const FamilyRace& race) {
    auto [message, advice] = words_for(lineage, race);
    trace::Finding finding{
        trace::FindingKind::Race,
        race.is_same_value ? trace::Severity::Warning : trace::Severity::Error,
        std::move(message),
        {noted_side(lineage, race, race.second), noted_side(lineage, race, race.first)},
        std::move(advice)};
    if (race.standing == Standing::After) std::swap(finding.locations[0], finding.locations[1]);
    const auto add_launch = [&](std::uint32_t branch) {
        const Member& member = lineage[branch];
        const trace::Location line = noted(*member.line, phrase("nested.launched", member.name));
        if (member.code != nullptr && line != finding.locations.back())
            finding.locations.push_back(line);
    };
    add_launch(race.kinship.own_branch);
    if (!race.standing) add_launch(race.kinship.other_branch);
    return finding;
}

}  // namespace warpschool::device
