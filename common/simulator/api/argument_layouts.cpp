#include "simulator/api/argument_layouts.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "simulator/runtime/host_memory.hpp"

namespace warpschool::runtime {
namespace {

struct RecentLayout {
    const void* function = nullptr;
    unsigned era = 0;
    ArgumentLayout layout;
};

constexpr std::size_t kRecentLayouts = 31;  // A prime, as functions are aligned.

std::atomic<unsigned> layout_era = 0;
thread_local std::array<RecentLayout, kRecentLayouts> recent_layouts;

}  // namespace

CarriedArguments carry_arguments(const void* function, void** arguments) {
    RecentLayout& recent =
        recent_layouts[reinterpret_cast<std::uintptr_t>(function) % kRecentLayouts];
    if (recent.function != function || recent.era != layout_era)
        recent = {function, layout_era, {}};
    const ArgumentLayout& layout = recent.layout;
    if (!layout.is_known) return {&recent.layout};
    CarriedArguments carried;
    for (std::uint32_t index = 0; index < layout.count; ++index) {
        // The device has the finding for this.
        if (arguments == nullptr || arguments[index] == nullptr) return {&recent.layout};
        const machine::Parameter place = layout.parameters[index];
        std::memcpy(&carried.bytes[place.offset], arguments[index], place.bytes);
    }
    return carried;
}

void forget_argument_layouts() { ++layout_era; }

void tell_layout(ArgumentLayout* to, const machine::Kernel& kernel) {
    const std::vector<machine::Parameter>& parameters = kernel.parameters();
    if (parameters.size() > ArgumentLayout::kMostArguments ||
        kernel.parameter_bytes() >= ArgumentLayout::kMostBytes)
        return;
    ArgumentLayout layout{true, static_cast<std::uint32_t>(parameters.size())};
    std::ranges::copy(parameters, layout.parameters.begin());
    give(to, layout);
}

}  // namespace warpschool::runtime
