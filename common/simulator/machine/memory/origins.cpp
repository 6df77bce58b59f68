#include "simulator/machine/memory/origins.hpp"

#include <fmt/core.h>

#include <utility>

namespace warpschool::machine {
namespace {

/// A loop that allocates its memory afresh each round still has one origin.
std::string identity_of(const Origin& origin) {
    std::string identity =
        fmt::format("{} {} {} {} {} ", origin.what.index(), origin.location.file,
                    origin.location.line, origin.thread.block, origin.thread.thread);
    if (const auto* absent = std::get_if<Origin::AbsentLane>(&origin.what))
        return identity + std::to_string(absent->source);
    const auto* memory = std::get_if<Origin::UnwrittenMemory>(&origin.what);
    if (memory == nullptr) return identity;
    if (!memory->allocation) return identity + memory->shared_array.value_or("");
    const trace::Allocation& allocation = *memory->allocation;
    return identity + fmt::format("{} {} {} {}", allocation.name, allocation.bytes,
                                  allocation.location.file, allocation.location.line);
}

}  // namespace

std::uint32_t Origins::add(Origin origin) {
    const std::lock_guard lock(mutex_);
    const auto [place, is_new] = keys_.try_emplace(identity_of(origin), origins_.size() + 1);
    if (is_new) origins_.push_back(std::move(origin));
    return place->second;
}

const Origin& Origins::at(std::uint32_t key) const {
    const std::lock_guard lock(mutex_);
    return origins_.at(key - 1);
}

}  // namespace warpschool::machine
