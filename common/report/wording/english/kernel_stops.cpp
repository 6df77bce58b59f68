// What else stops a kernel: its own code, its stack, or a gap in the simulator.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kKernelStopsEntries[] = {
    {"assert.failed", "the assertion `{0}` failed in {1}"},
    {"assert.failed.advice",
     "The kernel stops here, and every later CUDA call returns cudaErrorAssert."},

    {"trap", "{0} stopped the kernel with a trap"},
    {"trap.advice",
     "Libraries trap when they are misused. For one, grid.sync() traps unless the kernel was "
     "started by cudaLaunchCooperativeKernel."},

    {"jump.no-code", "{0} called or jumped to something that is no device code"},
    {"jump.no-code.advice",
     "A function pointer taken on the host, or an object with virtual functions that was made "
     "there, means nothing on the device. Take the pointer, or make the object, in a kernel."},

    {"stack.overflow", "{0} ran out of stack, {1} calls deep"},
    {"stack.overflow.advice",
     "A thread's stack is small. Check that the recursion ends, or turn it into a loop."},
    {"stack.too-small",
     "{0} needs at least {1} bytes of stack, {2} calls deep, and the limit is {3}"},
    {"stack.too-small.advice",
     "The compiler cannot know how deep recursion goes, so a GPU stops the kernel when the stack "
     "is full. Turn the recursion into a loop, or call cudaDeviceSetLimit(cudaLimitStackSize, "
     "bytes) before the launch, with room to spare."},

    {"unsupported", "the simulator does not support {0}"},
    {"unsupported.instruction", "the PTX instruction `{0}`"},
    // An instruction, and a variable or function that it names.
    {"unsupported.instruction-of", "{0} of `{1}`"},
    {"unsupported.instruction.advice",
     "This is no fault of your program. It can still run on a GPU, with `--device gpu`."},
};

}  // namespace

Section kernel_stops() { return kKernelStopsEntries; }

}  // namespace warpschool::report::in_english
