// The half of Queue that runs work.
#include <fmt/core.h>

#include "simulator/order/messages.hpp"
#include "simulator/runtime/library/routine_run.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warpschool::runtime {
namespace {

Effects on_whole(trace::OperationKind kind, machine::Allocation& allocation, order::Effect effect) {
    Effects effects{operation_on(kind, allocation)};
    order::Access access{.effect = effect};
    access.bytes.add(0, allocation.info.bytes);
    effects.uses.push_back({&allocation, std::move(access)});
    return effects;
}

bool host_waits_for(const Work& work, Manner manner) {
    const bool is_async = manner == Manner::Async;
    if (const auto* copy = std::get_if<Copy>(&work.action)) return blocks_host(*copy, is_async);
    if (const auto* fill = std::get_if<Fill>(&work.action)) return blocks_host(*fill, is_async);
    return std::holds_alternative<LibraryRoutine>(work.action) && !is_async;
}

/// A graph may be launched long after its copies were checked.
void require_live(const Side& side, const Work& work) {
    if (side.allocation == nullptr || !side.allocation->freed) return;
    fail(cudaErrorInvalidValue, trace::FindingKind::UseAfterFree,
         fmt::format("the graph's {} uses {}, after that memory was freed", work.call,
                     machine::describe(*side.allocation)),
         "A graph keeps the pointers that it was captured with. Free them after its last launch.",
         side.allocation);
}

order::Trait trait_of(const Work& work, bool blocks_host) {
    if (std::holds_alternative<LibraryRoutine>(work.action)) return order::Trait::LibraryRoutine;
    const auto* copy = std::get_if<Copy>(&work.action);
    return copy != nullptr && blocks_host && is_staged_upload(*copy) ? order::Trait::StagedUpload
                                                                     : order::Trait::None;
}

/// What stands in for a copy whose host memory is gone. That memory now belongs to other code.
Work in_place_of_dangling(Work work) {
    constexpr std::uint32_t kGarbageByte = 0xDB;
    const Copy copy = std::get<Copy>(work.action);
    work.action = Nothing{};
    if (copy.to.allocation != nullptr) work.action = Fill{copy.to, copy.extent, kGarbageByte};
    return work;
}

std::string place_name(std::uint32_t stream, bool is_in_graph) {
    if (is_in_graph) return "a branch of a graph";
    return stream == 0 ? "the default stream" : fmt::format("stream {}", stream);
}

}  // namespace

void Queue::submit(cudaStream_t handle, const Work& work, Manner manner) {
    Stream& stream = runtime_.streams[handle];
    if (manner == Manner::Sync && runtime_.captures.of(stream))
        runtime_.captures.forbid_waiting(stream);
    if (runtime_.captures.add(stream, work)) return;
    stream.last_work = {stream.timeline.stream, runtime_.recorder.next_operation()};
    run(work, {.timeline = stream.timeline, .blocks_host = host_waits_for(work, manner)});
}

void Queue::launch(cudaGraphExec_t graph_handle, cudaStream_t handle, const void* frame) {
    // While a host function runs, another thread may destroy or update any of these.
    const std::shared_ptr<GraphExecutable> executable =
        runtime_.streams.executables.share(graph_handle);
    const std::shared_ptr<const Graph> graph = executable->graph;
    const std::shared_ptr<Stream> stream = runtime_.streams.share(handle);
    if (runtime_.captures.of(*stream)) throw Refusal("launching a graph into a capture");
    order::Clock start = runtime_.schedule.frontier(stream->timeline);
    start.join(executable->last_launch);

    std::vector<order::Clock> clocks;
    order::Clock end = start;
    for (const Graph::Node& node : graph->nodes) {
        const std::size_t branch = executable->branch_of[clocks.size()];
        Slot slot{branch == 0 ? stream->timeline : executable->side_branches[branch - 1], start,
                  false, true};
        for (const std::size_t earlier : node.after) slot.awaited.join(clocks[earlier]);
        const bool lacks_source = node.host_source && node.host_source->is_gone(frame);
        if (lacks_source || (node.host_target && node.host_target->is_gone(frame))) {
            runtime_.recorder.report(
                order::dangling_copy(lacks_source, node.work.location, this_call().location()));
            run(in_place_of_dangling(node.work), slot);
        } else {
            run(node.work, slot);
        }
        end.join(clocks.emplace_back(slot.timeline.clock));
    }
    stream->last_work = {stream->timeline.stream, runtime_.recorder.next_operation()};
    enqueue(stream->timeline, operation_of(trace::OperationKind::WaitEvent), end);
    executable->last_launch = stream->timeline.clock;
}

void Queue::run(const Work& work, const Slot& slot) {
    if (has_fault()) {
        // A GPU runs nothing after a fault, though the host may not know of it yet.
        if (slot.blocks_host) catch_up();
        const auto* function = std::get_if<HostFunction>(&work.action);
        if (function != nullptr && function->is_callback) call_host(*function, slot.timeline.clock);
        return;
    }
    runtime_.guard.open_for_simulator();
    Effects effects = perform(work);

    trace::Operation& operation = effects.operation;
    const order::Point point{slot.timeline.stream, runtime_.recorder.next_operation()};
    operation.call = work.call;
    operation.location = work.location;
    std::optional<order::Clock> before_upload;
    if (trait_of(work, slot.blocks_host) == order::Trait::StagedUpload)
        before_upload = runtime_.schedule.frontier(slot.timeline);
    enqueue(slot.timeline, std::move(operation), slot.awaited);
    check_order(work, slot, point, effects);
    for (const trace::Finding& finding : effects.findings) runtime_.recorder.report(finding);
    note_stop(effects.stop);

    if (const auto* release = std::get_if<Release>(&work.action); release && !release->keeper) {
        runtime_.allocator.release(*release->allocation, work.location);
    } else if (const auto* function = std::get_if<HostFunction>(&work.action)) {
        call_host(*function, slot.timeline.clock);
    } else if (slot.blocks_host) {
        runtime_.schedule.host_waits(before_upload.value_or(slot.timeline.clock), point.operation);
        catch_up();
    }
}

Effects Queue::perform(const Work& work) {
    using trace::OperationKind;
    if (const auto* launch = std::get_if<KernelLaunch>(&work.action)) {
        return runtime_.launcher.run(*launch, work.location);
    }
    if (const auto* routine = std::get_if<LibraryRoutine>(&work.action)) {
        if (runtime_.launcher.skip_work()) return {{OperationKind::Library, {}}};
        return run_routine(runtime_.memory, *routine, work);
    }
    if (const auto* copy = std::get_if<Copy>(&work.action)) {
        require_live(copy->to, work);
        require_live(copy->from, work);
        return runtime_.transfers.run(*copy, work.location);
    }
    if (const auto* fill = std::get_if<Fill>(&work.action)) {
        require_live(fill->to, work);
        return Transfers::run(*fill);
    }
    if (const auto* acquire = std::get_if<Acquire>(&work.action)) {
        return on_whole(OperationKind::Allocate, *acquire->allocation, order::Effect::Allocates);
    }
    if (const auto* release = std::get_if<Release>(&work.action)) {
        return on_whole(OperationKind::Free, *release->allocation, order::Effect::Frees);
    }
    if (const auto* prefetch = std::get_if<Prefetch>(&work.action)) {
        Effects effects{operation_on(OperationKind::Prefetch, *prefetch->range.allocation)};
        effects.operation.destination.address = prefetch->range.address;
        effects.operation.bytes = prefetch->bytes;
        effects.operation.to_host = prefetch->to_host;
        return effects;
    }
    const bool is_function = std::holds_alternative<HostFunction>(work.action);
    return {operation_of(is_function ? OperationKind::HostFunction : OperationKind::WaitEvent)};
}

void Queue::check_order(const Work& work, const Slot& slot, order::Point point, Effects& effects) {
    if (effects.uses.empty()) return;
    const auto* launch = std::get_if<KernelLaunch>(&work.action);
    const auto actor = std::make_shared<const order::Actor>(
        order::Actor{launch ? fmt::format("kernel `{}`", launch->function->loaded->name)
                            : std::string(work.call),
                     place_name(point.stream, slot.is_in_graph), work.location, this_thread().id,
                     trait_of(work, slot.blocks_host)});

    const machine::Allocation* reported = nullptr;  // One error for each allocation is enough.
    for (Effects::Use& use : effects.uses) {
        use.access.point = point;
        use.access.actor = actor;
        runtime_.guard.add(*use.allocation, use.access);
        const auto finding =
            runtime_.checker.add(*use.allocation, std::move(use.access), slot.timeline.clock);
        if (!finding || reported == use.allocation) continue;
        if (finding->severity == trace::Severity::Error) reported = use.allocation;
        runtime_.recorder.report(*finding);
    }
}

void Queue::call_host(const HostFunction& function, order::Clock clock) {
    // The function may take the program's own locks, whose holders may be calling CUDA.
    class Outside {
    public:
        explicit Outside(const order::Clock& done)
            : call_(std::exchange(this_thread().call, nullptr)) {
            this_thread().callback = &done;
            runtime_mutex().unlock();
        }
        ~Outside() {
            runtime_mutex().lock();
            this_thread().callback = nullptr;
            this_thread().call = call_;
        }

    private:
        Call* call_;
    };
    runtime_.launcher.flush_output();
    runtime_.settle();
    const order::Clock done = std::move(clock);
    const cudaError_t fault = fault_;
    runtime_.checker.announce(this_thread().id, done);
    const Outside outside(done);
    function.run(fault);
}

void Queue::note_stop(machine::Stop stop) {
    switch (stop) {
        case machine::Stop::Finished: break;
        case machine::Stop::IllegalAddress: fault_ = cudaErrorIllegalAddress; break;
        case machine::Stop::MisalignedAddress: fault_ = cudaErrorMisalignedAddress; break;
        case machine::Stop::Assert: fault_ = cudaErrorAssert; break;
        case machine::Stop::Trap: fault_ = cudaErrorLaunchFailure; break;
        case machine::Stop::Hang: runtime_.stop(kExitFailed);
        case machine::Stop::Unsupported: runtime_.stop(kExitOurFault);
    }
}

}  // namespace warpschool::runtime
