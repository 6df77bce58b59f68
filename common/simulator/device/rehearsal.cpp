#include "simulator/device/rehearsal.hpp"

#include <algorithm>
#include <exception>
#include <map>
#include <set>

#include "simulator/device/device.hpp"
#include "simulator/device/trial_config.hpp"
#include "simulator/machine/launch/grid_run.hpp"
#include "simulator/machine/memory/mirror.hpp"
#include "simulator/observers/faults/fault_checker.hpp"
#include "simulator/observers/faults/undefined_values.hpp"

namespace warpschool::device {
namespace {

/// @name What other work costs, in warp instructions.
/// @{
constexpr std::uint64_t kCostOfStart = 2000;
constexpr std::uint64_t kCostOfCall = 48;
constexpr std::uint64_t kCostOfLocalAccess = 6;
constexpr std::uint64_t kCopiedBytesForOne = 32;
constexpr std::uint64_t kClearedBytesForOne = 128;
/// @}

/// A library's algorithms may work on the unset tail of a tile, and hand it to the user's functors.
/// They are known by their branches, which its intrinsics lack.
bool has_library_algorithm(const machine::Code& code) {
    for (std::size_t index = 0; index < code.details.size(); ++index) {
        if (code.details[index].is_library_code && !code.details[index].targets.empty() &&
            code.instructions[index].guard != machine::kUnguarded) {
            return true;
        }
    }
    return false;
}

/// Follows the blocks of a rehearsal. It fetches what they are about to touch, and ends them when
/// they have had their share.
class Rehearser : public machine::Observer {
public:
    Rehearser(const machine::Memory& memory, const machine::Memory& annex,
              const machine::Code& code, const machine::LaunchConfig& config)
        : mirror_(memory, annex), code_(code), config_(config) {}

    /// Runs the blocks from `first` on, until spent() passes `limit`.
    /// @return Whether the limit ended it before the last block had started.
    bool run_from(std::uint64_t first, std::uint64_t limit) {
        limit_ = limit;
        work_ += kCostOfStart + code_.instructions.size();
        seats_ = 0;
        stores_.clear();
        machine::GridRun run(mirror_, code_, config_, 1);
        observers::Findings findings(code_, config_, true);
        observers::FaultChecker faults(findings);
        run.attach(0, *this);
        run.attach(0, faults);
        run.skip_blocks(first);
        try {
            const machine::Stop stop = run.run().value_or(machine::RunResult{}).stop;
            std::vector<trace::Finding> found = findings.take();
            // Unoptimised code needs more stack, so to run out of it proves nothing.
            if (stop == machine::Stop::IllegalAddress && !found.empty() &&
                std::ranges::any_of(code_.routines, &machine::Routine::is_recursive)) {
                found.pop_back();
            }
            for (trace::Finding& finding : found) suspect({std::move(finding)});
            return false;
        } catch (const ShareIsUsed&) {
            for (trace::Finding& finding : findings.take()) suspect({std::move(finding)});
            return newest_block_ < last_block();
        }
    }

    std::uint64_t last_block() const { return machine::volume_of(config_.grid) - 1; }
    std::uint64_t spent() const { return work_ + mirror_.cost() / kCopiedBytesForOne; }
    std::vector<Suspicion> take_suspicions() { return std::move(suspicions_); }

    bool follows(machine::BlockId /*block*/) const override { return true; }

    bool on_run(const machine::Run& run) override {
        if (spent() > limit_) throw ShareIsUsed{};
        work_ += run.end - run.first + (code_.details[run.end - 1].call ? kCostOfCall : 0);
        return true;
    }

    void on_block_start(machine::BlockId block) override {
        const std::uint64_t warps =
            (machine::volume_of(config_.block) - 1) / machine::kWarpSize + 1;
        newest_block_ = block.number;
        work_ += warps * code_.presets.size();
        if (block.seat < seats_) return;
        ++seats_;
        work_ += warps * code_.register_bytes / kClearedBytesForOne;
    }

    void on_access(const machine::Access& access) override {
        const machine::Region& region = *access.region;
        if (region.space == ptx::Space::Local) {
            work_ += kCostOfLocalAccess;
            return;
        }
        const machine::AccessKind kind = access.operation->kind;
        access.visit_runs([&](unsigned lane, unsigned lanes) {
            const std::uint64_t offset = access.offset(lane);
            const std::uint64_t bytes = std::uint64_t{lanes} * access.bytes;
            ++work_;
            if (region.allocation != nullptr) mirror_.fetch(*region.allocation, offset, bytes);
            if (kind != machine::AccessKind::Store) {
                excuse_unwritten(*access.storage, offset, bytes);
            } else if (region.allocation != nullptr) {
                stores_[access.block.seat].push_back(
                    {region.allocation, offset, bytes, access.instruction->index});
            }
        });
    }

    // No copy to the host will come to judge what a block has left, so it is judged here.
    void on_block_end(machine::BlockId block) override {
        for (const Store& store : stores_[block.seat]) {
            if (store.allocation->freed) continue;
            const machine::Storage& storage = store.allocation->storage;
            const auto offset = storage.find_unwritten(store.offset, store.bytes, true);
            if (!offset || !blamed_stores_.insert(store.instruction).second) continue;
            suspect({observers::describe_undefined_use(
                         mirror_.origins().at(storage.taint_at(*offset).origin),
                         machine::ValueUse::DeviceMemory, code_.location_of(store.instruction)),
                     store.allocation->info.address + *offset});
        }
        stores_[block.seat].clear();
    }

private:
    struct ShareIsUsed {};

    struct Store {
        const machine::Allocation* allocation;
        std::uint64_t offset;
        std::uint64_t bytes;
        std::uint32_t instruction;
    };

    /// The optimiser cannot know that shared or global memory is unwritten, so it hides nothing
    /// there. It does turn branches on such values into selections, which are allowed.
    static void excuse_unwritten(const machine::Storage& storage, std::uint64_t offset,
                                 std::uint64_t bytes) {
        if (storage.is_written(offset, bytes)) return;
        for (std::uint64_t at = offset; at < offset + bytes; ++at) {
            if (storage.taint_at(at).origin == 0) storage.mark_written(at, 1);
        }
    }

    void suspect(Suspicion suspicion) {
        const trace::Finding& finding = suspicion.finding;
        if (finding.kind == trace::FindingKind::Uninitialised && has_library_algorithm(code_))
            return;
        if (finding.severity == trace::Severity::Error &&
            trace::holds_without_optimiser(finding.kind) && !finding.locations.empty() &&
            is_users(finding.locations.front())) {
            suspicions_.push_back(std::move(suspicion));
        }
    }

    machine::MemoryMirror mirror_;
    const machine::Code& code_;
    const machine::LaunchConfig& config_;
    std::uint64_t limit_ = 0;
    std::uint64_t work_ = 0;
    std::uint64_t newest_block_ = 0;
    unsigned seats_ = 0;
    std::map<unsigned, std::vector<Store>> stores_;  ///< By the seat of their block.
    std::set<std::uint32_t> blamed_stores_;
    std::vector<Suspicion> suspicions_;
};

}  // namespace

Rehearsal rehearse(const machine::Memory& memory, const machine::Memory& annex,
                   const machine::Code& code, const machine::LaunchConfig& config,
                   std::uint64_t limit) {
    try {
        TrialConfig bounded(config, limit);  // The machine counts what is printed too.
        bounded.peers = ~0U;                 // The annex serves every device.
        Rehearser rehearser(memory, annex, code, bounded);
        const std::uint64_t last = rehearser.last_block();
        if (rehearser.run_from(0, last == 0 ? limit : limit / 2)) rehearser.run_from(last, limit);
        return {rehearser.take_suspicions(), rehearser.spent()};
    } catch (const std::exception&) {
        return {{}, limit};  // Lack of memory, say. The real launch may still work.
    }
}

}  // namespace warpschool::device
