#include "simulator/runtime/launcher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <utility>

#include "simulator/device/device.hpp"
#include "simulator/runtime/failure.hpp"
#include "simulator/runtime/host/host_clock.hpp"
#include "simulator/runtime/host/signals.hpp"
#include "simulator/runtime/kernel_limits.hpp"
#include "simulator/trace/source_names.hpp"

namespace warpschool::runtime {
namespace {

/// A GPU overwrites old output when its buffer is full. We print it early instead.
constexpr std::size_t kMostHeldOutput = std::size_t{16} << 20U;

constexpr std::uint64_t kMostVisitedBytes = std::uint64_t{16} << 20U;

std::vector<std::byte> pack_arguments(const LoadedKernel& kernel, const LaunchRequest& request) {
    std::vector<std::byte> packed(kernel.code->parameter_bytes());
    const std::span<const std::byte> given = request.packed_arguments;
    if (!given.empty()) {
        require(given.size() <= packed.size(), cudaErrorLaunchOutOfResources);
        std::copy(given.begin(), given.end(), packed.begin());
        return packed;
    }
    const std::vector<machine::Parameter>& parameters = kernel.code->parameters();
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (request.arguments == nullptr || request.arguments[i] == nullptr) {
            fail(cudaErrorInvalidValue, trace::FindingKind::Launch,
                 fmt::format("kernel `{}` did not run: argument {} of {} is missing", kernel.name,
                             i + 1, parameters.size()),
                 "Pass an array that holds the address of each argument.");
        }
        std::memcpy(&packed[parameters[i].offset], request.arguments[i], parameters[i].bytes);
    }
    return packed;
}

void add_uses(Effects& effects, machine::Allocation& allocation, device::Footprint& footprint,
              OrderingInstructions ordering) {
    // A footprint that mixes atomics with plain accesses does not say which bytes got which.
    const bool may_be_atomic =
        ordering.has_global_atomics &&
        (ordering.has_fences || footprint.read.bytes.first_common(footprint.written.bytes));
    const auto add = [&](device::Touched& touched, order::Effect effect) {
        if (touched.bytes.empty() || allocation.freed) return;
        effects.uses.push_back({&allocation,
                                {.effect = footprint.only_atomic ? order::Effect::Updates : effect,
                                 .bytes = std::move(touched.bytes),
                                 .kernel_line = std::move(touched.location),
                                 .talks_to_host = ordering.has_system_scope,
                                 .may_be_atomic = may_be_atomic}});
    };
    add(footprint.read, order::Effect::Reads);
    add(footprint.written, order::Effect::Writes);
}

}  // namespace

KernelLaunch Launcher::plan(const LaunchRequest& request) const {
    const profiles::Profile& card = settings_.profile;
    Function& function = loader_.function(request.function);
    const KernelLimits limits(card, function);
    limits.check(request);

    const LoadedKernel& kernel = *function.loaded;
    const dim3 grid = request.grid;
    const dim3 block = request.block;
    const profiles::Occupancy occupancy =
        limits.occupancy(static_cast<int>(block.x * block.y * block.z), request.shared_bytes);
    return {&function,
            {.grid = {grid.x, grid.y, grid.z},
             .block = {block.x, block.y, block.z},
             .dynamic_shared_bytes = static_cast<std::uint32_t>(request.shared_bytes),
             .parameters = pack_arguments(kernel, request),
             .cooperative = request.cooperative,
             .multiprocessors = static_cast<std::uint32_t>(card.multiprocessors),
             .resident_blocks =
                 static_cast<std::uint32_t>(std::max(occupancy.blocks, 1) * card.multiprocessors),
             .budget = settings_.budget,
             .cores = settings_.cores},
            {.registers = limits.attribute(CU_FUNC_ATTRIBUTE_NUM_REGS),
             .stack_bytes = kernel.resources.stack_bytes,
             .shared_bytes =
                 limits.attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + request.shared_bytes,
             .blocks_per_multiprocessor = occupancy.blocks,
             .occupancy = occupancy.fraction}};
}

Effects Launcher::run(const KernelLaunch& launch, const trace::Location& location) {
    const LoadedKernel& kernel = loader_.kernel(*launch.function);
    device::LaunchOutcome outcome;
    if (skip_work()) {
        outcome.launch = skip(launch, location);
    } else {
        machine::LaunchConfig config = launch.config;
        config.heap_bytes = limits_.get(cudaLimitMallocHeapSize);
        config.stack_bytes = limits_.get(cudaLimitStackSize);
        config.textures = textures.get();
        const RunningKernel running;
        const HostClockPause pause;
        device::Replayer* replayer = replayer_of(*launch.function->module);
        outcome = replayer != nullptr ? replayer->run_launch(*kernel.code, config, location)
                                      : device::run_launch(memory_, *kernel.code, config, location);
        has_listened_ |= outcome.has_listened;
    }
    outcome.launch.resources = launch.resources;

    Effects effects{.findings = std::move(outcome.findings), .stop = outcome.stop};
    effects.operation.kind = trace::OperationKind::Launch;
    effects.operation.launch = recorder_.log(outcome.launch);
    for (device::Footprint& footprint : outcome.footprints) {
        add_uses(effects, memory_.allocations()[footprint.allocation - 1], footprint,
                 kernel.ordering);
    }
    if (output_.empty()) first_printer_ = location;
    output_ += outcome.output;
    error_output_ += outcome.error_output;
    if (output_.size() > kMostHeldOutput) flush_output();
    return effects;
}

device::Replayer* Launcher::replayer_of(Module& module) const {
    // What the driver API loads was not built from the program's sources.
    if (!module.replayer && module.fatbin != nullptr && !settings_.replay_files.empty()) {
        module.replayer =
            std::make_unique<device::Replayer>(*module.program, memory_, settings_.replay_files);
    }
    return module.replayer.get();
}

bool Launcher::skip_work() const {
    if (visitor_ == nullptr) return false;
    std::vector<std::byte> contents;
    for (const machine::Allocation& allocation : memory_.allocations()) {
        if (allocation.freed || allocation.info.bytes == 0) continue;
        contents.resize(std::min(allocation.info.bytes, kMostVisitedBytes));
        allocation.storage.read(0, contents.data(), contents.size());
        visitor_(contents.data(), contents.size());
    }
    return true;
}

trace::Launch Launcher::skip(const KernelLaunch& launch, const trace::Location& location) {
    trace::Launch skipped;
    skipped.symbol = launch.function->symbol;
    skipped.kernel = trace::demangle(skipped.symbol);
    skipped.grid = launch.config.grid;
    skipped.block = launch.config.block;
    skipped.location = location;
    return skipped;
}

void Launcher::flush_output() {
    const auto print = [](const std::string& text, std::FILE* stream) {
        if (text.empty()) return;
        std::fwrite(text.data(), 1, text.size(), stream);
        std::fflush(stream);
    };
    print(std::exchange(output_, {}), stdout);
    print(std::exchange(error_output_, {}), stderr);
}

std::optional<trace::Finding> Launcher::lost_output() const {
    if (output_.empty()) return std::nullopt;
    return trace::Finding{
        trace::FindingKind::StreamOrder,
        trace::Severity::Warning,
        "what this kernel printed is lost, as the program ends without waiting for it",
        {first_printer_},
        "A kernel's printf goes to a buffer on the GPU, which the host prints when it next "
        "synchronises. Call cudaDeviceSynchronize after the launch."};
}

}  // namespace warpschool::runtime
