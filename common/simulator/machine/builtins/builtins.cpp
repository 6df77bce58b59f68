#include "simulator/machine/builtins/builtins.hpp"

#include <fmt/core.h>

#include "simulator/machine/execute/block.hpp"
#include "simulator/machine/execute/emit_fault.hpp"

namespace warpschool::machine {
namespace {

// What a printed byte costs of the budget, so that an endless loop of printf ends soon too.
constexpr std::uint64_t kCostPerPrintedByte = 20;

void call_printf(const Instruction& instruction, Registers, LaneMask lanes, Warp& warp) {
    for (const unsigned lane : EachLane(lanes)) {
        const BuiltinCall call(warp, instruction, lane);
        if (call.argument(0) == 0) {
            call.set_result(~std::uint64_t{0});
            continue;
        }
        unsigned count = 0;
        const std::string text = format_printf(call, call.argument(0), call.argument(1), count);
        warp.worker().print(warp.block().id().number, text);
        warp.worker().charge((text.size() + 1) * kCostPerPrintedByte);
        call.set_result(count);
    }
}

void call_failed_assert(const Instruction& instruction, Registers, LaneMask lanes, Warp& warp) {
    Worker& worker = warp.worker();
    const Dim3& block = warp.block().index();
    for (const unsigned lane : EachLane(lanes)) {
        const BuiltinCall call(warp, instruction, lane);
        const std::string condition = call.read_string(call.argument(0));
        const Dim3 thread = coordinates_of(warp.thread_of(lane), worker.grid().config.block);
        worker.error_output() +=
            fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
                        call.read_string(call.argument(1)), call.argument(2),
                        call.read_string(call.argument(3)), block[0], block[1], block[2], thread[0],
                        thread[1], thread[2], condition);
        emit_fault(warp, instruction.index, lane, fault::FailedAssert{condition});
    }
    worker.stop(Stop::Assert);
}

void call_malloc(const Instruction& instruction, Registers, LaneMask lanes, Warp& warp) {
    for (const unsigned lane : EachLane(lanes)) {
        const BuiltinCall call(warp, instruction, lane);
        call.set_result(call.allocate(call.argument(0)));
    }
}

void call_free(const Instruction& instruction, Registers, LaneMask lanes, Warp& warp) {
    for (const unsigned lane : EachLane(lanes)) {
        const BuiltinCall call(warp, instruction, lane);
        call.release(call.argument(0));
    }
}

constexpr std::array kBuiltins{
    Builtin{"cudaGraphSetConditional", 2, call_set_conditional, true},
    Builtin{"vprintf", 2, call_printf},
    Builtin{"__assertfail", 5, call_failed_assert},
    Builtin{"malloc", 1, call_malloc, true},
    Builtin{"free", 1, call_free, true},
};

}  // namespace

const Builtin* find_builtin(std::string_view name) {
    for (const Builtin& builtin : kBuiltins) {
        if (builtin.name == name) return &builtin;
    }
    return nullptr;
}

}  // namespace warpschool::machine
