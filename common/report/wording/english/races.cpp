// Races between the threads of one launch.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kRacesEntries[] = {
    {"race",
     "race between two {0|lanes=lanes of one warp|warps=warps of one block|blocks=blocks} on {1}"},
    {"race.side", "{0} {1|load=read|store=wrote|atomic=atomically updated} byte {2}"},
    {"race.cub-advice",
     "A CUB call may still be using its TempStorage in other threads when it returns. Put "
     "__syncthreads() before the TempStorage is used again, in a loop too. For a warp's calls, "
     "give each warp storage of its own, and use __syncwarp()."},
    {"race.test-first-advice",
     "Other threads can change the value between this test and the atomic. Do the atomic first, "
     "and test the old value that it returns."},
    {"race.stores-advice",
     "Which value stays is a matter of luck. Check that each thread computes an index of its own. "
     "If they must share the place, use an atomic."},
    {"race.one-line-advice",
     "If the threads update one value, as with +=, each overwrites what the others add: use an "
     "atomic, such as atomicAdd. If one reads another's element, read before a barrier and write "
     "after it, or write to a second array."},
    {"race.blocks-advice",
     "Blocks run in any order, and __syncthreads() does not reach across them. Split the work "
     "into two launches, or use atomics. Data behind a lock or flag needs __threadfence() between "
     "writing it and releasing it, and only a counter's value, never blockIdx, tells which block "
     "is the last."},
    {"race.lanes-advice",
     "Even the lanes of one warp need not run in step, and `volatile` does not make them. Put "
     "__syncwarp() between the two accesses, and likewise at every later step where one lane uses "
     "another's element. Use __syncthreads() if other warps take part."},
    {"race.warps-advice",
     "The warps of a block run in any order. Put __syncthreads() between the two accesses; in a "
     "loop, also before the next round overwrites what this one reads."},
    {"race.narrow-atomic-advice",
     "An atomic with the _block suffix is only atomic within its block. Use the plain form."},
    {"race.narrow-fence-advice",
     "A fence of block scope, such as __threadfence_block(), does nothing for other blocks. Use "
     "__threadfence(), both before releasing the lock or flag and after taking it."},
    {"race.unfenced-blocks-advice",
     "A flag, lock or counter can be seen before the data that it stands for. Write the data, "
     "call __threadfence(), and only then set the flag. No barrier works between blocks. If no "
     "flag is meant to order these two, use an atomic or two launches."},
    {"race.unfenced-threads-advice",
     "A flag, lock or counter can be seen before the data that it stands for. Write the data, "
     "call __threadfence_block(), and only then set the flag. The reader needs that fence too, "
     "after the flag."},
    {"race.unawaited-block-advice",
     "The other block signals when it is done, but this one has not seen that signal. Wait for "
     "the same flag or lock, or go on only if the counter's own value says that all have "
     "finished. blockIdx says nothing about the order of blocks."},
    {"race.unawaited-thread-advice",
     "The other thread signals when it is done, but this one has not waited for that. Arriving at "
     "a barrier is not waiting: move this access behind the wait, or put __syncthreads() between "
     "the two."},
    // The barrier, and whether the race is between blocks.
    {"race.ungathered-advice",
     "One thread arrives or sets a flag for others, but has not waited for them. Put {0} before "
     "the arrival or the flag, {1|yes=and then __threadfence()|no=or let every thread arrive}."},

    {"race.same-value", "several threads store the same value to {0}"},
    {"race.same-value.advice",
     "All store the same value, so this does no harm as it is. One thread would be enough."},

    {"race.peek", "a plain load meets another thread's atomic on {0}"},
    {"race.peek.advice",
     "The load may see an old value. That does no harm as long as it only spares the atomic. To "
     "keep CUDA's rules, drop the test, or load with cuda::atomic_ref and memory_order_relaxed."},

    {"race.volatile-store", "a volatile store meets another thread's atomic on {0}"},
    {"race.volatile-store.advice",
     "`volatile` does not order the store with the atomic, so the store may wipe out the update. "
     "Finish the store first, with a barrier or an earlier launch. If either order is right, "
     "store with atomicExch."},

    {"race.fragment", "lanes share a stored fragment with no barrier, in {0}"},
    {"race.fragment.advice",
     "store_matrix_sync does not promise that a lane sees what the other lanes stored. Put "
     "__syncwarp() after it."},

    {"race.flag", "no fence follows the flag that guards {0}"},
    {"race.flag.advice",
     "The writer has its fence, and the reader needs one too, or it may use an old copy of the "
     "data. Call __threadfence() after reading the flag or counter, and before using the data."},

    {"race.lock", "no fence follows the lock that guards {0}"},
    {"race.lock.advice",
     "Taking a lock with an atomic does not by itself show what its last holder wrote. Call {0} "
     "straight after taking it."},

    {"race.copy", "race with an asynchronous copy on {0}"},
    {"race.copy.target-advice",
     "An asynchronous copy may land at any time until it has been waited for. Commit it and wait, "
     "then put a barrier before other threads use the data, and another before the next copy "
     "overwrites it. If it is tied to a cuda::barrier, wait on that, as with arrive_and_wait(): "
     "__syncthreads() does not wait for copies."},
    {"race.copy.source-advice",
     "An asynchronous copy may read its source at any time until it has been waited for. Wait for "
     "it before writing there, and put a barrier between if another thread writes."},

    {"race.stale-read", "a load through the read-only cache reads what this kernel wrote to {0}"},
    {"race.stale-read.advice",
     "The read-only cache does not see the kernel's own stores, and no barrier or fence helps. "
     "Read this array with a plain load: no __ldg, no texture, and no __restrict__ on a pointer "
     "that shares its memory with another."},
};

}  // namespace

Section races() { return kRacesEntries; }

}  // namespace warpschool::report::in_english
