include(CheckCXXSourceRuns)

warpschool_library(warpschool_machine LINKS warpschool_ptx warpschool_trace fmt::fmt Threads::Threads)
warpschool_hot(warpschool_machine)

# A fused multiply-add must come from the PTX alone, and registers are read as several types.
target_compile_options(warpschool_machine PUBLIC -fno-strict-aliasing)
target_compile_options(warpschool_machine PRIVATE -ffp-contract=off -fno-math-errno
    -fno-trapping-math)

option(WARPSCHOOL_NATIVE "Use AVX2 and FMA if this machine has them; turn off for a package" ON)
if(WARPSCHOOL_NATIVE AND NOT CMAKE_CROSSCOMPILING)
    check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"x86-64-v3\"); }"
        WARPSCHOOL_HAS_AVX2)
    if(WARPSCHOOL_HAS_AVX2)
        # For the observers too: their lane loops are as hot as the machine's.
        set(WARPSCHOOL_VECTOR_FLAGS -march=x86-64-v3)
    endif()
endif()
add_library(warpschool_lane_loops INTERFACE)
target_compile_options(warpschool_lane_loops INTERFACE ${WARPSCHOOL_VECTOR_FLAGS} -ftree-vectorize)
# As calls of memcpy, copies of a register would use narrower stores than the loads that follow.
target_compile_options(warpschool_lane_loops INTERFACE
    $<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns -fpeel-loops>)
target_link_libraries(warpschool_machine PRIVATE warpschool_lane_loops)
