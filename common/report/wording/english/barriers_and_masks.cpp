// Threads that fail to meet: at a barrier, or at a shuffle, a vote or a tensor core.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kBarriersAndMasksEntries[] = {
    {"barrier.split", "threads of one block wait at different __syncthreads() lines"},
    {"barrier.split.waits", "{0} waits here"},
    {"barrier.split.advice",
     "Every thread of a block must reach the same barrier, or the GPU may hang or pair the wrong "
     "ones. Move the barrier out of the branch or loop that only some threads take."},

    {"barrier.skipped", "{0} skipped this barrier, and went on to use memory"},
    {"barrier.skipped.others-wait", "the other threads wait here"},
    {"barrier.skipped.came-here", "it came here without waiting"},
    {"barrier.skipped.advice",
     "A barrier inside a branch is only allowed if the whole block takes that branch. Move it out "
     "of the `if`. If these threads return early on purpose, all is well."},

    {"mask.leaves-out", "the mask {0:#010x} leaves out {1}, which ran this line"},
    {"mask.skipped", "the mask {0:#010x} names {1}, which skipped this line"},
    {"mask.never-joins", "the mask {0:#010x} names {1}, which can never join this call"},
    {"mask.run-by", "run by {0} of warp {1} in {2}"},
    {"mask.advice",
     "The mask must name exactly the lanes that run this line, and each must pass the same mask. "
     "Let the whole warp run it with 0xffffffff, or work the mask out with __ballot_sync() before "
     "the branch."},

    {"mask.assumed", "__activemask() is taken for the lanes that belong in a vote or shuffle"},
    {"mask.assumed.advice",
     "It names only the lanes that happen to run together at that moment, which may be some of "
     "those in the branch. Work the mask out with __ballot_sync() before the branch, or use "
     "0xffffffff if the whole warp takes part."},

    {"tensor.partial-warp", "a tensor core operation needs all 32 lanes, and only {0} ran it"},
    {"tensor.partial-warp.run-by", "run by warp {0} in {1}"},
    {"tensor.partial-warp.advice",
     "A fragment is spread over a whole warp. Give each tile to a warp, not to a thread: make the "
     "block a multiple of 32, and test only conditions on which a warp's lanes agree."},
};

}  // namespace

Section barriers_and_masks() { return kBarriersAndMasksEntries; }

}  // namespace warpschool::report::in_english
