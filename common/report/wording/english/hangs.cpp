// Launches that cannot end.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kHangsEntries[] = {
    {"hang.deadlock", "deadlock: every thread that is left waits for another"},
    {"hang.budget", "the kernel does not end: no block finished in {0} warp instructions"},

    // The first thread of a crowd, and how many more there are.
    {"hang.at-barrier",
     "{0} {1|0=waits|and {1} more wait} at this barrier for the rest of the block"},
    {"hang.in-warp", "{0} {1|0=waits|and {1} more wait} here for the other lanes of the mask"},
    {"hang.looping", "{0} {1|0=is|and {1} more are} still in this loop"},
    {"hang.polling", "{0} {1|0=waits|and {1} more wait} for memory to change"},
    {"hang.polling-at", "{0} {1|0=waits|and {1} more wait} for a change at byte {2} of {3}"},

    {"hang.advice",
     "Find the thread that should end this wait, and see what it waits for itself. A lock must be "
     "released on every path, and never held across a barrier."},
    {"hang.loop-advice",
     "Check that the loop's variable moves toward its end in every thread. If the loop waits for "
     "another thread, it must read with an atomic or through `volatile`. If the work is really "
     "this long, `run --budget` allows more."},
    {"hang.full-card-advice",
     "The card holds {0} of these {1} blocks at once, and the rest start only when one ends. "
     "Blocks must not wait for blocks that come later: end the kernel there and launch another, "
     "or use a cooperative launch."},
};

}  // namespace

Section hangs() { return kHangsEntries; }

}  // namespace warpschool::report::in_english
