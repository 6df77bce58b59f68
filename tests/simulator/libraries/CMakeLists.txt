warpschool_only_with_part(libraries)

warpschool_test(libraries_test LINKS warpschool_judge warpschool_harness)
add_dependencies(libraries_test part_libraries warpschool-checks warpschool-child)
target_compile_definitions(libraries_test PRIVATE WARPSCHOOL_NM="${CMAKE_NM}")
if(TARGET part_nccl)
    add_dependencies(libraries_test part_nccl)
    target_compile_definitions(libraries_test PRIVATE WARPSCHOOL_HAS_NCCL)
endif()
