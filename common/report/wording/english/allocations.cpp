// Memory that the host frees wrongly, or never.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kAllocationsEntries[] = {
    {"free.foreign", "{0} got a pointer that did not come from CUDA"},
    {"free.foreign.advice",
     "Give memory back the way it came: cudaFree after cudaMalloc, cudaFreeHost after "
     "cudaMallocHost, free after malloc, delete after new."},
    {"free.twice", "{0} frees {1} a second time"},
    {"free.twice.advice",
     "Free each allocation once. An object that owns a pointer must not be copied."},
    {"free.cannot", "{0} cannot free {1}"},
    {"free.cannot.owner-advice",
     "A device variable lasts as long as the program, and what a kernel got from malloc only a "
     "kernel can free."},
    {"free.cannot.function-advice", "Use {0} for it."},
    {"free.inside", "{0} got a pointer to byte {1} of {2}"},
    {"free.inside.advice", "Keep the pointer that the allocation gave you, and free that one."},

    {"leak", "{0} was never freed"},
    {"leak.advice",
     "Memory comes back only when the process ends, so code that leaks runs out of it when it is "
     "called often. Call {0} after the last use, or let a destructor do so."},
};

}  // namespace

Section allocations() { return kAllocationsEntries; }

}  // namespace warpschool::report::in_english
