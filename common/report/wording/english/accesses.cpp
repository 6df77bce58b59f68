// A kernel's bad accesses. The first value of a message is the thread.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kAccessesEntries[] = {
    {"access.overrun",
     "{0} {1|load=read|store=wrote|atomic=atomically updated} {2|yes=before the start of|no=past "
     "the end of} {3}"},
    {"access.overrun.element", "element {0}, where there are {1} of {2} {2|1=byte|bytes}"},
    {"access.overrun.bytes", "bytes {0} to {1}, where there are {2}"},
    {"access.overrun.advice",
     "A grid usually has more threads than there are elements: guard the access, as in `if (i < "
     "n)`. Check too that the allocation's size is in bytes, not in elements."},
    {"access.overrun.negative-advice",
     "The index is negative. Check the first element's neighbours, and look for an `int` that "
     "overflowed."},
    {"access.overrun.local-advice",
     "Check the index against the size of the array that this thread declared."},
    {"access.overrun.shared-advice",
     "Check the index against the array's size, and the array's size against the block's."},
    {"access.overrun.dynamic-advice",
     "An `extern __shared__` array has as many bytes as the launch's third argument gives: "
     "kernel<<<blocks, threads, bytes>>>."},

    {"access.far-in-shared",
     "{0} {1|load=read|store=wrote|atomic=atomically updated} shared memory far outside every "
     "shared array"},
    {"access.far-in-shared.advice", "Check the index: it is negative or huge."},

    {"access.null",
     "{0} {1|load=read|store=wrote|atomic=atomically updated} address {2:#x}, through a null "
     "pointer"},
    {"access.null.advice",
     "Was the pointer allocated, and did that call succeed? cudaMalloc takes the pointer's "
     "address."},

    {"access.unreachable",
     "{0} {1|load=read|store=wrote|atomic=atomically updated} memory that the device cannot reach"},
    {"access.unreachable.advice",
     "This is most likely a host pointer, passed to the kernel itself or inside a struct. "
     "Allocate with cudaMalloc, copy the data over, and pass that pointer."},

    // The memory, its device, and the kernel's.
    {"access.other-device",
     "{0} {1|load=read|store=wrote|atomic=atomically updated} {2} on device {3}, but the kernel "
     "runs on device {4}"},
    {"access.other-device.advice",
     "A kernel reaches only its own device's memory. Call cudaSetDevice({0}) before the launch, "
     "or cudaDeviceEnablePeerAccess({0}, 0) while device {1} is current, or copy the data to "
     "device {1} with cudaMemcpyPeer."},

    {"access.freed",
     "{0} {1|load=read|store=wrote|atomic=atomically updated} an allocation of {2} bytes after it "
     "was freed"},
    {"access.freed.advice",
     "A GPU often lets this pass, until the memory is given to someone else. Free it after the "
     "last kernel that uses it."},

    {"access.misaligned",
     "{0} {1|load=read|store=wrote|atomic=atomically updated} {2} bytes at an address that is not "
     "a multiple of {2}"},
    {"access.misaligned.byte", "byte {0} of {1}"},
    {"access.misaligned.advice",
     "An access must be aligned to its own size. A cast to a wider type, such as float4, does not "
     "move the pointer: handle the first few elements one by one, or pad the offset."},

    {"access.read-only",
     "{0} {1|load=read|store=wrote|atomic=atomically updated} {2}, which kernels may only read"},
    {"access.read-only.advice", "Set constant memory from the host, with cudaMemcpyToSymbol."},

    {"heap.freed-twice", "{0} freed memory a second time"},
    {"heap.first-freed", "first freed here"},
    {"heap.not-from-malloc", "{0} freed a pointer that malloc did not return"},
    {"heap.advice",
     "One thread frees each block from a kernel's malloc or new, once. Memory from cudaMalloc is "
     "freed by the host."},

    {"printf.unreadable", "{0} printed from memory that it cannot read"},
    {"printf.unreadable.advice",
     "Each % of the format needs an argument of its type, and %s a terminated string in device "
     "memory."},

    {"texture.destroyed", "{0} used a texture or surface object that was destroyed"},
    {"texture.destroyed.advice", "Destroy the object only after the last launch that uses it."},
    {"texture.never-created", "{0} used a texture or surface object that was never created"},
    {"texture.never-created.advice",
     "Check what cudaCreateTextureObject returned, and pass the object to the kernel by value."},

    {"surface.outside",
     "{0} reached {1|yes=past the edge, to|no=the middle of an element, at} byte {2}, row {3}, "
     "slice {4} of a surface of {5} bytes by {6} by {7}"},
    {"surface.outside.advice",
     "A surface's x is in bytes: multiply the column by the size of an element. Guard the threads "
     "beyond the edge."},

    // The advice of the fault that was found.
    {"replay.advice",
     "{0}\nThe optimiser hid this fault. A replay of the launch without it found it."},
};

}  // namespace

Section accesses() { return kAccessesEntries; }

}  // namespace warpschool::report::in_english
