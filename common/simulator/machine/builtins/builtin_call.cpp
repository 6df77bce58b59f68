#include <algorithm>

#include "simulator/machine/builtins/builtins.hpp"
#include "simulator/machine/execute/bad_accesses.hpp"
#include "simulator/machine/execute/block.hpp"
#include "simulator/machine/execute/emit_fault.hpp"

namespace warpschool::machine {

BuiltinCall::BuiltinCall(Warp& warp, const Instruction& instruction, unsigned lane)
    : warp_(warp),
      instruction_(instruction),
      lane_(lane),
      call_(warp.worker().code().calls[instruction.options]),
      frame_(frame_offset(warp, warp.worker().code().routines[call_.caller], lane)) {}

std::uint64_t BuiltinCall::argument(std::size_t index) const {
    std::uint64_t value = 0;
    copy_argument(index, &value, sizeof value);
    return value;
}

void BuiltinCall::copy_argument(std::size_t index, void* to, std::size_t bytes) const {
    const FrameRange range = call_.arguments[index];
    warp_.block().stacks().read(frame_ + range.offset, to,
                                std::min<std::size_t>(range.bytes, bytes));
}

void BuiltinCall::set_result(std::uint64_t value) const {
    for (const FrameRange& range : call_.results) {
        warp_.block().stacks().write(frame_ + range.offset, &value,
                                     std::min<std::size_t>(range.bytes, sizeof value));
    }
}

BlockId BuiltinCall::block() const { return warp_.block().id(); }
unsigned BuiltinCall::thread() const { return warp_.thread_of(lane_); }
const Code& BuiltinCall::code() const { return warp_.worker().code(); }
Memory& BuiltinCall::memory() const { return warp_.worker().grid().memory; }
void BuiltinCall::charge(std::uint64_t instructions) const { warp_.worker().charge(instructions); }
void BuiltinCall::stop(Stop how) const { warp_.worker().stop(how); }

const Region* BuiltinCall::region_holding(std::uint64_t address, std::uint64_t bytes) const {
    Worker& worker = warp_.worker();
    const Region* region = worker.regions().at(address);
    const bool holds = region != nullptr && region->holds(address, bytes) &&
                       !is_on_closed_device(*region, worker.grid().config);
    return holds ? region : nullptr;
}

std::uint64_t BuiltinCall::reach(const Region& region, std::uint64_t address,
                                 std::uint64_t bytes) const {
    std::uint64_t offset = address - region.address + region.start;
    if (region.space == ptx::Space::Local) offset += thread() * region.bytes;
    if (region.allocation != nullptr) memory().fetch(*region.allocation, offset, bytes);
    return offset;
}

bool BuiltinCall::load(std::uint64_t address, void* to, std::uint64_t bytes) const {
    const Region* region = region_holding(address, bytes);
    if (region == nullptr) return false;
    warp_.block().storage_of(*region).read(reach(*region, address, bytes), to, bytes);
    return true;
}

bool BuiltinCall::store(std::uint64_t address, const void* from, std::uint64_t bytes) const {
    const Region* region = region_holding(address, bytes);
    if (region == nullptr || is_read_only(*region)) return false;
    warp_.block().storage_of(*region).write(reach(*region, address, bytes), from, bytes);
    return true;
}

std::uint64_t BuiltinCall::allocate(std::uint64_t bytes) const {
    const LaunchConfig& config = warp_.worker().grid().config;
    const std::uint64_t room =
        config.heap_bytes - std::min(config.heap_bytes, memory().heap_bytes(config.device));
    if (bytes == 0 || bytes > room) return 0;
    return memory()
        .allocate(trace::MemoryKind::Heap, bytes, line(), {}, config.device)
        .info.address;
}

bool BuiltinCall::release(std::uint64_t address) const {
    if (address == 0) return true;
    Allocation* allocation = memory().find(address);
    const bool is_block = allocation != nullptr &&
                          allocation->info.kind == trace::MemoryKind::Heap &&
                          allocation->info.address == address;
    if (!is_block || allocation->freed) {
        emit_fault(warp_, instruction_.index, lane_,
                   fault::BadFree{is_block ? allocation : nullptr});
        return false;
    }
    warp_.worker().regions().retire(*allocation);
    memory().release(*allocation, line());
    return true;
}

std::uint64_t BuiltinCall::read(std::uint64_t address, unsigned bytes) const {
    const Region* region = region_holding(address, bytes);
    if (region == nullptr) {
        emit_fault(warp_, instruction_.index, lane_, fault::BadPrint{});
        stop(Stop::IllegalAddress);
    }
    const std::uint64_t offset = reach(*region, address, bytes);
    const Storage& storage = warp_.block().storage_of(*region);
    const auto unwritten = storage.find_unwritten(offset, bytes, false);
    if (unwritten && storage.taint_at(*unwritten).origin != 0) {
        emit_undefined_use(warp_, instruction_, storage.taint_at(*unwritten), lane_bit(lane_),
                           ValueUse::Print);
    }
    std::uint64_t value = 0;
    storage.read(offset, &value, bytes);
    return value;
}

std::string BuiltinCall::read_string(std::uint64_t address, std::size_t limit) const {
    std::string text;
    while (text.size() < limit) {
        const auto letter = static_cast<char>(read(address + text.size(), 1));
        if (letter == '\0') break;
        text += letter;
    }
    return text;
}

}  // namespace warpschool::machine
