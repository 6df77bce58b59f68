// Mistakes that are one library's own. The first value of a message is the routine.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kLibraryRoutinesEntries[] = {
    {"cublas.workspace", "{0} is given a workspace that is not aligned to 256 bytes"},
    {"cublas.mixed-types.advice",
     "A and B must have one type. C has that too, or is float, and the compute type is at least "
     "as precise."},
    {"cublas.in-place", "{0} is given C for `{1}`, with a transposition or another layout"},
    {"cublas.in-place.advice",
     "geam cannot transpose in place. Give the result an array of its own."},

    {"cufft.other-type", "{0} is given a plan for another type of transform"},
    {"cufft.other-type.advice",
     "Each direction of a real transform, and each precision, needs a plan of its own."},
    {"cufft.misaligned", "{0} is given an address that is no multiple of {1}"},
    {"cufft.misaligned.advice", "Real data too must be aligned as complex numbers are."},
    {"cufft.no-elements.advice", "There is no plan for an empty transform. Return early instead."},
    {"cufft.one-embedding", "{0} is given only one of `inembed` and `onembed`"},
    {"cufft.one-embedding.advice",
     "Give both, or neither. The manual says that a null `inembed` makes the rest of the layout "
     "count for nothing, but NVIDIA's library rejects this."},
    {"cufft.rank", "{0} is given rank = {1}, which must be 1 to 3"},
    {"cufft.made-twice", "{0} is given a plan that has been made already"},
    {"cufft.empty-plan", "{0} is given a plan that is still empty"},
    {"cufft.empty-plan.advice", "After cufftCreate, call cufftMakePlan1d or another of its kind."},
    {"cufft.mixed-types.advice",
     "The input, the output and the execution have one floating-point precision, and the input or "
     "the output is complex."},
    {"cufft.short-size", "{0} is given a size of {1}, where 16-bit floats need a power of two"},
    {"cufft.device-count", "{0} is given nGPUs = {1}, which must be 2 to {2}"},
    {"cufft.no-device", "{0} is given device {1}, which there is not"},
    {"cufft.no-device.advice",
     "Ask cudaGetDeviceCount first. `warpschool run --devices 2` simulates two devices."},
    {"cufft.spread-short", "{0} cannot spread a transform of 16-bit floats over several devices"},
    {"cufft.spread-size", "{0} cannot spread a transform of these sizes over {1} devices"},
    {"cufft.spread-size.advice",
     "A single transform in 1D is complex, its size is a power of two from 64 (128 for 8 devices), "
     "and it takes 2, 4, 8 or 16 devices. In 2D and 3D, the first two sizes are at least 32."},
    {"cufft.spread-plan", "{0} is given a plan for several devices"},
    {"cufft.spread-plan.advice", "Call cufftXtExecDescriptor, with data from cufftXtMalloc."},
    {"cufft.single-plan", "{0} is given a plan for one device"},
    {"cufft.single-plan.advice", "Call cufftXtSetGPUs between cufftCreate and making the plan."},
    {"cufft.other-devices", "{0} is given {2} parts in `{1}`, and a plan for {3} devices"},
    {"cufft.format", "{0} is given format {2} for `{1}`, which does not fit this call and plan"},
    {"cufft.format.advice",
     "A single transform changes its data between CUFFT_XT_FORMAT_INPLACE (2) and "
     "CUFFT_XT_FORMAT_INPLACE_SHUFFLED (3). In 1D it cannot start from 3, and in 2D a real signal "
     "has 2 and its spectrum 3. A copy between descriptors goes only from 3 to 2. The formats "
     "INPUT (0) and OUTPUT (1) are for batches."},
    {"cufft.same-descriptor", "{0} is given one descriptor as both source and target"},
    {"cufft.batch-copy", "{0} copies nothing between the descriptors of a batch"},
    {"cufft.batch-copy.advice",
     "A batch is always in the natural order. Copy each part with cudaMemcpy."},
    {"cufft.only-in-place", "{0} is given two descriptors, but this transform works only in place"},
    {"cufft.no-factors", "{0} is given a plan that is not for a single transform in 1D"},

    {"curand.fails", "{0} fails"},
    {"curand.memory-advice", "There is not enough memory."},
    {"curand.type-advice", "That type of generator cannot do this."},
    {"curand.range-advice", "An argument is outside its range."},
    {"curand.length-advice",
     "Normal numbers come in pairs, so ask for an even count, with room for it. A quasirandom "
     "generator needs a multiple of its dimensions."},
    {"curand.misaligned", "{0} is given an address for `outputPtr` that is no multiple of 8"},
    {"curand.misaligned.advice", "Normal numbers are stored in pairs. Start at an even element."},

    {"cusolver.workspace", "{0} is given a workspace of {1} elements, where it needs {2}"},
    {"cusolver.workspace.advice",
     "Ask this routine's own bufferSize function, with the same sizes. A GPU needs more than the "
     "simulator does, and writes past a workspace that is too small."},
    {"cusolver.pivot", "{0} finds {1} in element {2} of `devIpiv`, where only 1 to {3} can be"},
    {"cusolver.pivot.advice", "Pass the pivots as getrf left them. They count from 1."},
    {"cusolver.no-columns", "{0} is given a matrix with no columns"},
    {"cusolver.index.advice",
     "Compare the arrays with the sizes and the descriptor's index base. Offsets start at the "
     "base, never fall, and end at the base plus `nnz`. A permutation always counts from 0."},
    {"cusolver.twice", "{0} finds {1} twice in `{2}`, which must be a permutation"},
    {"cusolver.other-matrix",
     "{0} is given other sizes than the analysis was: {1} by {2}, with {3} entries"},

    {"cusparse.no-workspace", "{0} is given no workspace"},
    {"cusparse.no-workspace.advice",
     "Ask its bufferSize function, and pass that many bytes from cudaMalloc."},
    {"cusparse.two-sizes",
     "{0} is given a sparse matrix of {1} by {2}, and a dense one of {3} by {4}"},
    {"cusparse.two-types", "{0} is given matrices of two types"},
    {"cusparse.two-index-types", "{0} is given offsets and indices of two types"},
    {"cusparse.mixed-types.advice",
     "Give the descriptors and the call one type of 32 or 64 bits, or a combination from the "
     "routine's table of mixed precisions. 16-bit floats are computed as 32-bit ones."},
    {"cusparse.other-type", "{0} is given a type of values that it does not take"},
    {"cusparse.attribute-size", "{0} is given dataSize = {1}, which is not the attribute's size"},
    {"cusparse.vector-size", "{0} is given {2} elements for `{1}`, where it needs {3}"},
    {"cusparse.misaligned", "{0} is given a sparse vector that is not aligned to {1} bytes"},
    {"cusparse.not-square", "{0} is given a matrix of {1} by {2}, which must be square"},
    {"cusparse.not-general", "{0} is given a type of matrix that it does not take"},
    {"cusparse.not-general.advice",
     "Leave the descriptor's type at CUSPARSE_MATRIX_TYPE_GENERAL, also for a symmetric matrix."},
    {"cusparse.unsorted-row", "{0} finds that the columns of row {1} do not rise"},
    {"cusparse.other-analysis", "{0} is given another matrix or operation than its analysis was"},
    {"cusparse.lost-analysis", "{0} finds that its buffer no longer holds the analysis"},
    {"cusparse.other-analysis.advice",
     "The solve uses what cusparseSpSV_analysis left in the buffer. Give each triangle and "
     "operation a descriptor and a buffer of its own, and keep both until the last solve."},
    {"cusparse.value-type", "{0} is given a type of values that there is not"},
    {"cusparse.no-choice", "{0} is given a value that is none of its choices"},
    {"cusparse.other-format", "{0} is given a matrix in another format"},
    {"cusparse.too-many-entries", "{0} is given {1} entries for a matrix of {2} by {3}"},
    {"cusparse.leading", "{0} is given ld = {1}, which must be at least {2}"},
    {"cusparse.leading.advice",
     "It is the distance from one row to the next, or in column order from one column to the "
     "next."},
    {"cusparse.product-sizes",
     "{0} is given sizes that do not fit: op(A) is {1} by {2}, `{3}` is {4} by {5}, and `{6}` is "
     "{7} by {8}"},
    {"cusparse.product-sizes.advice",
     "The input has a row for each column of op(A), and the output one for each row."},
    {"cusparse.other-count", "{0} finds {1} entries, where the descriptor has {2}"},
    {"cusparse.other-count.advice", "Call cusparseDenseToSparse_analysis first, on the same data."},
    {"cusparse.unsorted", "{0} is given a COO matrix that is not sorted by row"},
    {"cusparse.unsorted.advice",
     "cuSPARSE assumes that order, and may give a wrong result without it."},
    {"cusparse.index", "{0} finds {1} in element {2} of `{3}`, where only {4} to {5} can be"},
    {"cusparse.offsets", "{0} finds that `{1}` does not rise from {2} to {3}"},
    {"cusparse.index.advice",
     "Compare the arrays, in the order that the descriptor takes them, with its sizes, its index "
     "base and its index types. Offsets start at the base, never fall, and end at the base plus "
     "the number of entries."},
};

}  // namespace

Section library_routines() { return kLibraryRoutinesEntries; }

}  // namespace warpschool::report::in_english
