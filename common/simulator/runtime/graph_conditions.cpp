#include "simulator/runtime/graph_conditions.hpp"

#include "simulator/runtime/failure.hpp"

namespace warpschool::runtime {
namespace {

Effects::Use use_of_condition(machine::Allocation* stand_in, order::Effect effect,
                              std::optional<trace::Location> kernel_line) {
    order::Access access{.effect = effect, .kernel_line = std::move(kernel_line)};
    access.bytes.add(0, stand_in->info.bytes);
    return {stand_in, std::move(access)};
}

}  // namespace

ConditionValues::ConditionValues(const std::vector<std::shared_ptr<Condition>>& conditions) {
    for (const auto& condition : conditions)
        values_[condition->handle] = {condition->stand_in, condition->initial};
}

std::uint32_t ConditionValues::read(const Condition& condition, const trace::Location& node,
                                    Effects& effects) {
    effects.uses.push_back(use_of_condition(condition.stand_in, order::Effect::Reads, {}));
    const std::optional<std::uint32_t> value = values_.at(condition.handle).value;
    if (value) return *value;
    effects.findings.push_back(
        {trace::FindingKind::Uninitialised,
         trace::Severity::Error,
         phrase("graph.unset-condition"),
         {node, noted(condition.stand_in->info.location, phrase("graph.condition-made"))},
         phrase("graph.unset-condition.advice")});
    return 0;
}

void ConditionValues::take(ConditionValues* values, const machine::ConditionWrites& writes,
                           const trace::Location& launch, Effects& effects) {
    for (const auto& [handle, write] : writes) {
        if (values != nullptr && values->values_.contains(handle)) {
            Value& own = values->values_[handle];
            own.value = write.value;
            effects.uses.push_back(
                use_of_condition(own.stand_in, order::Effect::Writes, write.location));
            continue;
        }
        effects.findings.push_back({trace::FindingKind::Api,
                                    trace::Severity::Error,
                                    phrase("graph.stray-condition"),
                                    {write.location, noted(launch, phrase("line.launched"))},
                                    phrase("graph.stray-condition.advice")});
    }
}

}  // namespace warpschool::runtime
