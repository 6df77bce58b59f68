#include "simulator/observers/counting.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "simulator/observers/access_costs.hpp"

namespace warpschool::observers {
namespace {

using machine::AccessKind;
using trace::Counters;

/// In the order of InstructionClass.
constexpr std::array kClassCounters{
    &Counters::integer_instructions,     &Counters::integer_divide_instructions,
    &Counters::fp16_instructions,        &Counters::fp32_instructions,
    &Counters::fp32_divide_instructions, &Counters::fp64_instructions,
    &Counters::special_instructions,     &Counters::convert_instructions,
    &Counters::move_instructions,        &Counters::memory_instructions,
    &Counters::control_instructions,     &Counters::collective_instructions,
    &Counters::tensor_instructions,
};
static_assert(kClassCounters.size() == static_cast<std::size_t>(machine::InstructionClass::Hidden));

void count_global(const machine::Access& access, unsigned requests, Counters& counters,
                  WorstAccesses& worst) {
    const unsigned lanes = machine::lane_count(access.lanes);
    const auto sample_sectors = [&] {
        const unsigned sectors = count_sectors(access);
        const unsigned needed = (lanes * access.bytes + kSectorBytes - 1) / kSectorBytes;
        worst.offer(access, false, sectors, std::min(sectors, needed));
        return sectors;
    };
    if (access.operation->kind == AccessKind::Load) {
        counters.global_load_requests += requests;
        counters.global_load_sectors += sample_sectors();
        counters.global_load_bytes += lanes * access.bytes;
    } else if (access.operation->kind == AccessKind::Store) {
        counters.global_store_requests += requests;
        counters.global_store_sectors += sample_sectors();
        counters.global_store_bytes += lanes * access.bytes;
    } else {
        counters.global_atomic_requests += requests;
        counters.global_atomic_sectors += count_atomic_sectors(access);
        counters.global_atomic_lanes += lanes;
    }
}

void count_shared(const machine::Access& access, unsigned requests, Counters& counters,
                  WorstAccesses& worst) {
    if (access.operation->kind == AccessKind::Atomic) {
        counters.shared_atomic_requests += requests;
        counters.shared_atomic_lanes += machine::lane_count(access.lanes);
        counters.shared_atomic_bank_conflicts += count_bank_passes(access).conflicts;
        return;
    }
    const BankCost cost = count_bank_passes(access);
    worst.offer(access, true, cost.wavefronts, cost.wavefronts - cost.conflicts);
    const bool is_load = access.operation->kind == AccessKind::Load;
    (is_load ? counters.shared_load_requests : counters.shared_store_requests) += requests;
    (is_load ? counters.shared_load_wavefronts : counters.shared_store_wavefronts) +=
        cost.wavefronts;
    (is_load ? counters.shared_load_bank_conflicts : counters.shared_store_bank_conflicts) +=
        cost.conflicts;
}

void count_local(const machine::Access& access, unsigned requests, Counters& counters) {
    const bool is_load = access.operation->kind == AccessKind::Load;
    (is_load ? counters.local_load_requests : counters.local_store_requests) +=
        requests * std::max(access.bytes / 4, 1U);
    (is_load ? counters.local_load_sectors : counters.local_store_sectors) +=
        count_local_sectors(access);
}

}  // namespace

Counting::Counting(const machine::Code& code)
    : code_(code),
      by_site_(code.sites.size()),
      worst_(code.sites.size()),
      ran_(code.memory_operations.size()) {
    for (const machine::MemoryOperation& operation : code.memory_operations) {
        sites_.push_back(code.details[operation.instruction].site);
    }
}

void Counting::on_access(const machine::Access& access) {
    const machine::MemoryOperation& operation = *access.operation;
    if (operation.route == machine::Route::Uncounted || operation.route == machine::Route::Texture)
        return;
    const std::uint32_t site = sites_[&operation - code_.memory_operations.data()];
    Counters& counters = by_site_[site];
    const unsigned requests = access.is_first ? 1 : 0;
    if (access.region->space == ptx::Space::Shared) {
        if (operation.route != machine::Route::AsyncCopy)
            count_shared(access, requests, counters, worst_[site]);
    } else if (access.region->space == ptx::Space::Local) {
        count_local(access, requests, counters);
    } else if (operation.space == ptx::Space::Const || access.region->space == ptx::Space::Param) {
        // The chip reads at most 8 bytes of constant memory at a time.
        const std::uint64_t halves = access.bytes == 16 ? 2 : 1;
        counters.constant_requests += requests * halves;
        counters.constant_addresses += count_addresses(access) * halves;
    } else if (!code_.listens || !continues_wait(access)) {
        count_global(access, requests, counters, worst_[site]);
    }
}

// How often a waiting warp looks again, and how far back it has to look, is the schedule's doing.
// It must not cost an answer marks.
bool Counting::continues_wait(const machine::Access& access) {
    if (access.block.seat >= polls_.size()) polls_.resize(access.block.seat + 1);
    std::vector<Poll>& by_warp = polls_[access.block.seat];
    if (access.warp >= by_warp.size()) by_warp.resize(access.warp + 1);
    Poll& last = by_warp[access.warp];
    const machine::MemoryOperation& operation = *access.operation;
    const bool was_open = last.is_open && last.block == access.block.number;
    last.is_open = operation.kind == AccessKind::Load &&
                   operation.declared != machine::Strength::Plain && access.region->may_be_written;
    if (!last.is_open) return false;
    last.block = access.block.number;
    bool repeats = true;
    for (const unsigned lane : machine::EachLane(access.lanes)) {
        const std::uint64_t address = access.address + access.delta[lane];
        repeats &= std::exchange(last.addresses[lane], address) == address;
    }
    return was_open && (repeats || operation.purpose == machine::Purpose::Wait);
}

void Counting::on_finish(std::span<const machine::Tally> tallies) {
    for (std::size_t index = 0; index < tallies.size(); ++index) {
        const machine::Details& details = code_.details[index];
        const machine::Tally& tally = tallies[index];
        if (details.memory && tally.warps != 0) ran_[*details.memory] = true;
        if (details.counted_as == machine::InstructionClass::Hidden) continue;
        Counters& counters = by_site_[details.site];
        counters.warp_instructions += tally.warps;
        counters.active_lanes += tally.lanes;
        counters.divergent_branches += tally.divergences;
        counters.*kClassCounters[static_cast<std::size_t>(details.counted_as)] += tally.warps;
        if (details.control == machine::Control::Barrier) counters.barriers += tally.warps;
        // One request reads any number of texels, or none.
        if (details.memory &&
            code_.memory_operations[*details.memory].route == machine::Route::Texture) {
            counters.texture_requests += tally.warps;
        }
    }
}

void Counting::merge(const Counting& other) {
    for (std::size_t site = 0; site < by_site_.size(); ++site) {
        by_site_[site] += other.by_site_[site];
        worst_[site].merge(other.worst_[site]);
    }
    for (std::size_t index = 0; index < ran_.size(); ++index)
        ran_[index] = ran_[index] || other.ran_[index];
}

void Counting::describe(trace::Launch& launch) const {
    std::vector<Counters> by_site = by_site_;
    std::map<std::uint32_t, std::uint64_t> batch_sizes;
    for (std::size_t index = 0; index < ran_.size(); ++index) {
        if (ran_[index] && code_.memory_operations[index].batch != 0)
            ++batch_sizes[code_.memory_operations[index].batch];
    }
    for (std::size_t index = 0; index < ran_.size(); ++index) {
        std::uint64_t& in_flight = by_site[sites_[index]].loads_in_flight;
        if (ran_[index])
            in_flight = std::max(in_flight, batch_sizes[code_.memory_operations[index].batch]);
    }
    for (std::size_t site = 0; site < by_site.size(); ++site) {
        if (by_site[site] == Counters{}) continue;
        launch.counters += by_site[site];
        launch.lines.push_back({code_.sites[site].location, by_site[site], worst_[site].samples()});
    }
    std::sort(launch.lines.begin(), launch.lines.end(), [](const auto& left, const auto& right) {
        return std::tie(left.location.file, left.location.line) <
               std::tie(right.location.file, right.location.line);
    });
}

}  // namespace warpschool::observers
