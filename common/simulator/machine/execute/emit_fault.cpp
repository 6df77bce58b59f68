#include "simulator/machine/execute/emit_fault.hpp"

#include "simulator/machine/execute/block.hpp"

namespace warpschool::machine {

void emit_fault(const Warp& warp, std::uint32_t instruction, unsigned lane, fault::Any what) {
    warp.worker().require_one_core();
    warp.worker().notify(
        Fault{std::move(what), instruction, warp.block().id().number, warp.thread_of(lane)});
}

}  // namespace warpschool::machine
