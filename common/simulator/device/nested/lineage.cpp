#include "simulator/device/nested/lineage.hpp"

#include <algorithm>

namespace warpschool::device {

void Lineage::enter(const Member& member, const Birth& birth) {
    const auto number = static_cast<std::uint32_t>(members_.size());
    members_.push_back(member);
    kinships_.emplace_back();
    handed_over_.push_back(0);
    if (!path_.empty()) path_.back().children.push_back({number, birth});
    path_.push_back({number, !path_.empty() && path_.back().has_observed});
}

Lineage::Kinship Lineage::kinship_with(std::uint32_t earlier) {
    auto& [holds_for, kinship] = kinships_[earlier];
    if (holds_for != present()) {
        holds_for = present();
        kinship = find_kinship(earlier);
    }
    return kinship;
}

Lineage::Kinship Lineage::find_kinship(std::uint32_t earlier) {
    Generation& common =
        *std::prev(std::ranges::upper_bound(path_, earlier, {}, &Generation::member));
    const Child& own = common.children.back();
    if (own.birth.is_tail()) return {.is_ordered = true};
    if (common.member == earlier)
        return {.ancestor = &common.order, .launch = own.birth.launch, .own_branch = own.member};
    const Child& other =
        *std::prev(std::ranges::upper_bound(common.children, earlier, {}, &Child::member));
    return {.is_ordered = common.streams.precedes(other.birth.step, own.birth.step),
            .own_branch = own.member,
            .other_branch = other.member};
}

void Lineage::release(std::uint64_t flag, Tick fence) {
    std::vector<Release>& releases = unobserved_[flag];
    if (releases.empty() || releases.back().member != present()) releases.push_back({present()});
    releases.back().fence = std::max(releases.back().fence, fence);
}

void Lineage::observe(std::uint64_t flag) {
    const auto releases = unobserved_.find(flag);
    if (releases == unobserved_.end()) return;
    path_.back().has_observed = true;
    std::erase_if(releases->second, [&](const Release& release) {
        if (release.member == present()) return false;
        handed_over_[release.member] = std::max(handed_over_[release.member], release.fence);
        return true;
    });
}

bool Lineage::is_handed_over(std::uint32_t earlier, Tick at) const {
    return path_.back().has_observed && at < handed_over_[earlier];
}

}  // namespace warpschool::device
