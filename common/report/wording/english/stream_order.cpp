// Work in streams, and on the host, that nothing puts in order.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kStreamOrderEntries[] = {
    {"order.kernel", "kernel `{0}`"},
    {"order.call", "{0}"},
    {"order.stream", "{0|0=the default stream|stream {0}}"},
    {"order.graph-branch", "a branch of a graph"},
    // An operation, and its stream.
    {"order.work", "{0} in {1}"},
    {"order.touches",
     "{0} {1|read=reads|write=writes|update=atomically updates|allocate=allocates|free=frees} it, "
     "in {2}"},
    {"order.launched", "{0} is launched here"},

    {"order.streams",
     "{0} {1|read=reads|write=writes|update=atomically updates|allocate=allocates|free=frees} "
     "byte {2} of {3} without waiting for {4}, which {5|read=reads|write=writes|update=atomically "
     "updates|allocate=allocates|free=frees} it"},
    {"order.streams.advice",
     "Work in different streams may run in either order, or at once, whatever order the host "
     "issued it in. Put both in one stream, or call cudaEventRecord after the first and "
     "cudaStreamWaitEvent before the second."},
    {"order.streams.upload-advice",
     "From pageable memory, {0} returns once it has taken the data, which may still be on its way "
     "to the device. A non-blocking stream does not wait for that. Copy with cudaMemcpyAsync in "
     "the stream that uses the data, or call cudaDeviceSynchronize after the copy."},
    {"order.streams.library-advice",
     "{0} runs in the stream of its handle, which is the default stream until you choose another. "
     "Call {1} first, with the stream of the other work, or join the two streams with "
     "cudaEventRecord and cudaStreamWaitEvent."},

    {"order.host",
     "the host {0|yes=writes|no=reads} byte {1} of {2} without waiting for {3}, which "
     "{4|read=reads|write=writes|update=atomically updates|allocate=allocates|free=frees} it"},
    {"order.host.here", "the host {0|yes=writes|no=reads} it"},
    // Whether the work is a launch, its name, and whether the host writes.
    {"order.host.advice",
     "{0|yes=A launch|no={1}} returns before the work is done, so on a GPU {2|yes=the memory may "
     "change while it is still in use|no=the host may see the old values}. Wait first, with "
     "cudaStreamSynchronize, cudaEventSynchronize or cudaDeviceSynchronize."},

    // Each of these follows other advice.
    {"order.small-upload-advice",
     "{0} A copy this small lands in time on today's cards. A larger one does not."},
    {"order.atomics-advice",
     "{0} Both kernels use atomics: if those order these accesses, all is well."},
    {"order.host-function-advice",
     "{0} A host function follows that work: if this thread waited for word from it, all is well."},

    {"order.lost-record.first", "an event is recorded"},
    {"order.lost-record.again", "the event is recorded again"},
    {"order.lost-record.advice",
     "An event holds only its latest record. The second cudaEventRecord replaced the first before "
     "anything had waited for it. Wait for the event before you record it again, or give each "
     "stream an event of its own."},

    {"order.free",
     "the host frees {0} without waiting for {1}, which "
     "{2|read=reads|write=writes|update=atomically updates|allocate=allocates|free=frees} it"},
    {"order.free.here", "the host frees it"},
    {"order.free.advice",
     "cudaFree does not wait for the device when the memory is from cudaMallocAsync. Call "
     "cudaFreeAsync in the stream that uses the memory, or cudaStreamSynchronize first."},

    {"order.overlap", "the source and the destination of a copy overlap, at byte {0} of {1}"},
    {"order.overlap.advice",
     "A GPU copies many parts at once, so it may overwrite bytes before it has read them. Copy to "
     "a second buffer, and from there to the destination."},

    {"order.dangling", "a graph's copy {0|yes=reads|no=writes} host memory that no longer exists"},
    {"order.dangling.captured", "the copy joins the graph here"},
    {"order.dangling.launched", "the graph is launched here"},
    {"order.dangling.advice",
     "A graph's copy keeps only the address, and uses it at every launch of the graph. Keep the "
     "vector or array alive, and at the same size, until the last launch is done."},
};

}  // namespace

Section stream_order() { return kStreamOrderEntries; }

}  // namespace warpschool::report::in_english
