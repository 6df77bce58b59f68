#include "simulator/machine/builtins/device_runtime.hpp"

#include <algorithm>

#include "simulator/machine/execute/block.hpp"
#include "simulator/machine/execute/emit_fault.hpp"
#include "simulator/machine/program.hpp"

namespace warpschool::machine {
namespace {

constexpr std::string_view kDeviceRuntimePrefix = "__cudaCDP2";

/// What cudaGetParameterBuffer may be asked for, as it is not told the kernel.
constexpr std::uint32_t kLargestParameterBuffer = 4096;
constexpr std::uint32_t kLaunchBufferAlignment = 16;

void call_device_runtime(const Instruction& instruction, Registers, LaneMask lanes, Warp& warp) {
    Worker& worker = warp.worker();
    worker.require_one_core();
    const std::string& symbol =
        std::ranges::find(worker.code().details[instruction.index].statement->operands,
                          ptx::Operand::Kind::Symbol, &ptx::Operand::kind)
            ->name;
    const std::string_view function = std::string_view(symbol).substr(kDeviceRuntimePrefix.size());
    DeviceRuntime* const runtime = worker.grid().config.device_runtime;
    for (const unsigned lane : EachLane(lanes)) {
        const BuiltinCall call(warp, instruction, lane);
        const auto result = runtime != nullptr ? runtime->serve(function, call) : std::nullopt;
        if (!result) {
            emit_fault(warp, instruction.index, lane,
                       fault::Unsupported{"call", {"cuda" + std::string(function)}});
            worker.stop(Stop::Unsupported);
        }
        call.set_result(*result);
    }
}

// They lie in the kernel's own frame, as unoptimised code gets them from a function that returns.
void reserve_launch_buffers(Code& code, std::uint32_t argument_bytes) {
    const auto bytes = static_cast<std::uint32_t>(
        kLaunchBuffers * (kLaunchHeaderBytes + round_up(argument_bytes, kLaunchBufferAlignment)));
    if (bytes <= code.launch_buffers.bytes) return;
    std::uint32_t& frame_bytes = code.routines.front().frame_bytes;
    code.launch_buffers = {frame_bytes, bytes};
    frame_bytes += bytes;
}

}  // namespace

Handler link_device_runtime(std::string_view name, const Program& program, Code& code) {
    if (!name.starts_with(kDeviceRuntimePrefix)) return nullptr;
    code.calls_device_runtime = true;
    code.communicates = true;
    if (name.ends_with("GetParameterBufferV2") || name.ends_with("GetParameterBuffer")) {
        std::uint32_t bytes = name.ends_with("V2") ? 1 : kLargestParameterBuffer;
        for (const auto& [address, kernel] : program.launchable_kernels())
            bytes = std::max(bytes, Kernel(program, kernel).parameter_bytes());
        reserve_launch_buffers(code, bytes);
    }
    return call_device_runtime;
}

}  // namespace warpschool::machine
