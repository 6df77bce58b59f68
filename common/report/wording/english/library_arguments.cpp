// Mistakes in a call of any library. The first value of a message is the routine.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kLibraryArgumentsEntries[] = {
    // A kind of object or argument, or else a parameter's own name.
    {"library.thing",
     "{0|xt-handle=cuBLASXt handle|lt-handle=cuBLASLt handle|lt-operation=matmul "
     "descriptor|lt-layout=matrix layout|lt-preference=matmul preference|nccl-communicator=NCCL "
     "communicator|"
     "cublas-handle=cuBLAS handle|cufft-plan=cuFFT plan|curand-generator=cuRAND "
     "generator|cusparse-handle=cuSPARSE handle|sparse-matrix=sparse matrix "
     "descriptor|dense-matrix=dense matrix descriptor|dense-vector=dense vector "
     "descriptor|old-descriptor=cuSPARSE matrix descriptor|cusolver-handle=cuSOLVER "
     "handle|cusolver-parameters=set of cuSOLVER parameters|any-stride=a stride|any-distance=a "
     "distance|any-embedding=an embedding|embedding-size=an embedding size|any-data-type=a data "
     "type|index-type=index type|offset-type=offset type|{0}}"},
    {"library.stale", "{0} is given a {1} that was never created, or was destroyed"},
    {"library.stale.advice",
     "Create it first, test that status, and destroy it only after its last use."},
    {"library.leak", "a {0} was never destroyed"},
    {"library.leak.advice", "Call {0} after its last use, or let a destructor do so."},

    {"library.null", "{0} is given a null pointer for `{1}`"},
    {"library.device-memory", "{0} is given device memory for `{1}`, which the host has to reach"},
    {"library.device-memory.advice",
     "NVIDIA's library may crash here. Pass the address of a host variable. Scalars such as "
     "`alpha` may be on the device only in the device pointer mode."},
    {"library.negative", "{0} is given {1} = {2}, which cannot be negative"},
    {"library.not-positive", "{0} is given {1} = {2}, which must be at least 1"},
    {"library.too-large", "{0} is given {1} = {2}, which cannot be more than {3} = {4}"},
    {"library.zero-stride", "{0} is given {1} = 0"},
    {"library.zero-stride.advice",
     "It is the distance from one element to the next: 1 for an ordinary array."},
    {"library.leading", "{0} is given {1} = {2}, which must be at least {3}"},
    {"library.leading.advice",
     "The library is column-major. A leading dimension is the distance from one column to the "
     "next, so it is at least the number of rows as they are stored, before any transposition, "
     "and never 0. Row-major data looks like its own transpose."},
    {"library.no-choice", "{0} is given {1} for `{2}`, which is none of its choices"},
    {"library.no-device", "{0} is given device {1}, and the number of devices is {2}"},
    {"library.no-device.advice",
     "Ask cudaGetDeviceCount. The option `--devices` gives the simulator more."},
    {"library.too-early", "{0} is called before the step that it needs: {1}"},
    {"library.mixed-types", "{0} is given types that do not go together"},

    {"operand.bad-pointer", "{0} is given a {1|yes=wild|no=null} pointer for `{2}`"},
    {"operand.host-memory", "{0} is given host memory for `{1}`, which the device cannot reach"},
    {"operand.host-memory.advice",
     "The library works on the GPU. Pass memory from cudaMalloc, and copy the data there or back. "
     "Scalars belong on the device only in the device pointer mode."},
    {"operand.freed", "{0} is given {1} for `{2}`, after that memory was freed"},
    {"operand.freed.advice",
     "Free memory only after its last use. A descriptor keeps only the pointer."},
    {"operand.misaligned", "{0} is given an address for `{1}` that is no multiple of {2}"},
    {"operand.misaligned.advice", "An element must start at a multiple of its size."},
    {"operand.unwritten",
     "{0} reads element {1} of `{2}`, in {3}, where no value was ever written"},
    {"operand.unwritten.advice",
     "Fill every element that the sizes and leading dimensions cover. A routine reads its output "
     "too, unless `beta` is 0."},
    {"operand.overlap", "{0} writes its result over an input, at byte {1} of {2}"},
    {"operand.host-overlap", "{0} writes its result over an input, in host memory"},
    {"operand.overlap.advice",
     "The routine does not work in place: some of its threads would write what others have yet to "
     "read. Give the result an array of its own."},

    {"operand.overrun",
     "{0} needs {1} bytes for `{2}` ({3}), which from byte {4} on do not fit in {5}"},
    {"operand.shape.elements", "{0} elements"},
    {"operand.shape.strided", "{0} elements, {1} apart"},
    {"operand.shape.runs", "{0} runs of {1} elements that start {2} apart"},
    {"operand.overrun.advice",
     "Compare the sizes, strides and leading dimensions in the call with what was allocated. They "
     "count elements, where cudaMalloc counts bytes. The dense libraries are column-major: a "
     "leading dimension is the distance from one column to the next."},
    {"operand.overrun.workspace-advice",
     "Allocate what the routine's bufferSize function asks for. cuSOLVER's `lwork` counts "
     "elements, and other sizes of workspaces count bytes."},
};

}  // namespace

Section library_arguments() { return kLibraryArgumentsEntries; }

}  // namespace warpschool::report::in_english
