// Kernels that launch kernels.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kNestedLaunchesEntries[] = {
    {"nested.thread", "{0} of `{1}`"},
    {"nested.copy", "this {0}"},
    {"nested.launched", "`{0}` is launched here"},
    {"nested.called", "called by {0}"},

    // The earlier grid, the later one, and the memory.
    {"nested.race.result",
     "`{0}` reads {2} after launching `{1}`, which may not have written it yet"},
    {"nested.race.result.advice",
     "A parent cannot wait for its children, and may never see what they write. Move the code "
     "that needs the result into another kernel, and launch that into cudaStreamTailLaunch."},
    {"nested.race.late-write", "`{0}` writes {2} after launching `{1}`, which uses it too"},
    {"nested.race.late-write.advice",
     "The child may start at once or much later, so it may or may not see this write. Write "
     "before the launch, or launch the child into cudaStreamTailLaunch, which waits for the whole "
     "parent."},
    // Also whether it is another block, and whether that reads.
    {"nested.race.bystander",
     "race on {2} between `{1}` and another {3|yes=block|no=thread} of `{0}`, which "
     "{4|yes=reads|no=writes} it with no barrier before the launch"},
    {"nested.race.other-thread.advice",
     "A child comes after only what the launching thread has done or waited for. Put "
     "__syncthreads() before the launch, where every thread of the block reaches it. "
     "{0|yes=If this read is meant to get the child's result, move it into a kernel in "
     "cudaStreamTailLaunch.|no=Or launch into cudaStreamTailLaunch.}"},
    {"nested.race.other-block.advice",
     "A child may start while other blocks of its parent are still at work, and __syncthreads() "
     "does not reach across them. Launch it into cudaStreamTailLaunch, which waits for the whole "
     "parent."},
    {"nested.race.unfenced",
     "`{0}` hands {2} to `{1}` through a counter or flag, with no fence before it"},
    {"nested.race.unfenced.advice",
     "The launching thread can see the counter before the data that it stands for. Let each writer "
     "call __threadfence() before the counter is updated, or launch into cudaStreamTailLaunch."},
    {"nested.race.siblings", "race on {2} between `{0}` and `{1}`, which no stream orders"},
    {"nested.race.siblings.advice",
     "Children run at the same time unless they are in one stream, and each block has a default "
     "stream of its own. Give each child its own elements, put both into one stream, join their "
     "streams with an event, or launch the later one into cudaStreamTailLaunch."},
    {"nested.race.same-value", "`{0}` and `{1}` store the same value in {2}, in no fixed order"},
    {"nested.race.same-value.advice",
     "That is harmless only as long as the values are the same. Let one of them store it."},

    {"nested.private-pointer",
     "the child `{0}` is given a pointer to its parent's {1|yes=shared|no=local} memory"},
    {"nested.private-pointer.advice",
     "{0|yes=Shared memory belongs to one block|no=A local variable belongs to one thread}, and "
     "its address means nothing outside it. Pass the value itself, or put the data in global "
     "memory: from cudaMalloc or malloc, or in a __device__ variable."},

    {"nested.launch-failed", "a launch from a kernel failed with {0}: {1}"},
    {"nested.call-failed", "{0} in a kernel failed with {1}: {2}"},
    {"nested.too-many",
     "{0} launches are pending already, which is the limit, and `{1}` would be at depth {2}"},
    {"nested.too-many.advice",
     "A launch is pending until it and its own children have finished. Launch fewer and larger "
     "grids, or call cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, count) on the host "
     "first."},
    {"nested.recursion.advice",
     "Check that the recursion ends: launch only while the depth or the size is within a bound, "
     "and only from the threads that should. If it does end, call "
     "cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, count) on the host first."},
    {"nested.maybe-too-many", "more than {0} launches may be pending at once, which is the limit"},
    {"nested.maybe-too-many.advice",
     "This works only while the children finish as fast as they are launched. Otherwise a launch "
     "fails. Call cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, count) on the host "
     "first."},
    {"nested.endless", "kernels have launched each other {0} deep, and still go on"},
    {"nested.endless.advice",
     "Check that the recursion ends: launch only while a count or a size is within a bound."},
    {"nested.wait.advice",
     "If it waits for a kernel that it launched: CUDA need not start a child before its parent "
     "ends. Move the rest into a kernel in cudaStreamTailLaunch. Otherwise: {0}"},

    {"nested.no-kernel", "the pointer is not that of a kernel"},
    {"nested.no-kernel.advice",
     "A kernel's address that was taken on the host means nothing on the device. Name the kernel "
     "in device code."},
    {"nested.no-device", "there is no device {0}"},
    {"nested.no-device.advice", "Get the number from cudaGetDevice."},
    {"nested.bad-pointer", "a pointer leads to no memory that the call can use"},
    {"nested.bad-pointer.advice",
     "Check that the pointer is set, is the device's, and has not been freed."},
    {"nested.foreign-handle",
     "the {0|stream=stream|event=event} was not created by this grid, or has been destroyed"},
    {"nested.foreign-handle.advice",
     "A kernel cannot use the streams and events of the host or of its parent. Create one in this "
     "kernel, with cudaStreamCreateWithFlags or cudaEventCreateWithFlags."},
    {"nested.special-stream",
     "{0|yes=cudaStreamTailLaunch|no=cudaStreamFireAndForget} cannot record or wait for events"},
    {"nested.special-stream.advice",
     "Use a stream from cudaStreamCreateWithFlags. A tail launch needs no event, as it comes after "
     "all other work of the grid."},
    {"nested.timed-event", "an event in a kernel cannot measure time"},
    {"nested.timed-event.advice", "Create it with cudaEventDisableTiming."},
    {"nested.copy-direction", "a kernel can only copy from device memory to device memory"},
    {"nested.copy-direction.advice", "Use cudaMemcpyDeviceToDevice."},
    {"nested.fill-value", "a kernel sets memory to a value other than 0, which a GPU may not obey"},
    {"nested.fill-value.advice",
     "Under CUDA 13.0, an H100 wrote zeros whatever the value. Launch a kernel that stores it."},
    {"nested.private-copy", "it cannot reach local or shared memory"},
    {"nested.copy-overrun", "the bytes do not fit in {0}"},
    {"nested.copy-overrun.advice",
     "Check the count, which is in bytes. A pitch must be at least as large as the width."},
    {"nested.copy-freed", "a copy or fill that a kernel enqueued uses {0} after it is freed"},
    {"nested.copy-freed.advice",
     "cudaFree in a kernel does not wait for that kernel's work. Free the memory in a kernel in "
     "cudaStreamTailLaunch."},
};

}  // namespace

Section nested_launches() { return kNestedLaunchesEntries; }

}  // namespace warpschool::report::in_english
