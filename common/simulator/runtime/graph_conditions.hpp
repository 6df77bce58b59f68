/// @file
/// The values by which kernels steer conditional nodes.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "simulator/runtime/work.hpp"

namespace warpschool::runtime {

/// What a conditional handle names.
struct Condition {
    std::uint64_t handle = 0;
    std::optional<std::uint32_t> initial;
    machine::Allocation* stand_in = nullptr;  ///< What the order checker sees being accessed.
    bool has_node = false;
};

/// The conditions of one launch of a graph.
class ConditionValues {
public:
    explicit ConditionValues(const std::vector<std::shared_ptr<Condition>>& conditions);

    /// Reads a value for its node. One that nothing has set reads as 0, with a finding.
    std::uint32_t read(const Condition& condition, const trace::Location& node, Effects& effects);

    /// Takes in what a kernel has set.
    /// @param values Null if the kernel is in no graph that has conditions.
    static void take(ConditionValues* values, const machine::ConditionWrites& writes,
                     const trace::Location& launch, Effects& effects);

private:
    struct Value {
        machine::Allocation* stand_in;
        std::optional<std::uint32_t> value;
    };

    std::map<std::uint64_t, Value> values_;
};

}  // namespace warpschool::runtime
