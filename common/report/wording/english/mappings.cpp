// Memory that a program maps itself, shares between its processes, or asks the cache to keep.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kMappingsEntries[] = {
    {"mapping.denied",
     "{0} {1|load=read|store=wrote|atomic=atomically "
     "updated|reads=reads|writes=writes|names=names} "
     "byte {2} of {3}, {4|unmapped=where no memory is mapped|closed=to which the device has no "
     "access|read-only=which the device may only read}"},
    {"mapping.denied.advice",
     "{0|unmapped=Reserved addresses hold nothing until cuMemMap puts memory there, and nothing "
     "again after cuMemUnmap.|closed=Call cuMemSetAccess after each cuMemMap, for every device "
     "that "
     "uses the memory. For a pool, call cudaMemPoolSetAccess.|read-only=Give the device read and "
     "write access, with cuMemSetAccess or cudaMemPoolSetAccess.}"},
    {"mapping.size", "{0} got a size of {1} bytes, where it needs one or more pages of {2}"},
    {"mapping.size.advice", "Round the size up to what cuMemGetAllocationGranularity gives."},
    {"mapping.part", "{0} is to map {1} bytes from byte {2} of a handle that has {3}"},
    {"mapping.part.advice", "Map a handle as a whole. To map less, create smaller handles."},
    {"mapping.range",
     "{0} got a range that {1|outside=is not inside one reservation|misaligned=does not start on a "
     "page|mapped=has memory mapped in it|hole=has a hole in it|part=holds only a part of a "
     "mapping|other-size=has not the size of its reservation}"},
    {"mapping.range.advice",
     "Reserve addresses, map whole handles side by side in them, and set their access. At the end, "
     "unmap whole handles, and then free the whole reservation."},

    {"sharing.not-shareable",
     "{0} got {1|memory=a pointer|event=an event|pool=a pool, or memory,|mappable=a handle} that "
     "cannot be shared with another process"},
    {"sharing.not-shareable.advice",
     "{0|memory=Only memory that this process got from cudaMalloc has an IPC handle.|event=Create "
     "it "
     "with cudaEventInterprocess and cudaEventDisableTiming.|pool=Create a pool with handleTypes "
     "set "
     "to cudaMemHandleTypePosixFileDescriptor, and allocate from it.|mappable=Create it with "
     "requestedHandleTypes set to CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR.}"},
    {"sharing.no-handle", "{0} got something that is no handle of this kind from another process"},
    {"sharing.no-handle.advice",
     "Wait until the other process has made the handle, and pass on all of its bytes. Send a "
     "descriptor over a socket, as its number alone means nothing here."},
    {"sharing.own-handle", "{0} got a handle that this process has made itself"},
    {"sharing.own-handle.advice",
     "Use the pointer or the event that you have. Only others open it."},
    {"sharing.gone", "{0} got the handle of something that its process no longer has"},
    {"sharing.gone.advice",
     "Keep it, and keep its process alive, until every other process has closed it."},
    {"sharing.foreign-pool", "{0} cannot allocate from a pool that was imported"},
    {"sharing.foreign-pool.advice",
     "Allocate in the pool's own process, and pass the memory on with cudaMemPoolExportPointer."},

    {"cache.set-aside", "{0} asks for {1} bytes of persisting L2 cache, and the most is {2}"},
    {"cache.set-aside.advice", "Ask for no more than the device's persistingL2CacheMaxSize."},
    {"cache.window", "{0} got an access policy window of {1} bytes, and the most is {2}"},
    {"cache.window.advice", "Limit num_bytes to the device's accessPolicyMaxWindowSize."},
    {"cache.ratio", "{0} got an access policy window whose hitRatio is not between 0 and 1"},
    {"cache.ratio.advice", "Divide the persisting bytes by num_bytes, and use 1 if that is more."},
    {"cache.misses", "{0} got an access policy window whose misses are to persist"},
    {"cache.misses.advice",
     "Set missProp to cudaAccessPropertyNormal or cudaAccessPropertyStreaming."},
};

}  // namespace

Section mappings() { return kMappingsEntries; }

}  // namespace warpschool::report::in_english
