warpschool_only_with_part(classroom)

add_test(NAME Slurm.GradesAsALocalRunDoesThoughATaskIsKilled
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/slurm_test.sh" "${PROJECT_BINARY_DIR}/bin/warpschool")
set_tests_properties(Slurm.GradesAsALocalRunDoesThoughATaskIsKilled PROPERTIES SKIP_RETURN_CODE 77)

warpschool_test(slurm_tests LINKS warpschool_classroom warpschool_harness)
