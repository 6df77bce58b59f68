// The half of KernelCalls that takes work, and keeps its streams and events.
#include <algorithm>
#include <bit>
#include <cstring>

#include "simulator/machine/addresses.hpp"
#include "simulator/runtime/kernel_calls.hpp"

namespace warpschool::runtime {
namespace {

/// @name The handles that a kernel need not create. 0 and 1 both mean the stream of its block.
/// @{
constexpr std::uint64_t kThreadsStream = 2;
constexpr std::uint64_t kTailStream = 3;
constexpr std::uint64_t kFireAndForgetStream = 4;
/// @}

/// The streams of a grid are told apart by a number, and by one of these kinds in its top byte.
enum class StreamKind : std::uint8_t { Named = 0x47, OfBlock, OfThread, OfOneLaunch };

constexpr std::uint64_t stream_key(StreamKind kind, std::uint64_t number) {
    return std::uint64_t{static_cast<std::uint8_t>(kind)} << 56U | number;
}

/// Launches are nested this deep only by recursion.
constexpr std::uint32_t kDepthOfRecursion = 24;

dim3 as_dim3(const machine::Dim3& sizes) { return {sizes[0], sizes[1], sizes[2]}; }

Side side_at(const cudaPitchedPtr& array, const cudaPos& place) {
    const std::uint64_t slice = array.pitch * array.ysize;
    return {reinterpret_cast<std::uint64_t>(array.ptr) + place.z * slice + place.y * array.pitch +
                place.x,
            array.pitch, slice};
}

}  // namespace

std::uint64_t KernelCalls::open_buffer(const LaunchHeader& header, std::uint64_t bytes) {
    static_assert(sizeof header <= machine::kLaunchHeaderBytes);
    const machine::FrameRange buffers = call_->code().launch_buffers;
    std::vector<std::byte> contents(buffers.bytes / machine::kLaunchBuffers);
    unsigned& open = thread().open_buffers;
    const unsigned index = std::countr_one(open);
    if (index == machine::kLaunchBuffers || contents.size() < machine::kLaunchHeaderBytes ||
        bytes > contents.size() - machine::kLaunchHeaderBytes) {
        throw Lacking{};
    }
    open |= 1U << index;
    const std::uint64_t start =
        machine::window_of(ptx::Space::Local) + buffers.offset + index * contents.size();
    std::memcpy(contents.data(), &header, sizeof header);
    call_->store(start, contents.data(), contents.size());
    return start + machine::kLaunchHeaderBytes;
}

std::uint64_t KernelCalls::launch(std::optional<LaunchHeader> header, std::uint64_t buffer,
                                  std::uint64_t stream) {
    const machine::FrameRange buffers = call_->code().launch_buffers;
    const std::uint64_t place = buffer - machine::window_of(ptx::Space::Local) - buffers.offset;
    if (place < buffers.bytes)
        thread().open_buffers &= ~(1U << place * machine::kLaunchBuffers / buffers.bytes);
    if (!header && !call_->load(buffer - machine::kLaunchHeaderBytes, &header.emplace(),
                                sizeof(LaunchHeader))) {
        refuse_pointer();
    }
    call_->charge(kCostOfChild);
    stream = stream_of(stream);

    Function& function = kernel_at(header->kernel);
    KernelLaunch child;
    try {
        child = launcher_.shape(function,
                                {.grid = as_dim3(header->grid),
                                 .block = as_dim3(header->block),
                                 .shared_bytes = header->shared_bytes},
                                grid_.config.device);
    } catch (Failure& failure) {
        failure.code = cudaErrorInvalidConfiguration;
        if (failure.mistake) {
            failure.mistake->locations = {
                noted(call_->line(), phrase("nested.called", caller_name()))};
        }
        throw;
    }
    std::vector<std::byte>& arguments = child.config.parameters;
    if (!arguments.empty() && !call_->load(buffer, arguments.data(), arguments.size()))
        refuse_pointer();
    forbid_private_pointers(child);
    const Slot slot = take_slot(child, stream == kTailStream);
    enqueue({std::move(child), nullptr, {}, slot}, stream);
    return cudaSuccess;
}

// The child would take such an address for one of its own. A GPU stops it at the first use.
void KernelCalls::forbid_private_pointers(const KernelLaunch& child) {
    const std::vector<std::byte>& arguments = child.config.parameters;
    for (std::size_t at = 0; at + sizeof(std::uint64_t) <= arguments.size();
         at += sizeof(std::uint64_t)) {
        std::uint64_t address = 0;
        std::memcpy(&address, &arguments[at], sizeof address);
        if (machine::space_at(address) == ptx::Space::Global) continue;
        const machine::Region* region = call_->region_holding(address, 1);
        if (region == nullptr) continue;
        const bool is_shared = region->space == ptx::Space::Shared;
        household_.report({trace::FindingKind::BadPointer,
                           trace::Severity::Error,
                           phrase("nested.private-pointer", child.function->name, is_shared),
                           {noted(call_->line(), phrase("nested.called", caller_name()))},
                           phrase("nested.private-pointer.advice", is_shared)});
        call_->stop(machine::Stop::IllegalAddress);
    }
}

Slot KernelCalls::take_slot(const KernelLaunch& child, bool is_tail) {
    PendingLaunches& pending = household_.pending;
    const Slot slot =
        !is_tail && std::exchange(thread().has_launched, true) ? Slot::Reused : Slot::Held;
    if (pending.has_overflowed) fail(cudaErrorLaunchPendingCountExceeded);
    if (slot == Slot::Held && pending.held >= pending.limit) {
        pending.has_overflowed = true;
        const bool is_recursion = depth_ >= kDepthOfRecursion || child.function == grid_.function;
        refuse(cudaErrorLaunchPendingCountExceeded, trace::FindingKind::Launch,
               phrase("nested.too-many", pending.limit, child.function->name, depth_ + 1),
               is_recursion ? phrase("nested.recursion.advice") : phrase("nested.too-many.advice"));
    }
    if (slot == Slot::Reused && pending.reused >= pending.limit && !pending.crowding) {
        pending.crowding = {trace::FindingKind::Launch,
                            trace::Severity::Warning,
                            phrase("nested.maybe-too-many", pending.limit),
                            {noted(call_->line(), phrase("nested.called", caller_name()))},
                            phrase("nested.maybe-too-many.advice")};
    }
    pending.take(slot);
    return slot;
}

std::uint64_t KernelCalls::copy(Side to, Side from, Extent extent, int kind, std::uint64_t stream) {
    if (kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault) {
        refuse(cudaErrorInvalidMemcpyDirection, trace::FindingKind::Api,
               phrase("nested.copy-direction"), phrase("nested.copy-direction.advice"));
    }
    stream = stream_of(stream);
    if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return cudaSuccess;
    locate(to, extent);
    locate(from, extent);
    call_->charge(kCostOfChild);
    enqueue({Copy{to, from, extent}}, stream);
    return cudaSuccess;
}

std::uint64_t KernelCalls::copy_box() {
    cudaMemcpy3DParms given{};
    if (!call_->load(argument(0), &given, sizeof given)) refuse_pointer();
    return copy(side_at(given.dstPtr, given.dstPos), side_at(given.srcPtr, given.srcPos),
                {given.extent.width, given.extent.height, given.extent.depth}, given.kind,
                argument(1));
}

std::uint64_t KernelCalls::fill(Side to, Extent extent, int value, std::uint64_t stream) {
    stream = stream_of(stream);
    if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return cudaSuccess;
    locate(to, extent);
    if (static_cast<std::uint8_t>(value) != 0) {
        household_.report({trace::FindingKind::Api,
                           trace::Severity::Warning,
                           phrase("nested.fill-value"),
                           {call_->line()},
                           phrase("nested.fill-value.advice")});
    }
    call_->charge(kCostOfChild);
    enqueue({Fill{to, extent, static_cast<std::uint8_t>(value)}}, stream);
    return cudaSuccess;
}

void KernelCalls::locate(Side& side, const Extent& extent) const {
    const machine::Region* region = call_->region_holding(side.address, 1);
    if (region == nullptr) refuse_pointer();
    if (region->allocation == nullptr) {
        refuse(cudaErrorInvalidValue, trace::FindingKind::BadPointer, phrase("nested.private-copy"),
               phrase("nested.private-pointer.advice", region->space == ptx::Space::Shared));
    }
    // Each part is taken off in turn, so that no product can overflow.
    std::uint64_t room = region->address + region->bytes - side.address;
    std::uint64_t span = 0;
    const auto fits = [&](std::uint64_t count, std::uint64_t pitch) {
        if (count == 0) return true;
        if (pitch < std::max<std::uint64_t>(span, 1) || count > room / pitch) return false;
        room -= count * pitch;
        span += count * pitch;
        return true;
    };
    if (!fits(extent.width, 1) || !fits(extent.height - 1, side.pitch) ||
        !fits(extent.depth - 1, side.slice_pitch)) {
        refuse(cudaErrorInvalidValue, trace::FindingKind::OutOfBounds,
               phrase("nested.copy-overrun", allocation_name(region->allocation->info)),
               phrase("nested.copy-overrun.advice"));
    }
    side.allocation = region->allocation;
}

void KernelCalls::enqueue(ChildWork work, std::uint64_t stream) {
    device::Lineage& lineage = household_.races.lineage();
    work.line = &call_->line();
    work.birth = {stream == kTailStream ? 0 : lineage.streams().add(stream),
                  lineage.order().on_launch(call_->block(), call_->thread())};
    work_.push_back(std::move(work));
}

std::uint64_t KernelCalls::stream_of(std::uint64_t handle) {
    if (handle == 0 && function_.ends_with("_ptsz")) handle = kThreadsStream;
    if (handle < kThreadsStream) return stream_key(StreamKind::OfBlock, call_->block().number);
    if (handle == kThreadsStream) return stream_key(StreamKind::OfThread, thread_key());
    if (handle == kFireAndForgetStream) return stream_key(StreamKind::OfOneLaunch, work_.size());
    if (handle != kTailStream && !streams_.contains(handle)) refuse_handle("stream");
    return handle;
}

std::uint64_t KernelCalls::ordinary_stream_of(std::uint64_t handle) {
    if (handle == kTailStream || handle == kFireAndForgetStream) {
        refuse(cudaErrorInvalidValue, trace::FindingKind::Api,
               phrase("nested.special-stream", handle == kTailStream),
               phrase("nested.special-stream.advice"));
    }
    return stream_of(handle);
}

device::Step& KernelCalls::event_of(std::uint64_t handle) {
    const auto event = events_.find(handle);
    if (event == events_.end()) refuse_handle("event");
    return event->second;
}

void KernelCalls::refuse_handle(std::string_view kind) const {
    refuse(cudaErrorInvalidValue, trace::FindingKind::Api, phrase("nested.foreign-handle", kind),
           phrase("nested.foreign-handle.advice"));
}

// The guide asks for cudaStreamNonBlocking, but a GPU makes the same stream without it.
std::uint64_t KernelCalls::create_stream() {
    return answer(0, *streams_.insert(stream_key(StreamKind::Named, ++household_.handles)).first);
}

std::uint64_t KernelCalls::create_event() {
    if ((argument<unsigned>(1) & cudaEventDisableTiming) == 0) {
        refuse(cudaErrorInvalidValue, trace::FindingKind::Api, phrase("nested.timed-event"),
               phrase("nested.timed-event.advice"));
    }
    const std::uint64_t handle = stream_key(StreamKind::Named, ++household_.handles);
    events_[handle] = 0;
    return answer(0, handle);
}

std::uint64_t KernelCalls::destroy_stream() {
    if (streams_.erase(argument(0)) == 0) refuse_handle("stream");
    return cudaSuccess;
}

std::uint64_t KernelCalls::destroy_event() {
    if (events_.erase(argument(0)) == 0) refuse_handle("event");
    return cudaSuccess;
}

std::uint64_t KernelCalls::record_event() {
    const std::uint64_t stream = ordinary_stream_of(argument(1));
    event_of(argument(0)) = household_.races.lineage().streams().last_of(stream);
    return cudaSuccess;
}

std::uint64_t KernelCalls::wait_for_event() {
    const std::uint64_t stream = ordinary_stream_of(argument(0));
    if (const device::Step recorded = event_of(argument(1)))
        household_.races.lineage().streams().add(stream, recorded);
    return cudaSuccess;
}

}  // namespace warpschool::runtime
