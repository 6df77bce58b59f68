/// @file
/// Protects the pages of managed and pinned memory that unfinished work is using.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "simulator/order/checker.hpp"

namespace warpschool::runtime {

/// Makes the host fault where it might conflict with a pending access. A page is coarser than an
/// access, so a fault only means that the checker should be asked.
class PageGuard {
public:
    explicit PageGuard(const order::Checker& checker) : checker_(checker) {}

    /// Watches the whole pages between two addresses, for an allocation that covers them.
    /// @param has_second_mapping The device has a view of its own, and need not ask the program.
    void watch(const machine::Allocation& allocation, std::uint64_t start, std::uint64_t end,
               bool has_second_mapping);
    void forget(const machine::Allocation& allocation);

    /// Says that an access is about to be pending.
    void add(const machine::Allocation& allocation, const order::Access& access);

    /// Says that some of an allocation's accesses have finished.
    void retire(const machine::Allocation& allocation);

    /// Brings the protection up to date. Call it before the program runs again.
    void refresh();

    /// Lifts, until the next refresh, the protection that the program would run into when the
    /// device asks it for memory.
    void open_for_device();

    /// Lifts an allocation's protection until its pending accesses change.
    void open(const machine::Allocation& allocation);

    /// Lifts the protection of the pages of a range until the next refresh.
    void open(const machine::Allocation& allocation, std::uint64_t address, std::uint64_t bytes);

    /// Undoes open() for the page that holds the address.
    void close_page(std::uint64_t address);

    /// The allocation whose watched pages hold the address, or null.
    const machine::Allocation* watched_at(std::uint64_t address) const;

private:
    struct Run {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
        bool operator==(const Run&) const = default;
    };
    using Runs = std::vector<Run>;

    /// The pages that pending accesses use, and those of them that they write.
    struct Protection {
        Runs used;
        Runs written;
        bool operator==(const Protection&) const = default;
    };
    struct Region {
        const machine::Allocation* allocation = nullptr;
        Run pages;
        bool has_second_mapping = false;
        Protection wanted{};
        bool wants_too_much = false;
        Protection applied{};
        bool has_holes = false;
    };

    static void add_pages(const Region& region, const machine::ByteSet& bytes, Run range,
                          Runs& runs);
    static void coalesce(Runs& runs);
    static void want(Region& region, const order::Access& access);
    const Protection& wanted(Region& region) const;
    void apply(Region& region, Protection protection);
    Region* region_of(const machine::Allocation& allocation);

    const order::Checker& checker_;
    std::map<std::uint64_t, Region> regions_;  ///< By the allocation's address.
    std::set<Region*> stale_;
    std::set<Region*> protected_;
};

}  // namespace warpschool::runtime
