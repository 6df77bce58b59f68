#include "simulator/runtime/other_processes.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <thread>

#include "simulator/runtime/runtime.hpp"

namespace warpschool::runtime {
namespace {

// Shared memory would let a process of the answer's own change what its device has checked.
void refuse_if_judged() {
    if (this_call().runtime().settings.known_code)
        throw Refusal{phrase("feature.sharing-in-checks", this_call().name())};
}

/// @return false if this process has the turn already.
bool wait_for_turn(SharedBlock::Header& header) {
    const std::int32_t own = getpid();
    for (std::int32_t user = 0; !header.user.compare_exchange_strong(user, own);) {
        if (user == own) return false;
        if (is_running(user)) {
            std::this_thread::sleep_for(std::chrono::microseconds(200));
            user = 0;
        }
    }
    return true;
}

}  // namespace

bool is_running(std::int32_t process) {
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(process) + "/stat"), status);
    return process > 0 && link::may_be_alive(process) && status.find(") Z ") == std::string::npos;
}

link::Ticket OtherProcesses::new_ticket(Purpose purpose, std::uint32_t device, std::uint64_t bytes,
                                        std::uint64_t detail) {
    refuse_if_judged();
    std::random_device source;
    link::Ticket ticket{purpose, device, caller().process(),
                        -1,      bytes,  std::uniform_int_distribution<std::uint64_t>(1)(source),
                        detail};
    ticket.check = ticket.checksum();
    return ticket;
}

void OtherProcesses::check(const link::Ticket& ticket, Purpose purpose, cudaError_t code) {
    refuse_if_judged();
    if (ticket.check != ticket.checksum() || ticket.purpose != purpose) {
        fail(code, trace::FindingKind::Api, phrase("sharing.no-handle", this_call().name()),
             phrase("sharing.no-handle.advice"));
    }
    require(ticket.device < this_call().runtime().devices.count(), cudaErrorInvalidDevice);
}

void OtherProcesses::require_foreign(const link::Ticket& ticket) {
    if (ticket.process != caller().process()) return;
    fail(cudaErrorDeviceUninitialized, trace::FindingKind::Api,
         phrase("sharing.own-handle", this_call().name()), phrase("sharing.own-handle.advice"));
}

std::shared_ptr<SharedBlock> OtherProcesses::offer(const link::Ticket& ticket) {
    try {
        return remember(SharedBlock::for_all_processes(ticket));
    } catch (const std::bad_alloc&) {
        fail(cudaErrorMemoryAllocation);
    }
}

std::shared_ptr<SharedBlock> OtherProcesses::open(const link::Ticket& ticket) {
    if (const auto known = memories_.find(ticket.key); known != memories_.end()) {
        auto block = known->second.lock();
        if (block && block->ticket().check == ticket.check) return block;
    }
    if (auto block = SharedBlock::open(ticket)) return remember(std::move(block));
    fail(cudaErrorInvalidValue, trace::FindingKind::UseAfterFree,
         phrase("sharing.gone", this_call().name()), phrase("sharing.gone.advice"));
}

void OtherProcesses::keep_until_opened(const std::shared_ptr<SharedBlock>& block) {
    kept_[block] = block->header().openings;
}

void OtherProcesses::drop_opened() {
    std::erase_if(kept_,
                  [](const auto& entry) { return entry.first->header().openings != entry.second; });
}

bool OtherProcesses::shares_memory() const {
    return std::ranges::any_of(memories_,
                               [](const auto& entry) { return !entry.second.expired(); });
}

std::vector<std::shared_ptr<void>> OtherProcesses::take_turn() {
    std::vector<std::shared_ptr<void>> turns;
    for (const auto& [key, memory] : memories_) {
        const std::shared_ptr<SharedBlock> block = memory.lock();
        if (block && wait_for_turn(block->header()))
            turns.emplace_back(nullptr, [block](void*) { block->header().user = 0; });
    }
    return turns;
}

std::shared_ptr<SharedBlock> OtherProcesses::remember(std::shared_ptr<SharedBlock> block) {
    drop_opened();
    std::erase_if(memories_, [](const auto& entry) { return entry.second.expired(); });
    if (block->ticket().bytes != 0) memories_[block->ticket().key] = block;
    return block;
}

}  // namespace warpschool::runtime
