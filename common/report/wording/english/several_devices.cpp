// What belongs to one device, and is used for another.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kSeveralDevicesEntries[] = {
    {"devices.mismatch",
     "the {0|module=module|stream=stream|event=event|first-event=first event} given to {1} "
     "belongs to device {2}, but {0|module=the call|stream=the work|event=the "
     "stream|first-event=the second} is for device {3}"},
    {"devices.mismatch.advice",
     "A stream or an event belongs to the device that was current when it was created. Call "
     "cudaSetDevice before you create it and before you launch, and give each device its own. "
     "Only cudaStreamWaitEvent joins two devices."},

    {"devices.peer-copy", "{0} is told that {1} is on device {2}, but it is on device {3}"},
    {"devices.peer-copy.advice",
     "Each pointer is followed by the number of its own device. The destination comes first."},

    {"library.other-device", "{0} is given a {1} of device {2}, while device {3} is current"},
    {"library.other-device.advice",
     "It belongs to the device that was current when it was created. Create one for each device, "
     "and call cudaSetDevice before you use it."},

    {"operand.other-device", "{0} runs on device {1}, but is given {2} of device {3} for `{4}`"},
    {"operand.other-device.advice",
     "A routine runs on the current device. Call cudaSetDevice first, with a handle that was "
     "created on that device, or copy the data over with cudaMemcpyPeer."},
};

}  // namespace

Section several_devices() { return kSeveralDevicesEntries; }

}  // namespace warpschool::report::in_english
