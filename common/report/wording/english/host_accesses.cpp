// The host's own bad accesses. A message's first values are who made it, and whether it writes.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kHostAccessesEntries[] = {
    {"host", "the host"},
    {"host.call", "{0}"},

    {"host.device-memory", "{0} {1|yes=writes|no=reads} device memory"},
    {"host.device-allocation", "{0} {1|yes=writes|no=reads} device memory: {2}"},
    {"host.device-memory.advice",
     "A pointer from cudaMalloc is an address on the GPU, and only kernels and CUDA calls may "
     "follow it. Copy the data with cudaMemcpy, or allocate it with cudaMallocManaged."},
    {"host.freed", "{0} {1|yes=writes|no=reads} {2}, after that memory was freed"},
    {"host.freed.advice",
     "Freeing managed or pinned memory takes it from the host too. Free it after its last use."},
    {"host.null", "{0} {1|yes=writes|no=reads} memory through a null or wild pointer"},
    {"host.wild", "{0} {1|yes=writes|no=reads} address {2:#x}, which is not its memory"},
    {"host.wild.advice",
     "Check the index against the size of the host's array, and that the array still exists. A "
     "huge local array or endless recursion overflows the stack."},

    {"pointer.unset-advice", "Check that the pointer was set, and that its allocation succeeded."},
};

}  // namespace

Section host_accesses() { return kHostAccessesEntries; }

}  // namespace warpschool::report::in_english
