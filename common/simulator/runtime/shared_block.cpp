#include "simulator/runtime/shared_block.hpp"

#include <sys/mman.h>
#include <sys/shm.h>

#include <new>

namespace warpschool::runtime {
namespace {

/// Each part of a block starts on a page, however large the host's are.
constexpr std::uint64_t kBlockUnit = 65536;

std::uint64_t padded_data_bytes(std::uint64_t bytes) {
    return machine::round_up(bytes, 8 * kBlockUnit);
}

std::uint64_t whole_block_bytes(std::uint64_t bytes) {
    return kBlockUnit + padded_data_bytes(bytes) / 8 * 9;
}

}  // namespace

std::shared_ptr<SharedBlock> SharedBlock::for_this_process(std::uint64_t bytes) {
    void* start = mmap(nullptr, whole_block_bytes(bytes), PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    return std::make_shared<SharedBlock>(start, link::Ticket{.bytes = bytes});
}

std::shared_ptr<SharedBlock> SharedBlock::for_all_processes(link::Ticket ticket) {
    ticket.segment = shmget(IPC_PRIVATE, whole_block_bytes(ticket.bytes), 0600 | SHM_NORESERVE);
    if (ticket.segment < 0) throw std::bad_alloc();
    void* start = shmat(ticket.segment, nullptr, 0);
    // Linux still lets others attach a removed segment, for as long as anyone holds it.
    shmctl(ticket.segment, IPC_RMID, nullptr);
    if (start == MAP_FAILED) throw std::bad_alloc();
    ticket.check = ticket.checksum();
    auto block = std::make_shared<SharedBlock>(start, ticket);
    block->header().key = ticket.key;
    return block;
}

std::shared_ptr<SharedBlock> SharedBlock::open(const link::Ticket& ticket) {
    void* start = shmat(ticket.segment, nullptr, 0);
    if (start == MAP_FAILED) return nullptr;
    shmid_ds segment{};
    if (shmctl(ticket.segment, IPC_STAT, &segment) != 0 || ticket.bytes >= segment.shm_segsz ||
        whole_block_bytes(ticket.bytes) != segment.shm_segsz ||
        static_cast<const Header*>(start)->key != ticket.key) {
        shmdt(start);
        return nullptr;
    }
    auto block = std::make_shared<SharedBlock>(start, ticket);
    ++block->header().openings;
    return block;
}

// shmdt would take other views of the segment with it, if they lay just behind this one.
SharedBlock::~SharedBlock() { munmap(start_, whole_block_bytes(ticket_.bytes)); }

std::byte* SharedBlock::data() const { return start_ + kBlockUnit; }

std::byte* SharedBlock::written() const { return data() + padded_data_bytes(ticket_.bytes); }

machine::Storage SharedBlock::storage(std::uint64_t seed) const {
    return machine::Storage::alias(ticket_.bytes, seed, data(),
                                   reinterpret_cast<std::uint64_t*>(written()));
}

}  // namespace warpschool::runtime
