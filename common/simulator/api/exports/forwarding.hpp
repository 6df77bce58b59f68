/// @file
/// What the generated exports are made of. It includes no CUDA header, as they have other types.
#pragma once

#include <cstdint>

namespace warpschool::runtime {

/// Reports a function that the simulator lacks, and ends the process.
int refuse_function(const char* name);

/// Sets what a null stream means in this thread: its own default stream, or the legacy one.
/// @return the setting before.
bool use_own_stream(bool use);

using Word = std::uintptr_t;

/// Calls an API function as its per-thread entry point does.
template <class... Words>
int call_with_own_stream(int (*function)(), Words... words) {
    const bool before = use_own_stream(true);
    const int status =
        reinterpret_cast<int (*)(Words...)>(reinterpret_cast<void (*)()>(function))(words...);
    use_own_stream(before);
    return status;
}

}  // namespace warpschool::runtime

/// An export of the real library. It is weak, so a definition of ours takes its place.
#define WARPSCHOOL_STUB(name)                                         \
    extern "C" [[gnu::weak, gnu::visibility("default")]] int name() { \
        return warpschool::runtime::refuse_function(#name);           \
    }

/// A `_ptds` or `_ptsz` entry point. The arguments of these functions are all integers, pointers or
/// structures of those, so passing on sixteen words passes on any of their lists.
#define WARPSCHOOL_PER_THREAD(name, base)                                                          \
    extern "C" [[gnu::visibility("default")]] int name(                                            \
        Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k,    \
        Word l, Word m, Word n, Word o, Word p) {                                                  \
        return warpschool::runtime::call_with_own_stream(base, a, b, c, d, e, f, g, h, i, j, k, l, \
                                                         m, n, o, p);                              \
    }
