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
    {"cufft.one-embedding.advice", "Give both, or neither."},
    {"cufft.rank", "{0} is given rank = {1}, which must be 1 to 3"},
    {"cufft.made-twice", "{0} is given a plan that has been made already"},
    {"cufft.empty-plan", "{0} is given a plan that is still empty"},
    {"cufft.empty-plan.advice", "After cufftCreate, call cufftMakePlan1d or another of its kind."},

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

    {"cusparse.no-workspace", "{0} is given no workspace"},
    {"cusparse.no-workspace.advice",
     "Ask its bufferSize function, and pass that many bytes from cudaMalloc."},
    {"cusparse.two-sizes",
     "{0} is given a sparse matrix of {1} by {2}, and a dense one of {3} by {4}"},
    {"cusparse.two-types", "{0} is given matrices of two types"},
    {"cusparse.two-index-types", "{0} is given offsets and indices of two types"},
    {"cusparse.mixed-types.advice",
     "Give the descriptors and the call one type: CUDA_R_32F or CUDA_R_64F."},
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
