// The memory that the host names in a copy, a fill or a prefetch.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kCopiesEntries[] = {
    // The call, its verb, the bytes, how far from the start, and the memory.
    {"copy.overrun",
     "{0} {1|reads=reads|writes=writes|copies=copies|names=names} {2} bytes, {3|0=past|from byte "
     "{3} on, past} the end of {4}"},
    {"copy.underrun",
     "{0} {1|reads=reads|writes=writes|copies=copies|names=names} {2} bytes, from {3} bytes before "
     "the start of {4}"},
    {"copy.overrun.advice",
     "Sizes are in bytes: the count of elements times sizeof the element. Compare this one with "
     "the size that was allocated, less any offset that was added to the pointer."},
    {"copy.bad-pointer",
     "{0} {1|reads=reads|writes=writes|names=names} through a {2|yes=wild|no=null} pointer"},
    {"copy.bad-pointer.advice",
     "Check that the pointer was set, and that its allocation succeeded. A function that "
     "allocates for its caller must take the pointer by reference."},
    {"copy.freed",
     "{0} {1|reads=reads|writes=writes|names=names} {2}, after that memory was freed"},
    {"copy.freed.advice", "Free memory only after its last use."},
    {"copy.heap",
     "{0} {1|reads=reads|writes=writes|names=names} memory that a kernel got from malloc"},
    {"copy.heap.advice",
     "The host cannot reach the device's heap. Let a kernel copy the data to memory from "
     "cudaMalloc first."},
    {"copy.pitch", "{0} is given rows of {1} bytes, but a pitch of only {2}"},
    {"copy.pitch.advice",
     "The pitch is the distance from one row to the next. It and the width are in bytes."},
    {"copy.array-edge",
     "{0} reaches past the edge of an array of {1} bytes by {2} rows by {3} slices"},
    {"copy.array-edge.advice",
     "The 2D copies take an array's width in bytes, and cudaMemcpy3D takes it in elements."},

    {"copy.device", "device"},
    {"copy.host", "host"},
    {"copy.direction",
     "{0} is told to copy from {1} to {2}, but its source is {3} memory and its destination {4} "
     "memory"},
    {"copy.direction.advice",
     "The destination comes first and the source second, as in memcpy, and the direction must "
     "agree with both. cudaMemcpyDefault works it out from the pointers."},
    {"copy.direction.lenient-advice",
     "Today's drivers let this pass, but CUDA leaves it undefined. {0}"},

    {"fill.host-memory", "{0} is given ordinary host memory"},
    {"fill.host-memory.advice",
     "Pass the device pointer itself, not its address. For a __device__ variable, get the pointer "
     "from cudaGetSymbolAddress. Use memset for host memory."},
    {"managed.not-managed", "{0} is given memory that is not managed"},
    {"managed.not-managed.advice",
     "Only memory from cudaMallocManaged, and __managed__ variables, can migrate."},
    {"symbol.unknown", "the symbol given to {0} is not a device variable"},
    {"symbol.unknown.advice",
     "Pass the __device__ or __constant__ variable itself: not its address with &, not its name "
     "as a string, and not a pointer from cudaMalloc."},
};

}  // namespace

Section copies() { return kCopiesEntries; }

}  // namespace warpschool::report::in_english
