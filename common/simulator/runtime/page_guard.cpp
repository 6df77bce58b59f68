#include "simulator/runtime/page_guard.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/shared_pages.hpp"

namespace warpschool::runtime {
namespace {

constexpr int kOpenPage = PROT_READ | PROT_WRITE;

/// Each run costs the process two of its mappings. Beyond this many, the gaps are protected too.
constexpr std::size_t kMostRuns = 512;

std::uint64_t page_start(std::uint64_t address) { return address / page_bytes() * page_bytes(); }

}  // namespace

void PageGuard::watch(const machine::Allocation& allocation, std::uint64_t start, std::uint64_t end,
                      bool has_second_mapping) {
    const Run pages{page_start(start + page_bytes() - 1), page_start(end)};
    if (pages.start >= pages.end) return;
    regions_[allocation.info.address] = {&allocation, pages, has_second_mapping};
}

void PageGuard::forget(const machine::Allocation& allocation) {
    open(allocation);
    regions_.erase(allocation.info.address);
}

void PageGuard::add(const machine::Allocation& allocation, const order::Access& access) {
    if (Region* region = region_of(allocation)) {
        want(*region, access);
        stale_.insert(region);
    }
}

void PageGuard::retire(const machine::Allocation& allocation) {
    if (Region* region = region_of(allocation)) {
        region->wants_too_much = true;
        stale_.insert(region);
    }
}

void PageGuard::refresh() {
    if (stale_.empty()) return;
    const bool can_guard = caller().ask({link::OrderKind::HandlesPageFaults}) != 0;
    for (Region* region : stale_) apply(*region, can_guard ? wanted(*region) : Protection{});
    stale_.clear();
}

void PageGuard::open_for_device() {
    for (auto next = protected_.begin(); next != protected_.end();) {
        Region& region = **next++;
        if (region.has_second_mapping) continue;
        apply(region, {});
        stale_.insert(&region);
    }
}

void PageGuard::open(const machine::Allocation& allocation) {
    if (Region* region = region_of(allocation)) {
        apply(*region, {});
        stale_.erase(region);
    }
}

void PageGuard::open(const machine::Allocation& allocation, std::uint64_t address,
                     std::uint64_t bytes) {
    Region* region = region_of(allocation);
    if (region == nullptr) return;
    const std::uint64_t start = std::max(page_start(address), region->pages.start);
    const std::uint64_t end =
        std::min(page_start(address + bytes + page_bytes() - 1), region->pages.end);
    if (start >= end) return;
    region->has_holes = true;
    stale_.insert(region);
    if (!protect_pages(start, end, kOpenPage)) apply(*region, {});
}

void PageGuard::close_page(std::uint64_t address) {
    const machine::Allocation* allocation = watched_at(address);
    const Region* region = allocation == nullptr ? nullptr : region_of(*allocation);
    if (region == nullptr) return;
    const auto holds = [&](const Runs& runs) {
        return std::any_of(runs.begin(), runs.end(),
                           [&](Run run) { return run.start <= address && address < run.end; });
    };
    if (!holds(region->applied.used) && !holds(region->applied.written)) return;
    protect_pages(page_start(address), page_start(address) + page_bytes(),
                  holds(region->applied.written) ? PROT_NONE : PROT_READ);
}

const machine::Allocation* PageGuard::watched_at(std::uint64_t address) const {
    const auto after = regions_.upper_bound(address);
    if (after == regions_.begin()) return nullptr;
    const Region& region = std::prev(after)->second;
    return region.pages.start <= address && address < region.pages.end ? region.allocation
                                                                       : nullptr;
}

void PageGuard::add_pages(const Region& region, const machine::ByteSet& bytes, Run range,
                          Runs& runs) {
    const std::uint64_t length = range.end - range.start;
    const std::uint64_t count = bytes.count(range.start - region.allocation->info.address, length);
    if (count == 0) return;
    // With less than a page missing, no page is untouched.
    if (length - count < page_bytes()) {
        runs.push_back(range);
        return;
    }
    const std::uint64_t middle = page_start(range.start + length / 2);
    add_pages(region, bytes, {range.start, middle}, runs);
    add_pages(region, bytes, {middle, range.end}, runs);
}

void PageGuard::coalesce(Runs& runs) {
    std::sort(runs.begin(), runs.end(), [](Run a, Run b) { return a.start < b.start; });
    Runs merged;
    for (const Run run : runs) {
        if (!merged.empty() && (run.start <= merged.back().end || merged.size() == kMostRuns)) {
            merged.back().end = std::max(merged.back().end, run.end);
        } else {
            merged.push_back(run);
        }
    }
    runs = std::move(merged);
}

void PageGuard::want(Region& region, const order::Access& access) {
    if (access.talks_to_host) return;
    Runs pages;
    add_pages(region, access.bytes, region.pages, pages);
    const auto add_to = [&](Runs& runs) {
        runs.insert(runs.end(), pages.begin(), pages.end());
        coalesce(runs);
    };
    add_to(region.wanted.used);
    if (access.writes()) add_to(region.wanted.written);
}

const PageGuard::Protection& PageGuard::wanted(Region& region) const {
    if (std::exchange(region.wants_too_much, false)) {
        region.wanted = {};
        for (const order::Access& access : checker_.pending(*region.allocation))
            want(region, access);
    }
    return region.wanted;
}

void PageGuard::apply(Region& region, Protection protection) {
    if (protection == region.applied && !region.has_holes) return;
    const Runs& old = region.applied.used;
    if (!old.empty()) protect_pages(old.front().start, old.back().end, kOpenPage);
    region.applied = std::move(protection);
    region.has_holes = false;
    if (region.applied.used.empty()) {
        protected_.erase(&region);

        return;
    }
    protected_.insert(&region);

    for (const Run run : region.applied.used) protect_pages(run.start, run.end, PROT_READ);
    for (const Run run : region.applied.written) protect_pages(run.start, run.end, PROT_NONE);
}

PageGuard::Region* PageGuard::region_of(const machine::Allocation& allocation) {
    const auto entry = regions_.find(allocation.info.address);
    if (entry == regions_.end() || entry->second.allocation != &allocation) return nullptr;
    return &entry->second;
}

}  // namespace warpschool::runtime
