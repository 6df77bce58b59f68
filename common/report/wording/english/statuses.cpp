// Calls that fail or come at the wrong time, and what becomes of their status.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kStatusesEntries[] = {
    // The call, and CUDA's own text for its status.
    {"status.failed", "{0} failed ({1})"},
    {"status.failed-unknown", "{0} failed (unknown error)"},
    {"status.failed.advice",
     "A CUDA call that fails prints nothing and does nothing, and the program carries on with "
     "whatever was in memory. Test the status of every call."},
    {"status.is", "the status is {0}"},
    {"status.is-unknown", "the status is unknown"},
    // The message of the mistake.
    {"status.unchecked", "{0}; nothing checks the status"},

    {"call.from-host-function", "{0} is called from a stream's host function"},
    {"call.from-host-function.advice",
     "A host function must make no CUDA call. Let it signal another thread to do so."},
    {"call.before-init", "{0} is called before cuInit"},
    {"call.before-init.advice", "The driver API does not start by itself. Call cuInit(0) first."},
    {"call.no-context", "{0} is called with no current context"},
    {"call.destroyed-context", "{0} is called after its context was destroyed"},
    {"call.context-advice",
     "Each thread needs a context before it uses the device: get one from "
     "cuDevicePrimaryCtxRetain, pass it to cuCtxSetCurrent, and release it last of all."},
    {"call.damaged-link", "the program damaged its link to the device"},
    {"call.damaged-link.advice",
     "CUDA talks to the device through memory and a descriptor of its own. Look for a write "
     "through a wild pointer, or to a descriptor that the program did not open."},

    {"handle.noun",
     "{0|mappable=memory handle|stream=stream|event=event|array=array|module=module|pool=memory "
     "pool|graph=graph|node=graph node|user-object=user object|executable=executable "
     "graph|{0}}"},
    {"handle.stale", "the {0} given to {1} was never created, or has been destroyed"},
    {"handle.stale.advice",
     "Create the {0} before its first use, and destroy it once, after its last."},

    {"event.never-recorded", "{0} is given an event that was never recorded"},
    {"event.no-timing", "{0} is given an event that was created without timing"},
    {"event.advice",
     "Create both events with cudaEventCreate, and record each with cudaEventRecord."},
    {"event.not-reached", "{0} is called before the GPU has reached the events"},
    {"event.not-reached.advice",
     "cudaEventRecord only puts a marker into a stream. Call cudaEventSynchronize on the later "
     "event before you ask for the time."},
};

}  // namespace

Section statuses() { return kStatusesEntries; }

}  // namespace warpschool::report::in_english
