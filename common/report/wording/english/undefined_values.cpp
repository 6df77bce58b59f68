// Values that nothing gave a value to: where they come from, and where they are used.
#include "report/wording/english/sections.hpp"

namespace warpschool::report::in_english {
namespace {

constexpr Entry kUndefinedValuesEntries[] = {
    // One of the origins below, and the use.
    {"undefined.used",
     "{0}, and that value {1|branch=decides a branch|address=decides an address|atomic=feeds an "
     "atomic|vote=is voted on at a barrier|barrier=is used as a barrier|print=is "
     "printed|memory=ends up in device memory|result=ends up in a result}"},
    {"undefined.used.here",
     "the value {0|branch=decides a branch|address=decides an address|atomic=feeds an "
     "atomic|vote=is voted on at a barrier|barrier=is used as a barrier|print=is "
     "printed|memory=ends up in device memory|result=ends up in a result} here, in {1}"},

    {"undefined.variable", "a variable was read before it was given a value"},
    {"undefined.variable.advice",
     "A local variable starts with whatever its register last held. Give it a value where it is "
     "declared, as in `float sum = 0.0f;`."},

    {"undefined.memory", "{0} read a part of {1} that was never written"},
    {"undefined.memory.byte", "byte {0} of {1}"},
    {"undefined.memory.advice",
     "Fresh device memory holds garbage, even if it often looks like zeros. Copy data into all of "
     "it, or clear it with cudaMemset, before a kernel reads it."},
    {"undefined.memory.local-advice",
     "A local array starts with garbage. Declare it with `= {}`, or fill it first."},
    {"undefined.memory.shared-advice",
     "Shared memory starts with whatever the last block left. Write every element that is read, "
     "those past the end of the data too, and put a barrier between."},
    {"undefined.memory.copy-advice",
     "This line copies shared memory into a variable of each thread's own. If it is meant to name "
     "that memory, as for CUB's TempStorage, a `&` is missing: write `auto& storage = ...`. "
     "Otherwise write the memory first, and put a barrier between."},

    {"undefined.shuffle", "{0} shuffled from lane {1}, which took no part"},
    {"undefined.shuffle.run-by", "run by {0}"},
    {"undefined.shuffle.advice",
     "A lane that has exited, is in another branch or does not exist has no value to give. Keep "
     "every lane in the shuffle, with a neutral value such as 0 in those that have no data."},

    {"undefined.result", "a result is copied from a part of {0} that was never written"},
    {"undefined.result.byte", "byte {0} of this result"},
    {"undefined.result.advice",
     "Check that the grid covers every element, with its size rounded up, and that the kernel "
     "really ran."},
};

}  // namespace

Section undefined_values() { return kUndefinedValuesEntries; }

}  // namespace warpschool::report::in_english
