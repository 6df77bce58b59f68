# Writes what follows from the toolkit's own libraries and headers.

# The functions that a shared library exports, whose names begin with cu, __cuda or nccl.
# NCCL's are weak.
function(warpschool_exports_of library result)
    execute_process(COMMAND "${CMAKE_NM}" --dynamic --defined-only "${library}"
        OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL " (T __cuda|T cu|[TW] nccl)[A-Za-z0-9_]+" names "${symbols}")
    list(TRANSFORM names REPLACE "^ . " "")
    list(REMOVE_DUPLICATES names)
    set(${result} ${names} PARENT_SCOPE)
endfunction()

# A stub for each name, and for each per-thread entry point a function that calls the plain one.
function(warpschool_write_stubs file)
    set(stubs "")
    set(per_thread "")
    foreach(name IN LISTS ARGN)
        string(REGEX REPLACE "_pt(ds|sz)$" "" base "${name}")
        if(NOT base STREQUAL name AND base IN_LIST ARGN)
            string(APPEND per_thread "WARPSCHOOL_PER_THREAD(${name}, ${base})\n")
        else()
            string(APPEND stubs "WARPSCHOOL_STUB(${name})\n")
        endif()
    endforeach()
    file(CONFIGURE OUTPUT "${file}" CONTENT
"#include \"simulator/api/exports/forwarding.hpp\"
using warpschool::runtime::Word;
${stubs}${per_thread}")
endfunction()

# The source of a filter library: it lists names, and the loader takes them from another library.
function(warpschool_write_filter file)
    set(code "")
    foreach(name IN LISTS ARGN)
        string(APPEND code "void ${name}() { __builtin_trap(); }\n")
    endforeach()
    file(CONFIGURE OUTPUT "${file}" CONTENT
        "#pragma GCC visibility push(default)\nextern \"C\" {\n${code}}\n")
endfunction()

# The names of the driver's statuses.
function(warpschool_write_driver_errors file header)
    file(STRINGS "${header}" lines REGEX "^ +CUDA_(SUCCESS|ERROR_[A-Z0-9_]+) += +[0-9]+")
    string(REGEX MATCHALL "CUDA_[A-Z0-9_]+ += +[0-9]+" rows "${lines}")
    list(TRANSFORM rows REPLACE "([A-Z0-9_]+) += +([0-9]+)" "{\\2, \"\\1\"},\n")
    list(JOIN rows "" code)
    file(CONFIGURE OUTPUT "${file}" CONTENT "${code}")
endfunction()
