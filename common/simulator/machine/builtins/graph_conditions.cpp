#include "simulator/machine/builtins/builtins.hpp"
#include "simulator/machine/execute/block.hpp"

namespace warpschool::machine {

void call_set_conditional(const Instruction& instruction, Registers, LaneMask lanes, Warp& warp) {
    Grid& grid = warp.worker().grid();
    for (const unsigned lane : EachLane(lanes)) {
        const BuiltinCall call(warp, instruction, lane);
        grid.memory.condition_writes[call.argument(0)] = {
            static_cast<std::uint32_t>(call.argument(1)), grid.code.location_of(instruction.index)};
    }
}

}  // namespace warpschool::machine
