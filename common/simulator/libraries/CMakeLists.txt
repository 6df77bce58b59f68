include(../api/exports/Exports.cmake)

add_library(warpschool_library_core STATIC EXCLUDE_FROM_ALL core/library.cpp)
target_include_directories(warpschool_library_core PUBLIC "${PROJECT_SOURCE_DIR}/common")
target_include_directories(warpschool_library_core SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(warpschool_library_core
    PUBLIC fmt::fmt warpschool_cudart warpschool_trace ${CMAKE_DL_LIBS})

# warpschool_stand_in(NAME [PART part] [ALSO ...] [LINKS ...]): our version of NVIDIA's library NAME,
# from the folder of that name. It refuses every other export of that library and of those after ALSO.
function(warpschool_stand_in name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PART" "ALSO;LINKS")
    if(NOT arg_PART)
        set(arg_PART libraries)
    endif()
    if(NOT CUDA_${name}_LIBRARY)
        message(FATAL_ERROR "This CUDA Toolkit has no lib${name}. Install it, or leave the part "
            "`${arg_PART}` out of WARPSCHOOL_PARTS.")
    endif()
    cmake_path(GET CUDA_${name}_LIBRARY PARENT_PATH folder)
    set(stubs "")
    foreach(library IN LISTS name arg_ALSO)
        if(EXISTS "${folder}/lib${library}.so")
            warpschool_exports_of("${folder}/lib${library}.so" names)
            list(APPEND stubs ${names})
        endif()
    endforeach()
    list(REMOVE_DUPLICATES stubs)
    list(FILTER stubs INCLUDE REGEX "^${name}")
    list(TRANSFORM stubs REPLACE "(.+)" "WARPSCHOOL_LIBRARY_STUB(\\1)\n")
    list(JOIN stubs "" stubs)
    set(generated "${CMAKE_CURRENT_BINARY_DIR}/${name}_stubs.cpp")
    file(CONFIGURE OUTPUT "${generated}"
        CONTENT "#include \"simulator/libraries/core/stubs.hpp\"\n${stubs}")
    set_source_files_properties("${generated}"
        PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-O0;-g0")

    file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}/*.cpp")
    add_library(warpschool_${name} SHARED ${sources} "${generated}")
    target_link_libraries(warpschool_${name} PRIVATE warpschool_library_core ${arg_LINKS})
    target_link_options(warpschool_${name} PRIVATE "LINKER:-Bsymbolic-functions,-z,nodelete,-z,defs")
    warpschool_takes_any_enum(warpschool_${name})
    warpschool_ship_part(${arg_PART} warpschool_${name})
endfunction()

add_subdirectory(nccl)

warpschool_only_with_part(libraries)
find_package(Eigen3 REQUIRED NO_MODULE)
find_path(OPENBLAS_INCLUDE_DIR openblas_config.h PATH_SUFFIXES openblas REQUIRED)
find_path(LAPACKE_INCLUDE_DIR lapacke.h PATH_SUFFIXES openblas REQUIRED)
find_library(OPENBLAS_LIBRARY openblas REQUIRED)
# conda-forge's OpenBLAS has LAPACKE inside it.
find_library(LAPACKE_LIBRARY NAMES lapacke openblas NAMES_PER_DIR REQUIRED)
include_directories(SYSTEM "${OPENBLAS_INCLUDE_DIR}" "${LAPACKE_INCLUDE_DIR}")

warpschool_stand_in(cublas ALSO cublasLt LINKS "${LAPACKE_LIBRARY}" "${OPENBLAS_LIBRARY}")
warpschool_stand_in(cufft LINKS Eigen3::Eigen)
warpschool_stand_in(curand)
warpschool_stand_in(cusolver ALSO cusolverMg LINKS "${LAPACKE_LIBRARY}" "${OPENBLAS_LIBRARY}")
warpschool_stand_in(cusparse)
# As NVIDIA's, our cuSOLVER takes cuSPARSE's matrix descriptors.
target_link_libraries(warpschool_cusolver PRIVATE warpschool_cusparse Eigen3::Eigen)
target_sources(warpschool_library_core PRIVATE core/typed_array.cpp)

# These are many times slower without the optimiser.
set_source_files_properties(core/typed_array.cpp cufft/fourier.cpp cusolver/factors.cpp
    cusolver/orderings.cpp cusparse/entries.cpp cusparse/formats.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-O1;-DNDEBUG")

# We stand in for deprecated routines too.
target_compile_options(warpschool_cusolver PRIVATE -Wno-deprecated-declarations)
target_compile_options(warpschool_cusparse PRIVATE -Wno-deprecated-declarations)
