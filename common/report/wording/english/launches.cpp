// Kernels that do not start, and modules that do not load.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kLaunchesEntries[] = {
    // The kernel, and one of the reasons below.
    {"launch.refused", "kernel `{0}` did not run: {1}"},
    {"launch.refused.advice", "{0} A launch fails in silence: follow it with cudaGetLastError."},

    {"launch.no-threads", "a grid of {0} with blocks of {1} has no threads"},
    {"launch.no-threads.advice",
     "Every size must be at least 1. Round the number of blocks up, as in (n + block - 1) / "
     "block, and skip the launch when there is nothing to do."},
    {"launch.large-block", "a block of {0} has {1} threads, and the most is {2}"},
    {"launch.large-block.advice",
     "Use more blocks of fewer threads, such as 256. The grid comes first between <<< and >>>, "
     "and the block second."},
    {"launch.too-long", "its {0|yes=block|no=grid} is {1} along {2}, and the most is {3}"},
    {"launch.too-long.advice",
     "Put the long side along x, or let each thread loop over several elements. A negative size "
     "turns into a huge one."},
    {"launch.bounds", "its block has {0} threads, and its __launch_bounds__ allow {1}"},
    {"launch.bounds.advice", "Launch smaller blocks, or raise the bound."},
    {"launch.required-block", "its block is {0}, and it was compiled for {1}"},
    {"launch.required-block.advice", "Launch it with the block that it requires."},
    {"launch.shared-memory", "it asks for {0} bytes of dynamic shared memory, and may have {1}"},
    {"launch.shared-memory.advice",
     "A block gets {0} bytes in all, or up to {1} on this card after cudaFuncSetAttribute with "
     "cudaFuncAttributeMaxDynamicSharedMemorySize. The size is for one block, not for the grid."},
    {"launch.registers", "at {0} registers a thread, a block can have {1} threads, not {2}"},
    {"launch.registers.advice",
     "Launch smaller blocks, or give the kernel __launch_bounds__ so that the compiler uses fewer "
     "registers."},
    {"launch.local-memory", "each thread needs {0} bytes of local memory, and the most is {1}"},
    {"launch.local-memory.advice",
     "Every thread has its own copy of an array that a kernel declares. Get a large one from "
     "cudaMalloc."},
    {"launch.cooperative", "its {0} blocks must all run at once, and the card holds {1}"},
    {"launch.cooperative.advice",
     "Size a cooperative grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor, times the "
     "number of multiprocessors."},

    {"launch.missing-argument", "kernel `{0}` did not run: argument {1} of {2} is missing"},
    {"launch.missing-argument.advice", "Pass an array that holds the address of each argument."},
    {"launch.no-kernel", "what {0} was given is not a kernel"},
    {"launch.no-kernel.advice",
     "Pass a __global__ function, or a handle from a module that is still loaded."},
    {"launch.no-chevrons", "a kernel is called like an ordinary function, and does not run"},
    {"launch.no-chevrons.advice", "Launch it with <<<grid, block>>>, through a pointer too."},
    {"launch.loads-late", "this kernel is used for the first time while another kernel is waiting"},
    {"launch.loads-late.waiting", "the waiting kernel is launched here"},
    {"launch.loads-late.advice",
     "CUDA loads a kernel at its first use, and to load it may wait until the device is idle. On a "
     "GPU the program can hang here. Call cudaFuncGetAttributes on each kernel before the first "
     "launch, or set CUDA_MODULE_LOADING=EAGER."},
    {"launch.lost-output",
     "what this kernel printed is lost, as the program ends without waiting for it"},
    {"launch.lost-output.advice",
     "A kernel's printf goes to a buffer on the GPU, which the host prints when it next "
     "synchronises. Call cudaDeviceSynchronize after the launch."},

    {"module.too-new", "the device code was built for compute_{0}, which a {1} cannot run"},
    {"module.too-new.advice",
     "Code runs only on its own architecture and on newer ones. Build it with -arch=sm_{0}."},
    {"module.other-card", "the cubin was built for sm_{0}, which a {1} cannot run"},
    {"module.other-card.advice",
     "Machine code runs only on its own generation of cards. Build it for sm_{0}, load the PTX, or "
     "choose another card with --profile."},
    {"link.unreadable.advice", "Pass the whole input, with its size in bytes and its own type."},
    {"link.undefined", "the link failed, because no input defines `{0}`"},
    {"link.undefined.advice",
     "Add the input that defines it, and compile that with -rdc=true. C++ mangles names, so "
     "declare "
     "it extern \"C\" in both places or in neither."},
    {"link.twice", "the link failed, because two inputs define `{0}`"},
    {"link.twice.advice", "Add each input once, and define a name in one of them only."},
    {"offload.bounds-advice",
     "Only what a data clause names is on the device. Check the loop's limits against the clause, "
     "in which `a[first:count]` has a count and not a last index."},
    {"offload.pointer-advice",
     "GCC does not work out how much a pointer points to. Name the array in a clause, such as "
     "`copy(a[0:n])`, `present(a[0:n])` or OpenMP's `map(a[0:n])`."},
    {"offload.unset-advice",
     "Give it a value before it is read. The clauses `create` and `copyout`, and OpenMP's `alloc` "
     "and `from`, copy nothing to the device."},
    {"offload.race-advice",
     "The rounds of a parallel loop run in any order. Use a `reduction` or `private` clause or an "
     "`atomic`, or write to a second array."},
    // A line that was compiled at run time, and its own note.
    {"source.line", "`{0}`"},
    {"source.noted-line", "`{0}`: {1}"},
    // The call, and the text that its log gets too.
    {"module.unreadable", "{0} cannot read the module: {1}"},
    {"module.unreadable.advice",
     "Pass the whole PTX text, ending in a null character, or a fatbin. Only cuModuleLoad takes "
     "the name of a file."},
    {"module.no-symbol", "the module has no {0|kernel=kernel|variable=variable} named `{1}`"},
    {"module.no-symbol.advice",
     "C++ mangles names. Declare it extern \"C\", or use the name as it stands in the PTX."},
};

}  // namespace

Section launches() { return kLaunchesEntries; }

}  // namespace warpschool::report::in_english
