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
    const FrameRange range = call_.arguments[index];
    warp_.block().stacks().read(frame_ + range.offset, &value,
                                std::min<std::size_t>(range.bytes, sizeof value));
    return value;
}

void BuiltinCall::set_result(std::uint64_t value) const {
    for (const FrameRange& range : call_.results) {
        warp_.block().stacks().write(frame_ + range.offset, &value,
                                     std::min<std::size_t>(range.bytes, sizeof value));
    }
}

std::uint64_t BuiltinCall::read(std::uint64_t address, unsigned bytes) const {
    Worker& worker = warp_.worker();
    const Region* region = worker.regions().at(address);
    if (region == nullptr || !region->holds(address, bytes) ||
        is_on_closed_device(*region, worker.grid().config)) {
        emit_fault(warp_, instruction_.index, lane_, fault::BadPrint{});
        worker.stop(Stop::IllegalAddress);
    }
    std::uint64_t offset = address - region->address + region->start;
    if (region->space == ptx::Space::Local)
        offset += (warp_.index() * kWarpSize + lane_) * region->bytes;
    if (region->allocation != nullptr)
        worker.grid().memory.fetch(*region->allocation, offset, bytes);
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
