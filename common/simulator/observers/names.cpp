#include "simulator/observers/names.hpp"

#include "simulator/trace/allocation_names.hpp"

namespace warpschool::observers {
namespace {

using trace::phrase;

trace::Phrase index_name(std::uint64_t number, const machine::Dim3& size) {
    const machine::Dim3 index = machine::coordinates_of(number, size);
    if (size[2] > 1) return phrase("index.3d", index[0], index[1], index[2]);
    if (size[1] > 1) return phrase("index.2d", index[0], index[1]);
    return phrase("index.1d", index[0]);
}

}  // namespace

trace::Phrase block_name(std::uint64_t block, const machine::Dim3& grid) {
    return phrase("block", index_name(block, grid));
}

trace::Phrase thread_name(const machine::ThreadPlace& place) {
    return phrase("thread", index_name(place.thread, place.block_size),
                  block_name(place.block, place.grid_size));
}

trace::Phrase lanes_name(machine::LaneMask lanes) {
    std::string numbers;
    for (machine::LaneMask rest = lanes; rest != 0;) {
        const unsigned first = machine::first_lane(rest);
        const unsigned last = first + std::countr_one(rest >> first) - 1;
        numbers += (rest == lanes ? "" : ", ") + std::to_string(first);
        if (last != first) numbers += '-' + std::to_string(last);
        rest &= ~(machine::lane_bit(last) * 2 - 1);
    }
    return phrase("lanes", machine::lane_count(lanes), numbers);
}

trace::Phrase region_name(const machine::Region& region) {
    if (region.allocation != nullptr) return allocation_name(region.allocation->info);
    if (region.array != nullptr) return phrase("memory.shared-array", region.array->name);
    return region.space == ptx::Space::Local ? phrase("memory.local-array")
                                             : phrase("memory.parameters");
}

std::string_view key_of(machine::AccessKind kind) {
    if (kind == machine::AccessKind::Atomic) return "atomic";
    return kind == machine::AccessKind::Load ? "load" : "store";
}

}  // namespace warpschool::observers
