#include "simulator/device/hiding_places.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <string_view>
#include <tuple>

#include "simulator/machine/analysis/analyses.hpp"

namespace warpschool::device {
namespace {

using machine::Root;

/// What a line does to an array, in terms that both builds share.
struct ArrayUse {
    std::string_view file;
    int line = 0;
    machine::AccessKind kind = machine::AccessKind::Load;
    Root::Kind root = Root::Kind::Parameter;
    std::uint64_t start = 0;
    std::string_view shared_name{};

    // NOLINTNEXTLINE(modernize-use-nullptr): it misreads <=>.
    auto operator<=>(const ArrayUse&) const = default;
};

std::set<ArrayUse> array_uses_of(const machine::Code& code) {
    std::set<ArrayUse> uses;
    for (const machine::MemoryOperation& operation : code.memory_operations) {
        const trace::Location& location = code.location_of(operation.instruction);
        for (auto rest = operation.roots & ~machine::kAnyRoot; rest != 0; rest &= rest - 1) {
            const Root& root = code.roots[std::countr_zero(rest)];
            ArrayUse use{location.file, location.line, operation.kind, root.kind};
            if (root.kind == Root::Kind::Shared) {
                use.shared_name = code.shared_arrays[root.start].name;
            } else {
                use.start = root.start;
            }
            uses.insert(use);
        }
    }
    return uses;
}

/// The optimiser knows what a variable holds if nothing writes it, and can do without some loads.
bool has_only_arguments_and_shared_arrays(const machine::Code& code) {
    return std::ranges::all_of(code.roots,
                               [](const Root& root) {
                                   return root.kind == Root::Kind::Parameter ||
                                          root.kind == Root::Kind::Shared;
                               }) &&
           std::ranges::count(code.memory_operations, machine::kAnyRoot,
                              &machine::MemoryOperation::roots) == 0;
}

}  // namespace

bool can_hide_fault(const machine::Code& unoptimised, const machine::Code& optimised) {
    return unoptimised.stack_bytes != 0 || !unoptimised.calls.empty() ||
           !unoptimised.undefined_registers.empty() ||
           !has_only_arguments_and_shared_arrays(unoptimised) ||
           !std::ranges::includes(array_uses_of(optimised), array_uses_of(unoptimised)) ||
           !machine::are_all_loads_needed(unoptimised);
}

}  // namespace warpschool::device
